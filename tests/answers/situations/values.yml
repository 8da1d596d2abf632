# Values as people have them.
decimal_scale:
  core: |
    from decimal import Decimal
    def value():
        return Decimal(<<"1.50"|"1.55">>)
  app: &passes_on |
    def result():
        return core.value()
  test: &runs |
    def test_it():
        app.result()
  unexpected: [result]
  shows: ["1.55"]
time_zone:
  core: |
    from datetime import datetime, timedelta, timezone
    def value():
        return datetime(2020, 1, 1, tzinfo=timezone(timedelta(hours=<<1|2>>)))
  app: *passes_on
  test: *runs
  unexpected: [result]
path_and_fraction:
  core: |
    import fractions, ipaddress, pathlib
    def value():
        return pathlib.PurePosixPath(<<"a/b"|"a/c">>), fractions.Fraction(1, <<3|4>>), ipaddress.ip_address(<<1|2>>)
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: [a/c, "return[1]", "return[2]"]
pattern_flags:
  core: |
    import re
    def value():
        return re.compile("a"<<|, re.I>>)
  app: *passes_on
  test: *runs
  unexpected: [result]
int_becomes_float:
  core: |
    def value():
        return 4 <<//|/>> 2
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: ["2 -> 2.0"]
list_becomes_tuple:
  core: |
    def value():
        return <<[1, 2]|(1, 2)>>
  app: *passes_on
  test: *runs
  unexpected: [result]
not_a_number_stays:
  core: |
    def value():
        return [<<float("nan")|float("inf") * 0>>, 10**5000, "\ud800"]
  app: *passes_on
  test: *runs
  expected: []
container_subclasses:
  core: |
    import collections
    class Name(str):
        pass
    def value():
        return collections.Counter(<<"aab"|"abb">>), Name(<<"x"|"y">>), collections.ChainMap({"k": <<1|2>>})
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: ["return[0]", "return[1]", "return[2]"]
partial_function:
  core: |
    import functools
    def value():
        return functools.partial(round, ndigits=<<1|2>>)
  app: *passes_on
  test: *runs
  unexpected: [result]
typed_array:
  core: |
    import array
    def value():
        return array.array("i", [1, <<2|3>>])
  app: *passes_on
  test: *runs
  unexpected: [result]
xml_element:
  core: |
    from xml.etree.ElementTree import Element
    def value():
        return Element("a", href=<<"x"|"y">>)
  app: *passes_on
  test: *runs
  unexpected: [result]
cyclic_graph:
  core: |
    class Station:
        pass
    def value():
        a, b = Station(), Station()
        a.next, b.next, b.minutes = b, a, <<4|5>>
        return a
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: ["return.next.minutes: 4 -> 5"]
deep_chain:
  core: |
    def value():
        chain = [<<"end"|"fin">>]
        for _ in range(3000):
            chain = [chain]
        return chain
  app: *passes_on
  test: *runs
  unexpected: [result]
middle_of_a_huge_list:
  core: |
    def value():
        rows = list(range(100_000))
        rows[54_321] = <<-1|-2>>
        return rows
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: ["return[54321]: -1 -> -2"]
middle_of_long_text:
  core: |
    def value():
        return "lorem " * 20_000 + <<"ipsum"|"dolor">> + " amet" * 20_000
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: [dolor]
unreadable_result:
  core: |
    def value():
        return map(abs, [<<1|2>>])
  app: *passes_on
  test: *runs
  unobserved: [value]
reordered_dict:
  core: |
    def value():
        return <<{"a": 1, "b": 2}|{"b": 2, "a": 1}>>
  app: |
    def result():
        return core.value()["a"]
  test: *runs
returned_iterator:
  core: |
    def value():
        return <<iter|reversed>>([1, 2])
  app: |
    def result():
        return list(core.value())
  test: *runs
  unexpected: [result]
one_becomes_true:
  core: |
    def value():
        return [<<1|True>>]
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: ["1 -> True"]
dictionary_view:
  core: |
    def value():
        return {"a": <<1|2>>}.values()
  app: *passes_on
  test: *runs
  unexpected: [result]
fixed_identifier:
  core: |
    import uuid
    def value():
        return uuid.uuid5(uuid.NAMESPACE_DNS, <<"a"|"b">>)
  app: *passes_on
  test: *runs
  unexpected: [result]
large_values_in_a_hot_member:
  core: |
    def value(n):
        return [{"cell": [n, column<<| + (n == 150 and column == 99)>>]} for column in range(100)]
  app: |
    def result():
        return sum(row["cell"][1] for n in range(200) for row in core.value(n))
  test: *runs
  unexpected: [result]
