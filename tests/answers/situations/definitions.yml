# Edits outside function bodies, and the ways that they travel.
aliased_constant:
  core: |
    MAX_SEATS = <<83|94>>
  app: |
    from .core import MAX_SEATS as CAPACITY
    def free(taken):
        return CAPACITY - taken
  test: |
    def test_it():
        assert app.free(2) > 0
  unexpected: [free]
  cause: MAX_SEATS
derived_constant:
  core: |
    HOURS_OPEN = <<8|9>>
  app: |
    MINUTES_OPEN = core.HOURS_OPEN * 60
    def slots():
        return MINUTES_OPEN // 30
  test: |
    def test_it():
        assert app.slots() > 0
  unexpected: [slots]
constant_as_default:
  core: |
    PAGE_ROWS = <<20|25>>
  app: |
    def pages(rows, size=core.PAGE_ROWS):
        return rows // size
    def summary():
        return pages(100)
  test: |
    def test_it():
        assert app.summary() > 0
  unexpected: [summary]
constant_by_getattr:
  alone: true
  core: |
    RATE_GOLD = <<5|6>>
  app: |
    def rate(tier):
        return getattr(core, "RATE_" + tier.upper())
  test: |
    def test_it():
        assert app.rate("gold")
  unexpected: [rate]
class_attribute:
  core: |
    class Vehicle:
        wheel_count = <<4|3>>
  app: |
    class Van(core.Vehicle):
        def tyres(self):
            return self.wheel_count + 1
  test: |
    def test_it():
        assert app.Van().tyres()
  unexpected: [Van.tyres]
enum_value:
  core: |
    import enum
    class Urgency(enum.Enum):
        LOW = 1
        HIGH = <<2|3>>
  app: |
    def wire(urgency):
        return urgency.value
    def encode(name):
        return wire(core.Urgency[name])
  test: |
    def test_it():
        assert app.encode("HIGH")
  unexpected: [encode]
dataclass_default:
  core: |
    from dataclasses import dataclass
    @dataclass(frozen=True)
    class Policy:
        attempts: int = <<3|5>>
  app: |
    def default_policy():
        return core.Policy()
  test: |
    def test_it():
        assert app.default_policy()
  unexpected: [default_policy]
  shows: ["attempts: 3 -> 5"]
default_argument:
  core: |
    def pad(text, width=<<4|6>>):
        return text.ljust(width)
  app: |
    def cell(text):
        return core.pad(text)
  test: |
    def test_it():
        assert app.cell("a")
  unexpected: [cell]
decorator_body:
  core: |
    import functools
    def rounded(function):
        @functools.wraps(function)
        def wrapper(*args):
            return round(function(*args), <<2|1>>)
        return wrapper
  app: |
    @core.rounded
    def third(n):
        return n / 3
    def share():
        return third(1)
  test: |
    def test_it():
        assert app.share()
  unexpected: [share]
module_lambda:
  core: |
    by_length = lambda word: <<len(word)|-len(word)>>
  app: |
    def arranged(words):
        return sorted(words, key=core.by_length)
  test: |
    def test_it():
        assert app.arranged(["ccc", "a"])
  unexpected: [arranged]
re_export:
  core: |
    from math import <<floor|ceil>> as whole
  app: |
    def boxes(n):
        return core.whole(n)
  test: |
    def test_it():
        assert app.boxes(2.5)
  unexpected: [boxes]
compiled_pattern:
  alone: true
  core: |
    import re
    WORD_SHAPE = re.compile(<<"[a-z]+"|"[a-z0-9]+">>)
  app: |
    find_words = core.WORD_SHAPE.findall
    def words(text):
        return find_words(text)
  test: |
    def test_it():
        assert app.words("ab1 c")
  unexpected: [words]
computed_on_import:
  core: |
    def build_table():
        return {"a": <<1|2>>}
  app: |
    TABLE = core.build_table()
    def look_up(name):
        return TABLE[name]
  test: |
    def test_it():
        assert app.look_up("a")
  unexpected: [look_up]
data_read_on_import:
  core: |
    import json, pathlib
    ZONES = json.loads(pathlib.Path(__file__).with_name("zones.json").read_text())
  files:
    PKG/zones.json: '{"north": <<4|5>>}'
  app: |
    def postage(zone):
        return core.ZONES[zone] * 2
  test: |
    def test_it():
        assert app.postage("north")
  unexpected: [postage]
packaged_template:
  core: ""
  files:
    PKG/letter.txt: "<<Dear|Hi>> {name}"
  app: |
    from importlib import resources
    def letter(name):
        return resources.files("PKG").joinpath("letter.txt").read_text().format(name=name)
  test: |
    def test_it():
        assert "Ann" in app.letter("Ann")
  unexpected: [letter]
  cause: letter.txt
unread_constant:
  core: |
    UNUSED_LIMIT = <<1|2>>
    def one():
        return 1
  test: |
    def test_it():
        assert core.one() == 1
  expected: []
default_reached_through_a_table:
  alone: true
  core: SIZE = <<50|75>>
  app: |
    def chunk(size=core.SIZE):
        return size
    HANDLERS = [chunk]
    def handle():
        return HANDLERS[0]()
  test: |
    def test_it():
        assert app.handle()
  unexpected: [handle]
