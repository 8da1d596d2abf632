# Changes that reach unedited code by a registry, a table or another indirection.
dispatch_table:
  core: |
    def on_refund(order):
        return -order * <<1|2>>
    HANDLERS = {"refund": on_refund}
  app: |
    def handle(kind, order):
        return core.HANDLERS[kind](order)
  test: |
    def test_it():
        assert app.handle("refund", 5)
  unexpected: [handle]
edited_route:
  alone: true
  core: |
    from .app import route
    @route(<<"/old"|"/new">>)
    def page():
        return "page"
  files:
    PKG/app.py: |
      ROUTES = {}
      def route(path):
          return lambda view: ROUTES.setdefault(path, view)
      def status(path):
          return 200 if path in ROUTES else 404
  test: |
    def test_it():
        assert app.status("/old") < 500
  unexpected: [status]
added_subclass:
  alone: true
  core: |
    class Plugin:
        pass
    class Csv(Plugin):
        pass
    <<|class Xml(Plugin): pass>>
  app: |
    def formats():
        return [plugin.__name__ for plugin in core.Plugin.__subclasses__()]
  test: |
    def test_it():
        assert "Csv" in app.formats()
  unexpected: [formats]
added_visitor_method:
  alone: true
  core: |
    class Printer:
        def default(self):
            return "?"
        <<|def visit_number(self): return "n">>
  app: |
    def show(kind):
        printer = core.Printer()
        return getattr(printer, f"visit_{kind}", printer.default)()
  test: |
    def test_it():
        assert app.show("number")
  unexpected: [show]
added_dispatch_case:
  alone: true
  core: |
    import functools
    @functools.singledispatch
    def spell(value):
        return "thing"
    <<|@spell.register(int)
    def _(value): return "number">>
  app: |
    def describe():
        return core.spell(1)
  test: |
    def test_it():
        assert app.describe()
  unexpected: [describe]
reordered_enum:
  alone: true
  core: |
    import enum
    class Stage(enum.IntEnum):
        <<DRAFT|SENT>> = enum.auto()
        <<SENT|DRAFT>> = enum.auto()
  app: |
    def code(name):
        return int(core.Stage[name])
  test: |
    def test_it():
        assert app.code("SENT")
  unexpected: [code]
added_field_is_serialised:
  alone: true
  core: |
    import dataclasses
    @dataclasses.dataclass
    class User:
        name: str
        <<|is_admin: bool = False>>
  app: |
    import json
    def to_json(user):
        return json.dumps(vars(user))
  test: |
    def test_it():
        assert "Ann" in app.to_json(core.User("Ann"))
  unexpected: [to_json]
constant_by_star_import:
  alone: true
  core: |
    LIMITS = {"upload": <<5|6>>}
  files:
    PKG/settings.py: |
      from .core import *
      class Settings:
          upload = LIMITS["upload"]
      settings = Settings()
  app: |
    from .settings import settings
    def fits(size):
        return size <= settings.upload
  test: |
    def test_it():
        assert app.fits(6) in (True, False)
  unexpected: [fits]
constant_in_a_closure:
  alone: true
  core: |
    FACTOR = <<2|3>>
  app: |
    import functools, operator
    _scale = functools.partial(operator.mul, core.FACTOR)
    def scaled(n):
        return _scale(n)
  test: |
    def test_it():
        assert app.scaled(2)
  unexpected: [scaled]
imported_inside_a_test:
  alone: true
  core: ""
  files:
    PKG/late.py: |
      SIZE = <<2|3>>
  app: |
    def warm_up():
        from . import late
        return True
    def size():
        from .late import SIZE
        return SIZE
  test: |
    def test_imports():
        assert app.warm_up()
    def test_reads():
        assert app.size()
  unexpected: [size]
added_data_file:
  alone: true
  core: ""
  files:
    PKG/themes/light.css: ""
    <<|PKG/themes/dark.css>>: ""
  app: |
    import pathlib
    def themes():
        return sorted(path.stem for path in pathlib.Path(__file__).with_name("themes").glob("*.css"))
  test: |
    def test_it():
        assert "light" in app.themes()
  unexpected: [themes]
data_cached_by_the_first_test:
  alone: true
  core: ""
  files:
    PKG/rates.json: '{"low": 1, "high": <<8|9>>}'
  app: |
    import functools, json, pathlib
    @functools.cache
    def _rates():
        return json.loads(pathlib.Path(__file__).with_name("rates.json").read_text())
    def rate(name):
        return _rates()[name]
  test: |
    def test_low():
        assert app.rate("low")
    def test_high():
        assert app.rate("high")
  unexpected: [_rates, rate]
decorator_applied_in_unedited_code:
  alone: true
  core: |
    def capped(function):
        return lambda n: min(function(n), <<10|12>>)
  app: |
    @core.capped
    def score(n):
        return n * 2
    def best():
        return score(50)
  test: |
    def test_it():
        assert app.best()
  unexpected: [best]
removed_cache_decorator:
  alone: true
  core: |
    import functools
    <<@functools.cache|>>
    def basket():
        return []
  app: |
    def add():
        core.basket().append(1)
        return len(core.basket())
  test: |
    def test_it():
        assert app.add() >= 0
  unexpected: [add]
edited_class_set_up_result:
  alone: true
  core: |
    def load():
        return {"vat": <<20|21>>}
  app: |
    def gross(config, net):
        return net + config["vat"]
  test: |
    CONFIG = core.load()
    def test_it():
        assert app.gross(CONFIG, 100)
  unexpected: [gross]
object_from_an_edited_constructor:
  alone: true
  core: |
    class Base:
        def __init__(self):
            self.limit = <<3|4>>
  files:
    PKG/queue.py: |
      from .core import Base
      class Queue(Base):
          def is_full(self, size):
              return size >= self.limit
  test: |
    from PKG.queue import Queue
    @pytest.fixture
    def queue():
        return Queue()
    def test_it(queue):
        assert queue.is_full(3) in (True, False)
  unexpected: [Queue.is_full]
