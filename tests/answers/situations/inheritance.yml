# Edits that can reach any code, apart from the other books so that they widen nothing there.
added_override:
  alone: true
  core: |
    class Shape:
        def label(self):
            return "shape"
    class Ring(Shape):
        <<pass|def label(self): return "ring">>
  app: |
    def caption():
        return core.Ring().label()
  test: |
    def test_it():
        assert app.caption()
  unexpected: [caption]
removed_special_method:
  alone: true
  core: |
    class Shelf:
        size = 0
        <<def __len__(self): return 0|>>
  app: |
    def state():
        return "stocked" if core.Shelf() else "bare"
  test: |
    def test_it():
        assert app.state()
  unexpected: [state]
other_base_class:
  core: |
    class Refused(<<ValueError|RuntimeError>>):
        pass
  app: |
    def is_retried():
        return issubclass(core.Refused, ValueError)
  test: |
    def test_it():
        assert app.is_retried() in (True, False)
  unexpected: [is_retried]
dropped_registration:
  core: |
    CODECS = ["json"]
    <<CODECS.append("xml")|>>
  app: |
    def supported():
        return ",".join(core.CODECS)
  test: |
    def test_it():
        assert "json" in app.supported()
  unexpected: [supported]
