# Each case is one module, marked with <<old|new>>, and one target in it: `f`, unless `target` says otherwise.
# `witness` is the call that must be found; `quiet` means no divergence observed; `inconclusive` is part of the cause.
# `test` is the source of a test file that imports everything from the module. A `thorough` case needs --thorough.

boundary:
  source: |
    def f(weight: int, express: bool = False) -> int:
        return 900 if weight <<>=|> >> 2500 else 500 + express
  witness: f(2500)

derived_boundary:
  thorough: true
  source: |
    def f(quantity: int) -> int:
        total = quantity * 7 + 3
        if total <<>=|> >> 10_433:
            return total - 100
        return total
  witness: f(1490)

length_boundary:
  thorough: true
  source: |
    def f(name: str) -> str:
        return name if len(name) << <=|< >> 5 else name[:2] + "..."
  witness: f('aaaaa')

changed_constant:
  source: |
    RETRIES = <<37|38>>
    def f(attempt: int) -> bool:
        return attempt < RETRIES
  witness: f(37)

changed_default:
  thorough: true
  source: |
    def f(text: str, width: int = <<2|3>>) -> str:
        return text.ljust(width)
  witness: f('')

mutated_argument:
  source: |
    def f(prices: list[int]) -> list[int]:
        <<prices = sorted(prices)|prices.sort()>>
        return prices[:1]
  witness: f([1, 0])

error_type:
  thorough: true
  source: |
    def f(age: int) -> int:
        if age < 0:
            raise <<ValueError|UnicodeError>>("negative")
        return age
  witness: f(-1)

printed:
  thorough: true
  source: |
    def f(count: int) -> None:
        print("item" if count <<==|<=>> 1 else "items")
  witness: f(0)

written_global:
  thorough: true
  source: |
    TOTALS = {"sum": 0}
    def f(amount: int) -> None:
        TOTALS["sum"] += <<amount|min(amount, 50)>>
  witness: f(51)

shared_default:
  thorough: true
  source: |
    def f(item: int, seen=<<None|[]>>):
        <<seen = list(seen or [])|pass>>
        seen.append(item)
        return len(seen)
  test: |
    def test_f():
        assert f(1, [2]) == 2
  witness: true

receiver_with_history:
  source: |
    class Stack:
        def __init__(self):
            self._items = []
        def push(self, item: int):
            self._items.append(item)
        def top(self):
            return self._items[<<-1|0>>] if self._items else None
  target: Stack.top
  witness: |-
    stack = Stack()
    stack.push(0)
    stack.push(1)
    stack.top()

data_class:
  thorough: true
  source: |
    from dataclasses import dataclass
    from decimal import Decimal
    @dataclass(frozen=True)
    class Order:
        total: Decimal
    def f(order: Order) -> Decimal:
        return order.total if order.total <<> |>= >> 75 else order.total + 5
  witness: f(Order(total=Decimal('75')))

recorded_arguments:
  source: |
    def f(order):
        return "bulk" if order["lines"][0]["quantity"] <<>=|> >> 12 else "retail"
  test: |
    def test_f():
        assert f({"lines": [{"quantity": 3}]}) == "retail"
  witness: "f({'lines': [{'quantity': 12}]})"

guessed_arguments:
  thorough: true
  source: |
    def f(words):
        return ", ".join(words[:<<3|2>>]) + str(words.count("x") + len(words[0].split()))
  witness: true

generator:
  thorough: true
  source: |
    def f(count: int):
        yield from range(<<count|min(count, 3)>>)
  witness: f(4)

coroutine:
  thorough: true
  source: |
    import asyncio
    async def f(count: int) -> int:
        await asyncio.sleep(0)
        return count <<// 2|- count // 2>>
  witness: f(1)

local_function:
  thorough: true
  source: |
    def f(scores: list[int]) -> list[bool]:
        def passes(score):
            return score <<>=|> >> 60
        return [passes(score) for score in scores]
  target: f.<locals>.passes
  witness: f([60])

beside_noise:
  thorough: true
  source: |
    import time, uuid
    def f(price: int) -> dict:
        return {"id": uuid.uuid4().hex, "at": time.time(), "free": price <<>=|> >> 40}
  witness: f(40)

scratch_files:
  thorough: true
  source: |
    import os, tempfile
    def f(count: int) -> int:
        with tempfile.TemporaryDirectory() as folder, open(f"{folder}/a", "w") as file:
            file.write("x")
        return count <<>=|> >> 9 and os.path.exists("pyproject.toml")
  witness: f(9)

word_in_parsed_text:
  thorough: true
  source: |
    import re
    def f(version):
        major, minor = re.fullmatch(r"v(\d\d)\.(\d\d)", version).groups()
        return int(major), <<int(minor) or 1|int(minor)>>
  test: |
    def test_f():
        assert f("v12.34") == (12, 34)
  witness: true

distance_from_today:
  thorough: true
  source: |
    from datetime import date
    def f(due: date) -> bool:
        return (due - date.today()).days <<> |>= >> 45
  witness: f(date.today() + timedelta(45))

dropped_keywords:
  thorough: true
  source: |
    def f(*args, **kwargs):
        return dict(<<**kwargs|>>)
  witness: "f(**{'': 0})"

captured_value:
  thorough: true
  source: |
    def f(limit: int = <<10|11>>):
        return lambda count: count < limit
  witness: f()

filled_on_import:
  source: |
    RULES = ["last"]
    def f(rule: str) -> None:
        RULES.insert(<<0|1>>, rule)
    f("first")
  witness: f('')

type_error_beside_a_guess:
  thorough: true
  source: |
    def f(count: int, label=None):
        return label if label else "n" <<*|+>> count if count == 77 else ""
  witness: f(77)

beside_a_value_drawn_on_import:
  source: |
    import uuid
    NODE = uuid.uuid4().hex
    def f(count: int) -> dict:
        return {"node": NODE, "many": count * 3 <<>=|> >> 9_999}
  witness: f(3333)

inherited_field:
  source: |
    class Named:
        def __init__(self, name: str):
            self.name = name
    class Pet(Named):
        def __init__(self, name: str, age: int):
            <<super().__init__(name)|pass>>
            self.age = age
  target: Pet.__init__
  witness: Pet('', 0)

builder_property:
  thorough: true
  source: |
    class Every:
        def __init__(self):
            self.unit = 0
        @property
        def minutes(self):
            self.unit = 60
            return self
        def times(self, count):
            return self.unit * <<count|min(count, 90)>>
  test: |
    def test_times():
        assert Every().minutes.times(2) == 120
  target: Every.times
  witness: |-
    every = Every()
    every.minutes
    every.times(91)

lambda_given_a_name:
  thorough: true
  source: |
    def f(limit: int):
        <<return lambda count: count < limit|def is_below(count):
            return count < limit
        return is_below>>
  quiet: true

endless:
  source: |
    import itertools
    def f(start: int):
        return itertools.count(<<start|start + 0>>)
  quiet: true

refactored:
  source: |
    def f(prices: list[float]) -> float:
        <<return max(prices) if prices else 0.0|best = prices[0] if prices else 0.0
        for price in prices:
            best = price if price > best else best
        return best>>
  quiet: true

addresses_and_chance:
  thorough: true
  source: |
    import random
    def f(names: list[str]) -> tuple:
        <<pass|random.random(), [object() for _ in names]>>
        return len(names), repr(object()), id(names), random.randrange(3), <<list(set(names))|[*{*names[::-1]}]>>
  quiet: true

renamed_parameter:
  source: |
    def f(<<n|count>>: int, *, <<pad|fill>>: str = " "<<|, strict: bool = False>>) -> str:
        if <<n|count>> < 0:
            raise ValueError("<<n|count>> must not be negative")
        return <<pad * min(n, 9)|fill * min(count, 9)>>
  quiet: true

reordered_parameters:
  thorough: true
  source: |
    def f(<<a: int, b: int|b: int, a: int>>) -> int:
        return <<a - b|-(b - a)>>
  quiet: true

renamed_field:
  source: |
    from collections import deque
    class Queue:
        def __init__(self, limit: int):
            self.<<_limit|_most>>, self._items = limit, <<[]|deque()>>
        def add(self, item: int) -> bool:
            self._items.append(item)
            return len(self._items) > self.<<_limit|_most>>
  target: Queue.add
  quiet: true

words_of_an_accident:
  thorough: true
  source: |
    def f(items: list[int]) -> int:
        return <<items[-1]|items.copy().pop()>>
  quiet: true

literal_hint:
  thorough: true
  source: |
    from typing import Literal
    def f(unit: Literal["kg", "g"], amount: int) -> int:
        return <<amount * (1000 if unit == "kg" else 1)|amount * {"kg": 1000, "g": 1}[unit]>>
  quiet: true

memoised:
  thorough: true
  source: |
    <<|_SQUARES = {}>>
    def f(number: int) -> int:
        return <<number * number|_SQUARES.setdefault(number, number**2)>>
  quiet: true

private_precondition:
  source: |
    def _half(count):
        return <<count // 2|int(count / 2)>>
    def middle(items):
        return items[_half(len(items))]
  test: |
    def test_middle():
        assert middle([1, 2, 3]) == 2
  target: _half
  quiet: true

new_required_parameter:
  source: |
    def f(price: int<<|, rate: int>>) -> int:
        return price * <<2|rate>>
  inconclusive: only the change has the parameter `rate`

never_reached:
  source: |
    import hashlib
    def f(text: str) -> int:
        if hashlib.sha256(text.encode(errors="replace")).hexdigest().startswith("00000000"):
            return <<1|2>>
        return 0
  inconclusive: ran an edited line

drawn_on_import:
  thorough: true
  source: |
    import uuid
    NODE = uuid.uuid4().hex
    def f(count: int) -> str:
        return NODE + str(<<count|+count>>)
  inconclusive: varies between runs of the base

unloadable:
  source: |
    import no_such_package
    def f(count: int) -> int:
        return count + <<1|2>>
  inconclusive: could not be imported

differs_once:
  source: |
    import itertools
    def f(count: int, _calls=itertools.count()) -> bool:
        return <<False|next(_calls) == 7>>
  inconclusive: not on every replay

hangs:
  thorough: true
  source: |
    def f(count: int) -> int:
        while count <<> 4000|== 4000>>:
            count -= <<count|0>>
        return 0
  inconclusive: on the change only, a call ran past the time limit

hoards:
  thorough: true
  source: |
    def f(count: int) -> int:
        return len(bytearray(<<1|1 + (count == 3) * 2**31>>))
  inconclusive: memory limit

looks_at_the_checkout:
  source: |
    import os

    def f(count: int, is_deep: bool) -> list[object]:
        paths = [os.path.join(top, name) for top, _, names in os.walk("..", followlinks=is_deep) for name in names]
        found = [os.stat(path) for path in sorted([*paths, *os.listdir()])]
        return [(each.st_size, each.st_mtime) for each in found if <<count > 0|0 < int(count)>>]
  quiet: true
