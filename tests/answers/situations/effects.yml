# Effects, and state that is kept for later.
file_content:
  core: |
    def export(path):
        with open(path, "w") as out:
            out.write(<<"a,b"|"a;b">>)
  test: |
    def test_it(tmp_path):
        core.export(tmp_path / "out.csv")
  expected: [export]
helper_writes_another_file:
  core: |
    from . import store
    def archive(folder):
        store.save(folder / "a.txt", <<"full"|"part">>)
  files:
    PKG/store.py: |
      def save(path, text):
          path.write_text(text)
  test: |
    def test_it(tmp_path):
        core.archive(tmp_path)
  unexpected: [save]
helper_no_longer_deletes:
  core: |
    from . import store
    def tidy(path):
        <<store.erase(path)|pass>>
  files:
    PKG/store.py: |
      def erase(path):
          path.unlink()
  test: |
    def test_it(tmp_path):
        (tmp_path / "old").touch()
        core.tidy(tmp_path / "old")
  unexpected: [erase]
sqlite_insert:
  core: |
    from . import store
    def enrol(database):
        store.insert(database, <<"member"|"admin">>)
  files:
    PKG/store.py: |
      def insert(database, role):
          database.execute("insert into roles values (?)", (role,))
  test: |
    import sqlite3
    def test_it():
        database = sqlite3.connect(":memory:")
        database.execute("create table roles (role)")
        core.enrol(database)
  unexpected: [insert]
sent_twice:
  core: |
    from . import post
    def remind():
        for _ in range(<<1|2>>):
            post.notify("due")
  files:
    PKG/post.py: |
      OUTBOX = []
      def notify(text):
          _queue(text)
      def _queue(text):
          OUTBOX.append(text)
  test: |
    def test_it():
        core.remind()
  unexpected: [notify]
class_level_counter:
  core: |
    from .meter import Meter
    def bill():
        Meter.charge(<<1|2>>)
  files:
    PKG/meter.py: |
      class Meter:
          used = 0
          @classmethod
          def charge(cls, units):
              cls.used += units
  test: |
    def test_it():
        core.bill()
  unexpected: [Meter.charge]
printed_output:
  core: |
    def announce():
        print(<<"ready"|"set">>)
  test: |
    def test_it():
        core.announce()
  expected: [announce]
more_logging:
  core: |
    from . import logs
    def work():
        <<pass|logs.note("working")>>
        return 1
  files:
    PKG/logs.py: |
      import logging, sys
      logger = logging.getLogger("PKG")
      logger.addHandler(logging.StreamHandler(sys.stderr))
      def note(text):
          logger.warning(text)
  test: |
    def test_it():
        assert core.work() == 1
  expected: []
memo_asked_more:
  core: |
    from . import maths
    def answer():
        <<pass|maths.triangle(9), maths.fibonacci(9)>>
        return maths.triangle(4)
  files:
    PKG/maths.py: |
      import functools
      _known = {}
      def triangle(n):
          if n not in _known:
              _known[n] = n * (n + 1) // 2
          return _known[n]
      @functools.cache
      def fibonacci(n):
          return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
  test: |
    def test_it():
        assert core.answer() == 10
  expected: []
cached_for_a_later_test:
  core: |
    import functools
    @functools.cache
    def settings():
        return {"zone": <<"UTC"|"CET">>, "debug": False}
  app: |
    def is_debug():
        return core.settings()["debug"]
    def zone():
        return core.settings()["zone"]
  test: |
    def test_fills_the_cache():
        assert not app.is_debug()
    def test_reads_it():
        assert app.zone()
  unexpected: [zone]
global_for_a_later_test:
  core: |
    STATE = {}
    def configure():
        STATE["indent"] = <<2|4>>
  app: |
    def margin():
        return " " * core.STATE.get("indent", 0)
  test: |
    def test_writes():
        core.configure()
    def test_reads():
        assert not app.margin().strip()
  unexpected: [margin]
shared_fixture:
  core: |
    def catalogue():
        return {"pen": <<3|4>>}
  app: |
    def price(catalogue, name):
        return catalogue[name]
  test: |
    @pytest.fixture(scope="module")
    def catalogue():
        return core.catalogue()
    def test_builds_it(catalogue):
        assert catalogue
    def test_uses_it(catalogue):
        assert app.price(catalogue, "pen")
  unexpected: [price]
environment_variable:
  core: |
    from . import shell
    def prepare():
        shell.export("PKG_MODE", <<"safe"|"fast">>)
  files:
    PKG/shell.py: |
      import os
      def export(name, value):
          os.environ[name] = value
  test: |
    def test_it():
        core.prepare()
  unexpected: [export]
same_file_in_fewer_writes:
  core: |
    def dump(path):
        with open(path, "w") as out:
            <<out.write("a"); out.write("b")|out.write("ab")>>
  test: |
    def test_it(tmp_path):
        core.dump(tmp_path / "out")
  expected: []
