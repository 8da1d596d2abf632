# Values of well-known packages are read by their data.
array_cell:
  core: |
    import numpy
    def value():
        grid = numpy.zeros((40, 40))
        grid[20, 7] = <<1.5|2.5>>
        return grid.T
  app: &passes_on |
    def result():
        return core.value()
  test: &runs |
    def test_it():
        app.result()
  unexpected: [result]
  shows: ["1.5 -> 2.5"]
array_type:
  core: |
    import numpy
    def value():
        return numpy.ones(3, dtype=<<"float64"|"float32">>)
  app: *passes_on
  test: *runs
  unexpected: [result]
array_layout_only:
  core: |
    import numpy
    def value():
        return numpy.array([[1, 2], [3, 4]], order=<<"C"|"F">>)
  app: *passes_on
  test: *runs
  expected: []
array_scalar:
  core: |
    import numpy
    def value():
        return numpy.std([1, 2, 4], ddof=<<0|1>>)
  app: *passes_on
  test: *runs
  unexpected: [result]
frame_text_cell:
  core: |
    import pandas
    def value():
        return pandas.DataFrame({"city": ["Oslo", <<"Rome"|"Bern">>], "n": [1, 2]})
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: [Bern]
frame_built_another_way:
  core: |
    import pandas
    def value():
        return <<pandas.DataFrame({"a": [1, 2], "b": [3, 4]})|pandas.DataFrame({"a": [1, 2]}).assign(b=[3, 4])>>
  app: *passes_on
  test: *runs
  expected: []
series_index:
  core: |
    import pandas
    def value():
        return pandas.Series([3, 1]).sort_values(ignore_index=<<False|True>>)
  app: *passes_on
  test: *runs
  unexpected: [result]
model_validator:
  core: |
    import pydantic
    class Guest(pydantic.BaseModel):
        name: str
        @pydantic.field_validator("name")
        @classmethod
        def tidy(cls, name):
            return name.<<strip|lstrip>>()
    def value():
        return Guest(name=" Ann ")
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: ["return.name: 'Ann' -> 'Ann '"]
model_default_made_explicit:
  core: |
    import pydantic
    class Room(pydantic.BaseModel):
        beds: int = 1
    def value():
        return Room(<<|beds=1>>)
  app: *passes_on
  test: *runs
  expected: []
attrs_class:
  core: |
    import attrs
    @attrs.frozen
    class Size:
        width: int
    def value():
        return Size(<<1|2>>)
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: ["return.width: 1 -> 2"]
