# One project, and edits to it. An edit is a file, the text to replace and its replacement; with no text to replace, the
# file is written whole, or deleted. `selects` is the exact set of tests, by their last word, or `all` for the full suite.
# With `includes` and `spares` it need not be exact. With `fails`, `check` is run too, and those tests must fail.
project:
  README.md: "# Shop\n"
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
    addopts = "--doctest-modules"
    [tool.ruff]
    line-length = 100
  shop/__init__.py: ""
  shop/rates.json: '{"vat": 25}'
  shop/zones.json: '{"north": 1}'
  shop/native.bin: "1"
  shop/money.py: |
    import json
    from functools import cache
    from pathlib import Path

    FEE = 3
    LIMIT = 10
    DOUBLE_LIMIT = LIMIT * 2
    SHOWN = 5
    DEFAULTS = {"currency": "EUR"}
    with open(Path(__file__).with_name("zones.json")) as file:
        ZONES = json.load(file)

    def add(a, b):
        return a + b

    def with_fee(cents):
        return cents + FEE

    def capped(cents):
        return min(cents, DOUBLE_LIMIT)

    def unused():
        return 1

    def zone(name):
        return ZONES[name]

    def percent(text):
        return json.loads(text)["vat"]

    @cache
    def vat():
        return percent(Path(__file__).with_name("rates.json").read_text())

    def options():
        chosen = DEFAULTS.copy()
        chosen["currency"] = "USD"
        return chosen

    def currency():
        return DEFAULTS["currency"]

    def documented():
        """
        >>> SHOWN
        5
        """
  shop/tables.py: |
    def square(n):
        return n * n

    SQUARES = [square(n) for n in range(4)]

    def lookup(n):
        return SQUARES[n]
  shop/units.py: |
    from functools import lru_cache

    class Reader:
        def read(self, unit):
            return getattr(self, f"read_{unit}")()

        def read_dozen(self):
            return 12

    DOZEN = Reader().read("dozen")

    def weigh():
        return 16

    ounces = lru_cache(weigh)
  shop/shapes.py: |
    from dataclasses import dataclass

    @dataclass
    class Box:
        depth: int = 2

    def is_deep(box):
        return box.depth > 5
  tests/test_shapes.py: |
    from shop.shapes import Box

    def test_shown():
        assert str(Box()).endswith("2)")
  tests/test_units.py: |
    from shop import units
    from shop.plugins import *

    def test_dozen():
        assert units.DOZEN == 12

    def test_weighed():
        assert units.ounces() == 16

    def test_reweighed():
        assert units.ounces() > 15
  shop/plugins.py: |
    __all__ = ["HANDLERS"]
    HANDLERS = {}

    def register(function):
        HANDLERS[function.__name__] = function
        return function

    @register
    def card():
        return "card"
  shop/cart.py: |
    from shop.money import FEE as SURCHARGE

    class Cart:
        def __init__(self):
            self.items = []

    def surcharge():
        return SURCHARGE
  shop/lazy.py: |
    def greet():
        return "hello"

    GREETING = greet()
  tests/cases/one.txt: "1"
  tests/conftest.py: |
    import pytest

    def stock():
        return 7

    @pytest.fixture(scope="session")
    def warehouse():
        return stock()
  tests/test_shop.py: |
    import unittest
    from pathlib import Path

    import pytest

    from shop import cart, money, plugins, tables

    def test_add():
        assert money.add(1, 2) == 3

    def test_fee():
        assert money.with_fee(1) == 4

    def test_alias():
        assert cart.surcharge() == 3

    def test_cap():
        assert money.capped(50) == 20

    def test_zone():
        assert money.zone("north") == 1

    def test_vat():
        assert money.vat() == 25

    def test_cached():
        assert money.vat() > 20

    def test_options():
        assert money.options() == {"currency": "USD"}

    def test_currency():
        assert money.currency() == "EUR"

    def test_lookup():
        assert tables.lookup(3) == 9

    def test_handlers():
        assert list(plugins.HANDLERS) == ["card"]

    def test_truth():
        assert cart.Cart()

    def test_stocked(warehouse):
        assert warehouse == 7

    def test_restocked(warehouse):
        assert warehouse > 6

    def test_loader():
        import shop.lazy
        assert shop.lazy

    def test_greeting():
        from shop.lazy import GREETING
        assert GREETING == "hello"

    @pytest.mark.parametrize("name", sorted(each.stem for each in Path(__file__).with_name("cases").iterdir()))
    def test_case(name):
        assert (Path(__file__).with_name("cases") / f"{name}.txt").read_text() == "1"
  tests/test_classes.py: |
    import unittest

    def opening_hour():
        return 9

    class Hours(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            cls.hour = opening_hour()

        def test_early(self):
            assert self.hour < 10

        def test_late(self):
            assert self.hour > 8
cases:
  a function: {edit: [shop/money.py, a + b, a - b], selects: add}
  a function that no test runs: {edit: [shop/cart.py, "def surcharge", "def spare():\n    pass\n\ndef surcharge"], selects: ""}
  a comment: {edit: [shop/cart.py, "class Cart", "# Holds items.\nclass Cart"], selects: ""}
  a document: {edit: [README.md, Shop, Store], selects: ""}
  a linter's setting: {edit: [pyproject.toml, "100", "120"], selects: ""}
  the runner's setting: {edit: [pyproject.toml, --doctest-modules, -Werror], selects: all}
  a constant under another name: {edit: [shop/money.py, FEE = 3, FEE = 4], selects: fee alias}
  a constant that a doctest reads: {edit: [shop/money.py, SHOWN = 5, SHOWN = 6], selects: documented}
  a constant made from another: {edit: [shop/money.py, LIMIT = 10, LIMIT = 11], selects: cap}
  a field that other code names: {edit: [shop/shapes.py, int = 2, int = 3], selects: shown}
  a function behind a cache: {edit: [shop/money.py, '["vat"]', '["vat"] + 1'], selects: vat cached}
  data behind a cache: {edit: [shop/rates.json, "25", "19"], selects: vat cached}
  data read on loading: {edit: [shop/zones.json, "1", "2"], includes: zone, spares: lookup truth}
  data that nothing is seen to open: {edit: [shop/native.bin, "1", "2"], selects: all}
  a test's data: {edit: [tests/cases/one.txt, "1", "2"], selects: one}
  a new case: {edit: [tests/cases/two.txt, "", "1"], selects: one two}
  a function that runs on loading: {edit: [shop/tables.py, n * n, n + n], selects: lookup}
  a method that is looked up on loading: {edit: [shop/units.py, "12", "13"], selects: dozen}
  a function behind a value that memoises it: {edit: [shop/units.py, "16", "15"], selects: weighed reweighed}
  a new doctest: {edit: [shop/tables.py, "(n):\n    return S", "(n):\n    '>>> pass'\n    return S"], selects: lookup}
  a function that a late import runs: {edit: [shop/lazy.py, '"hello"', '"hi"'], includes: greeting, spares: add}
  a function that breaks loading: {edit: [shop/tables.py, n * n, n / 0], selects: all}
  a name that `__all__` lists in vain: {edit: [shop/plugins.py, '"]', '", "GONE"]'], selects: all}
  a new handler: {edit: [shop/plugins.py, "@register", "@register\ndef cash():\n    pass\n\n@register"], selects: handlers}
  a new special method: {edit: [shop/cart.py, "= []", "= []\n\n    def __len__(self):\n        return 0"], selects: truth}
  a copy that is no longer made: {edit: [shop/money.py, DEFAULTS.copy(), DEFAULTS], selects: options currency}
  an import named `_`: {edit: [shop/shapes.py, "\n\n@", "\nfrom gettext import gettext as _\n\n@"], selects: ""}
  a new statement: {edit: [shop/tables.py, "def lookup", "print(1)\n\ndef lookup"], selects: all}
  a syntax error: {edit: [shop/tables.py, n * n, n *], selects: all}
  a shared fixture's helper: {edit: [tests/conftest.py, return 7, return 6], selects: stocked restocked}
  a class's set-up: {edit: [tests/test_classes.py, return 9, return 8], selects: early late}
  an edited test: {edit: [tests/test_shop.py, "add(1, 2)", "add(2, 1)"], selects: add}
  a renamed test: {edit: [tests/test_shop.py, test_add, test_sum], selects: sum}
  a new file of tests: {edit: [tests/test_new.py, "", "def test_fresh():\n    pass\n"], includes: fresh, spares: add}
  a new automatic fixture:
    edit: [tests/conftest.py, "def stock", "@pytest.fixture(autouse=True)\ndef clean():\n    pass\n\ndef stock"]
    selects: all
