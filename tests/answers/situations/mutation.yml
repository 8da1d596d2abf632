# What a call leaves in its receiver and arguments.
nested_argument:
  core: |
    def stamp(parcel):
        parcel["route"][-1]["hub"] = <<"Oslo"|"Bergen">>
  app: |
    def send(parcel):
        core.stamp(parcel)
    def send_all(parcels):
        for parcel in parcels:
            send(parcel)
  test: |
    def test_it():
        app.send_all([{"route": [{"hub": None}, {"hub": None}]}])
  unexpected: [send]
  expected: [stamp]
  consequences: [send_all]
  cause: stamp
  shows: ["parcel['route'][1]['hub']: 'Oslo' -> 'Bergen'"]
sorts_in_place:
  core: |
    def median(values):
        <<values = sorted(values)|values.sort()>>
        return values[len(values) // 2]
  app: |
    def typical(readings):
        return core.median(readings)
  test: |
    def test_it():
        assert app.typical([3, 1, 2]) == 2
  unexpected: [typical]
  expected: [median]
slots_receiver:
  core: |
    def step():
        return <<1|2>>
  app: |
    class Odometer:
        __slots__ = ("km",)
        def __init__(self):
            self.km = 0
        def tick(self):
            self.km += core.step()
  test: |
    def test_it():
        meter = app.Odometer()
        meter.tick()
        meter.tick()
  unexpected: [Odometer.tick]
  shows: ["self.km: 1 -> 2"]
property_setter:
  core: |
    def clamp(level):
        return min(level, <<10|11>>)
  app: |
    class Amplifier:
        @property
        def volume(self):
            return self._volume
        @volume.setter
        def volume(self, level):
            self._volume = core.clamp(level)
  test: |
    def test_it():
        app.Amplifier().volume = 50
  unexpected: [Amplifier.volume]
  shows: ["10 -> 11"]
edited_setter:
  core: |
    class Dial:
        @property
        def angle(self):
            return self._angle
        @angle.setter
        def angle(self, degrees):
            self._angle = degrees % <<360|180>>
  app: |
    def turn(dial):
        dial.angle = 200
  test: |
    def test_it():
        app.turn(core.Dial())
  unexpected: [turn]
  shows: ["200 -> 20"]
starred_arguments:
  core: |
    def mark(*rows, **named):
        rows[0].add(<<"seen"|"read">>)
  app: |
    def review(*rows):
        core.mark(*rows)
  test: |
    def test_it():
        app.review({"new"})
  unexpected: [review]
byte_buffer:
  core: |
    def frame(buffer):
        buffer.extend(<<b"\r\n"|b"\n">>)
  app: |
    def finish(*, buffer):
        core.frame(buffer)
  test: |
    def test_it():
        app.finish(buffer=bytearray(b"hi"))
  unexpected: [finish]
text_stream:
  core: |
    def heading(out, title):
        out.write(<<title.upper()|title.title()>>)
  app: |
    def page(out):
        core.heading(out, "news")
  test: |
    import io
    def test_it():
        app.page(io.StringIO())
  unexpected: [page]
bounded_queue:
  core: |
    def push(queue, job):
        queue.<<append|appendleft>>(job)
  app: |
    def submit(queue):
        core.push(queue, "z")
  test: |
    from collections import deque
    def test_it():
        app.submit(deque("ab", maxlen=5))
  unexpected: [submit]
reordered_mapping:
  core: |
    def touch(entries, name):
        entries.move_to_end(name<<|, last=False>>)
  app: |
    def visit(entries):
        core.touch(entries, "b")
  test: |
    from collections import OrderedDict
    def test_it():
        app.visit(OrderedDict(a=1, b=2, c=3))
  unexpected: [visit]
mutates_then_raises:
  core: |
    def withdraw(account, amount):
        <<pass|account["balance"] -= amount>>
        raise ValueError("too much")
  app: |
    def pay(account):
        core.withdraw(account, 9)
  test: |
    def test_it():
        with pytest.raises(ValueError):
            app.pay({"balance": 5})
  unexpected: [pay]
  shows: ["5 -> -4"]
deleted_attribute:
  core: |
    def close(door):
        <<del door.visitor|pass>>
  app: |
    def leave(door):
        core.close(door)
  test: |
    from types import SimpleNamespace
    def test_it():
        app.leave(SimpleNamespace(visitor="Ann"))
  unexpected: [leave]
in_place_operator:
  core: |
    class Bag:
        def __init__(self):
            self.items = []
        def __iadd__(self, item):
            self.items += [item] * <<1|2>>
            return self
  app: |
    def pack(bag):
        bag += "sock"
  test: |
    def test_it():
        app.pack(core.Bag())
  unexpected: [pack]
exception_message:
  core: |
    def check(age):
        raise ValueError(<<f"bad age {age}"|"bad age">>)
  app: |
    def register(age):
        core.check(age)
  test: |
    def test_it():
        with pytest.raises(ValueError):
            app.register(-1)
  unexpected: [register]
  shows: [bad age -1]
exception_subclass:
  core: |
    def find():
        raise <<KeyError|IndexError>>(3)
  app: |
    def fetch():
        core.find()
  test: |
    def test_it():
        with pytest.raises(LookupError):
            app.fetch()
  unexpected: [fetch]
swallowed_exception:
  core: |
    def parse():
        raise <<KeyError|IndexError>>(3)
  app: |
    def attempt():
        try:
            core.parse()
        except LookupError:
            return None
  test: |
    def test_it():
        assert app.attempt() is None
  expected: [parse]
one_call_among_many:
  core: |
    def square(n):
        return n * n<<| + (n == 2718)>>
  app: |
    def area(n):
        return core.square(n)
  test: |
    def test_it():
        for n in range(3000):
            app.area(n)
  unexpected: [area]
constructor_state:
  core: |
    def retries():
        return <<3|4>>
  app: |
    class Client:
        def __init__(self):
            self.retries = core.retries()
        def name(self):
            return "client"
  test: |
    def test_it():
        assert app.Client().name() == "client"
  unexpected: [Client.__init__]
callback_from_the_edit:
  core: |
    def each(rows, visit):
        return [visit(row) for row in rows<<|[1:]>>]
  app: |
    def double(row):
        return row * 2
    def doubled(rows):
        return core.each(rows, double)
  test: |
    def test_it():
        assert app.doubled([1, 2])
  unexpected: [doubled]
handed_on_by_the_test:
  alone: true
  core: |
    def parse(text):
        return text.split(<<","|";">>)
  app: |
    def width(cells):
        return len(cells)
  test: |
    def test_it():
        assert app.width(core.parse("a,b"))
  unexpected: [width]
passed_down_to_a_helper:
  core: |
    def margin():
        return <<1|2>>
  app: |
    def indent(n):
        return " " * n
    def render():
        return indent(core.margin()) + "x"
  test: |
    def test_it():
        assert app.render()
  unexpected: [render]
edit_above_and_below:
  core: |
    def unit():
        return <<1|2>>
    def top():
        from . import app
        return app.middle() + 1
  app: |
    def middle():
        return core.unit() * 10
  test: |
    def test_it():
        assert core.top()
  unexpected: [middle]
  expected: [top, unit]
closure_state:
  core: |
    def stride():
        return <<1|2>>
  app: |
    def counter():
        count = 0
        def advance():
            nonlocal count
            count += core.stride()
        def read():
            return count
        return advance, read
  test: |
    def test_it():
        advance, read = app.counter()
        advance()
        assert read()
  unexpected: [counter.<locals>.advance, counter.<locals>.read]
comparison_method:
  core: |
    class Version:
        def __init__(self, text):
            self.text = text
        def __lt__(self, other):
            return <<int(self.text) < int(other.text)|self.text < other.text>>
  app: |
    def newest(texts):
        return max(map(core.Version, texts)).text
  test: |
    def test_it():
        assert app.newest(["9", "10"])
  unexpected: [newest]
cached_property_value:
  core: |
    def surcharge():
        return <<1|2>>
  app: |
    import functools
    class Bill:
        @functools.cached_property
        def due(self):
            return 10 + core.surcharge()
  test: |
    def test_it():
        assert app.Bill().due
  unexpected: [Bill.due]
exception_field:
  core: |
    class ApiError(Exception):
        def __init__(self, status):
            self.status = status
        def __str__(self):
            return f"status {self.status}"
    def deny():
        raise ApiError(status=<<403|404>>)
  app: |
    def view():
        core.deny()
  test: |
    def test_it():
        with pytest.raises(core.ApiError):
            app.view()
  unexpected: [view]
