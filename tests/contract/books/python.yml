project:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
layout:
  core: {file: shop/PKG/core.py}
  app: {file: shop/PKG/app.py, head: "from . import core\n"}
  test: {file: tests/test_PKG.py, head: "import pytest\nfrom shop.PKG import app, core\n"}
cases:
  returned:
    core: &rate |
      def rate():
          return <<2|3>>
    app: |
      def cost():
          return core.rate() * 100
      def bill():
          return cost() + 1
    test: |
      def test_positive():
          assert app.bill() > 0
      def test_bounded():
          assert app.bill() < 1000
  absorbed:
    core: *rate
    app: |
      def cost():
          return core.rate() > 0
    test: &costs |
      def test_it():
          assert app.cost()
  refactored:
    core: |
      from .tools import twice
      def rate():
          return <<twice(2)|_half() + _half()>>
      <<|def _half():
          return twice(1)>>
    app: &cost |
      def cost():
          return core.rate() * 100
    files:
      shop/PKG/tools.py: |
        def twice(n):
            return n * 2
    test: *costs
  commented:
    core: |
      def rate():<<|  # For each item.>>
          return <<2|(2)>>
    app: *cost
    test: *costs
  mutated:
    core: |
      class Cart:
          def __init__(self):
              self.weight = 0
          def put(self, grams):
              self.weight <<+=|=>> grams
    app: |
      def fill(cart):
          cart.put(250)
          cart.put(400)
    test: |
      def test_it():
          app.fill(core.Cart())
  failure:
    core: |
      def check(n):
          raise ValueError("too <<small|low>>")
    app: |
      def order(n):
          core.check(n)
    test: |
      def test_it():
          with pytest.raises(ValueError):
              app.order(0)
  collections:
    core: |
      def stock():
          return dict.fromkeys("abcdefghi", 1) | {"tea": <<5|7>>}
    app: |
      def shelf():
          return [core.stock()]
    test: |
      def test_it():
          assert app.shelf()
  cyclic:
    core: |
      def size():
          return <<1|2>>
    app: |
      def ring():
          link = {"size": core.size()}
          link["next"] = link
          return link
    test: |
      def test_it():
          assert app.ring()
  noisy:
    core: |
      def fee():
          return <<311|422>>
    app: &receipt |
      import random, time
      def receipt():
          return {"id": random.SystemRandom().random(), "at": time.time(), "due": 1000 + core.fee()}
    test: &receipts |
      def test_it():
          assert app.receipt()
  random:
    core: |
      def fee():
          return <<311|300 + 11>>
    app: *receipt
    test: *receipts
  secret:
    core: |
      def lookup():
          return "violet-" + "<<marmot-71|walrus-38>>"
    app: |
      def headers():
          return {"api_token": core.lookup()}
    test: |
      def test_it():
          assert app.headers()
  concurrent:
    core: *rate
    app: &cost_of |
      def cost(n):
          return core.rate() * 100
    test: |
      from concurrent.futures import ThreadPoolExecutor
      def test_it():
          with ThreadPoolExecutor() as pool:
              assert all(pool.map(app.cost, range(3)))
  polite:
    core: *rate
    app: *cost_of
    test: |
      reads = []
      class Touchy:
          price = property(reads.append)
          def __repr__(self):
              reads.append(1)
      def test_it():
          assert app.cost(Touchy()) and not reads
  printed:
    core: |
      def greet():
          print("<<hello|goodbye>>")
    test: |
      def test_it():
          core.greet()
  saved:
    core: |
      from .store import save
      def archive(path):
          save(path, "<<full|part>>")
    files:
      shop/PKG/store.py: |
        def save(path, text):
            path.write_text(text)
    test: |
      def test_it(tmp_path):
          core.archive(tmp_path / "a.txt")
  widened:
    core: |
      from dataclasses import dataclass
      @dataclass
      class Item:
          price: int<<|
          stock: int = 0>>
      def make():
          return Item(5<<|, 1>>)
    app: |
      def wrap():
          return core.make()
    test: |
      def test_it():
          assert app.wrap()
  moved:
    core: |
      <<def rate():
          return 2|from .rates import rate>>
    files:
      <<|shop/PKG/rates.py>>: |
        def rate():
            return 2
    app: *cost
    test: *costs
  pinned:
    core: *rate
    app: *cost
    test: |
      def test_it():
          assert app.cost() == <<200|300>>
  reparameterised:
    core: |
      def rate():
          return <<2|1 + 1>>
    app: |
      def cost(n):
          return core.rate() * n
    test: |
      def test_it():
          assert app.cost(<<5|6>>) > 0
  unreached:
    core: |
      def rate():
          return 2
      def spare():
          return <<1|2>>
    app: *cost
    test: *costs
  constant:
    core: LIMIT = <<50|75>>
    app: |
      def limit():
          return core.LIMIT
    test: &limits |
      def test_it():
          assert app.limit()
  derived:
    core: UNIT = <<50|75>>
    app: |
      DOUBLE = core.UNIT * 2
      def limit():
          return DOUBLE
    test: *limits
  remembered:
    core: |
      settings = {}
      def configure():
          settings["level"] = <<8|9>>
    app: |
      def level():
          return core.settings["level"]
    test: |
      def test_it():
          core.configure()
          assert app.level()
  data:
    app: |
      from pathlib import Path
      def colour():
          return Path(__file__).with_name("colour.txt").read_text()
      def paint():
          return colour()
    files:
      shop/PKG/colour.txt: <<red|blue>>
    test: |
      def test_it():
          assert app.paint()
  broken:
    core: *rate
    app: *cost
    test: |
      def test_exact():
          assert app.cost() == 200
      def test_loose():
          assert app.cost()
  crashed:
    core: |
      import os
      def guard():
          <<pass|os._exit(9)>>
      def rate():
          return <<2|3>>
    app: *cost
    test: |
      def test_first():
          core.guard()
      def test_second():
          assert app.cost()
  deleted:
    core: |
      def rate():
          return 2
    app: *cost
    test: |
      def test_stays():
          assert app.cost()
      <<def test_gone():
          assert core.rate()|>>
