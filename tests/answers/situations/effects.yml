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
  alone: true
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
  alone: true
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
  alone: true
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
registry_is_no_memo:
  core: |
    from . import users
    def sign_up():
        users.create(<<"reader"|"admin">>)
  files:
    PKG/users.py: |
      BY_ID = {}
      def create(role):
          user = {"role": role}
          BY_ID[len(BY_ID)] = user
          return user
  test: |
    def test_it():
        core.sign_up()
  unexpected: [create]
singleton_method:
  core: |
    from .bus import bus
    def ship():
        bus.publish(<<"shipped"|"sent">>)
  files:
    PKG/bus.py: |
      class Bus:
          def __init__(self):
              self.events = []
          def publish(self, event):
              self.events.append(event)
      bus = Bus()
  test: |
    def test_it():
        core.ship()
  unexpected: [Bus.publish]
helper_prints_less:
  core: |
    from . import screen
    def finish():
        screen.say("saved")
        <<screen.say("bye")|pass>>
  files:
    PKG/screen.py: |
      def say(text):
          print(text)
  test: |
    def test_it():
        core.finish()
  unexpected: [say]
helper_appends_to_a_file:
  core: |
    from . import journal
    def close_day(path):
        for _ in range(<<1|2>>):
            journal.append(path, "closed")
  files:
    PKG/journal.py: |
      import csv
      def append(path, text):
          with open(path, "a") as out:
              csv.writer(out).writerow([text])
  test: |
    def test_it(tmp_path):
        core.close_day(tmp_path / "journal")
  unexpected: [append]
helper_only_reads:
  core: |
    from . import store
    def count(database):
        <<pass|store.rows(database)>>
        return len(store.rows(database))
  files:
    PKG/store.py: |
      def rows(database):
          return database.execute("select 1").fetchall()
  test: |
    import sqlite3
    def test_it():
        assert core.count(sqlite3.connect(":memory:")) == 1
  expected: []
state_that_ends_the_same:
  core: |
    from . import mode
    def enable():
        mode.switch("on")
        <<pass|mode.switch("on")>>
  files:
    PKG/mode.py: |
      current = "off"
      def switch(value):
          global current
          current = value
  test: |
    def test_it():
        core.enable()
  expected: []
memo_of_the_edited_member:
  core: |
    <<|_squares = {}>>
    def square(n):
        return <<n * n|_squares.setdefault(n, n * n)>>
  app: |
    def diagonal():
        return core.square(3) + core.square(3)
  test: |
    def test_it():
        assert app.diagonal() == 18
  expected: []
memo_on_the_receiver:
  core: |
    def describe(shape):
        <<pass|shape.area()>>
        return shape.side
  app: |
    class Square:
        def __init__(self, side):
            self.side, self._cache = side, {}
        def area(self):
            if "area" not in self._cache:
                self._cache["area"] = self.side**2
            return self._cache["area"]
        def label(self):
            return core.describe(self)
  test: |
    def test_it():
        assert app.Square(2).label() == 2
  expected: []
shared_default_argument:
  core: |
    def tagged(tag, tags=<<None|[]>>):
        tags = [] if tags is None else tags
        tags.append(tag)
        return tags
  app: |
    def label(tag):
        return ",".join(core.tagged(tag))
  test: |
    def test_first():
        assert "a" in app.label("a")
    def test_second():
        assert "b" in app.label("b")
  unexpected: [label]
copy_becomes_an_alias:
  alone: true
  core: |
    DEFAULTS = {"depth": 1}
    def options():
        return <<dict(DEFAULTS)|DEFAULTS>>
  app: |
    def deep():
        chosen = core.options()
        chosen["depth"] = 9
        return chosen
    def depth():
        return core.DEFAULTS["depth"]
  test: |
    def test_changes_its_copy():
        assert app.deep()
    def test_reads_the_defaults():
        assert app.depth()
  unexpected: [depth]
row_read_back:
  alone: true
  core: |
    def add(database):
        database.execute("insert into stock values (?)", (<<5|6>>,))
  app: |
    def level(database):
        return database.execute("select sum(n) from stock").fetchone()[0]
  test: |
    import sqlite3
    def test_it():
        database = sqlite3.connect(":memory:")
        database.execute("create table stock (n)")
        core.add(database)
        assert app.level(database)
  unexpected: [level]
file_read_back:
  alone: true
  core: |
    def save(path):
        path.write_text(<<"1"|"2">>)
  app: |
    def load(path):
        return int(path.read_text())
  test: |
    def test_it(tmp_path):
        core.save(tmp_path / "n")
        assert app.load(tmp_path / "n")
  unexpected: [load]
