# Changes as pull requests mix them, at the edges of the rules that keep refactors quiet.
default_beside_an_edited_test:
  core: |
    def vat(net, rate=<<20|21>>):
        return net * rate // 100
  app: &total |
    def total(net):
        return net + core.vat(net)
  test: &tidied |
    def test_it():
        <<result|gross>> = app.total(100)
        assert <<result|gross>> > 0
  unexpected: [total]
override_beside_an_edited_test:
  core: |
    class Tax:
        def rate(self):
            return 20
    class Local(Tax):
        <<pass|def rate(self): return 21>>
  app: |
    def total(net):
        return net + core.Local().rate()
  test: *tidied
  unexpected: [total]
stored_state_beside_an_edited_test:
  core: |
    SETTINGS = {}
    def configure():
        SETTINGS["rate"] = <<20|21>>
  app: |
    def total(net):
        return net + core.SETTINGS["rate"]
  test: |
    def test_it():
        core.configure()
        <<result|gross>> = app.total(100)
        assert <<result|gross>> > 0
  unexpected: [total]
mutated_through_keywords:
  core: |
    def stamp(order):
        order["fee"] = <<1|2>>
  app: |
    def submit(**parts):
        core.stamp(parts["order"])
  test: |
    def test_it():
        app.submit(order={})
  unexpected: [submit]
payment_memo:
  core: |
    class Payment:
        def __init__(self, amount):
            self.amount = amount
            self.memo = <<None|"late fee">>
  app: &pay |
    def pay():
        return core.Payment(3)
  test: &pays |
    def test_it():
        assert app.pay()
  unexpected: [pay]
cache_setting_switched_on:
  core: |
    class Payment:
        def __init__(self, amount):
            self.cache_seconds = <<None|3600>>
  app: *pay
  test: *pays
  unexpected: [pay]
field_pulled_up_and_changed:
  core: |
    class Record:
        def __init__(self):
            <<pass|self.currency = "USD">>
    class Payment(Record):
        def __init__(self, amount):
            super().__init__()
            <<self.currency = "EUR"|pass>>
  app: *pay
  test: *pays
  unexpected: [pay]
exception_of_the_same_name:
  core: |
    from . import errors
    def wait():
        raise <<TimeoutError|errors.TimeoutError>>("slow")
  files:
    PKG/errors.py: |
      class TimeoutError(Exception):
          pass
  app: &fetch |
    def fetch():
        return core.wait()
  test: &fetch_fails |
    def test_it():
        with pytest.raises(Exception):
            app.fetch()
  unexpected: [fetch]
reordered_registrations:
  alone: true
  core: |
    RULES = []
    def rule(function):
        RULES.append(function)
        return function
    @rule
    def <<double(n): return n * 2|add(n): return n + 1>>
    @rule
    def <<add(n): return n + 1|double(n): return n * 2>>
  app: |
    def price(n):
        for rule in core.RULES:
            n = rule(n)
        return n
  test: |
    def test_it():
        assert app.price(5)
  unexpected: [price]
file_named_by_an_os_error:
  core: |
    def wait():
        raise FileNotFoundError(2, "No such file", <<"a.ini"|"b.ini">>)
  app: *fetch
  test: *fetch_fails
  unexpected: [fetch]
exception_gains_a_field:
  core: |
    class Slow(Exception):
        def __init__(self, message):
            super().__init__(message)
            <<pass|self.retryable = True>>
    def wait():
        raise Slow("slow")
  app: *fetch
  test: *fetch_fails
renamed_class_gains_a_field:
  core: |
    class <<_Row|_Line>>:
        def __init__(self, amount):
            self.amount = amount
            <<pass|self.note = "">>
    def Payment(amount):
        return <<_Row|_Line>>(amount)
  app: *pay
  test: *pays
moved_class_gains_a_field:
  core: |
    <<class Payment:|from .models import Payment>>
    <<    def __init__(self, amount): self.amount = amount|>>
  files:
    PKG/models.py: |
      <<|class Payment:>>
      <<|    def __init__(self, amount): self.amount, self.note = amount, "">>
  app: *pay
  test: *pays
frozen_class_gains_a_field:
  core: |
    from dataclasses import dataclass
    @dataclass(frozen=True)
    class Payment:
        amount: int
        def __post_init__(self):
            <<pass|object.__setattr__(self, "_cents", self.amount * 100)>>
  app: *pay
  test: *pays
unedited_subclass_of_a_class_with_a_new_field:
  core: |
    class Record:
        def __init__(self):
            <<pass|self.dirty = False>>
  app: |
    class Payment(core.Record):
        pass
    def pay():
        return Payment()
  test: *pays
new_attribute_on_a_class_attribute:
  core: |
    class Payment:
        <<pass|currency = "EUR">>
        def __init__(self, amount):
            self.amount = amount
  app: *pay
  test: *pays
namesake_gains_a_field:
  core: |
    class Config:
        def __init__(self):
            <<pass|self.timeout = 1>>
    def seconds():
        return <<30|60>>
  app: |
    class Config:
        pass
    def load():
        config = Config()
        config.timeout = core.seconds()
        return config
  test: |
    def test_it():
        assert app.load()
  unexpected: [load]
returns_its_locals:
  core: |
    class Client:
        def query(self, page, size):
            fields = locals()
            del fields["self"]
            <<pass|size = size>>
            return fields
  test: |
    def test_it():
        assert core.Client().query(1, 2) == {"page": 1, "size": 2}
secret_put_in_the_environment:
  core: |
    import os
    def log_in():
        os.environ["SERVICE_TOKEN"] = <<"plumvalley"|"pearvalley">>
        del os.environ["SERVICE_TOKEN"]
  test: |
    def test_it():
        core.log_in()
  hides: [plumvalley, pearvalley]
secrets_as_keys_under_a_name:
  core: |
    def accounts():
        return {"api_keys": {"quincehollow": <<"read"|"write">>}}
  test: |
    def test_it():
        assert core.accounts()
  hides: [quincehollow]
secret_at_the_edge_of_an_excerpt:
  core: |
    def line(password):
        return "x " * 200 + password + " " + <<"a"|"b">> + " y" * 200
  test: |
    def test_it():
        assert core.line("-".join(["damson"] * 20))
  hides: [damson]
secret_with_escapes_in_bytes:
  core: |
    def frame(password):
        return <<b"1 "|b"2 ">> + password.encode()
  test: |
    def test_it():
        assert core.frame("gr\u00fcn" + "medlarfield")
  hides: [medlarfield]
field_named_by_a_tuple:
  alone: true
  core: |
    class Bag:
        pass
    def make():
        bag = Bag()
        vars(bag)[1, 2] = <<1|2>>
        return [bag]
  app: |
    def load():
        return core.make()
  test: |
    def test_it():
        assert app.load()
  unexpected: [load]
generator_mutates_what_it_rebinds:
  core: |
    def mark(rows):
        rows.append(<<1|2>>)
  app: |
    def pages(rows=None):
        if rows is None:
            rows = []
        core.mark(rows)
        yield len(rows)
  test: |
    def test_it():
        assert list(app.pages([0]))
  unexpected: [pages]
unedited_lambda_between:
  core: |
    def vat(net):
        return <<20|21>>
  app: |
    total = lambda net: net + core.vat(net)
  test: |
    def test_it():
        assert app.total(100)
  unexpected: [total]
another_lambda_is_chosen:
  core: |
    ORDERS = {"up": lambda n: n, "down": lambda n: -n}
    def order():
        return ORDERS[<<"up"|"down">>]
  app: |
    def ranked(rows):
        return sorted(rows, key=core.order())
  test: |
    def test_it():
        assert app.ranked([1, 2])
  unexpected: [ranked]
copy_dropped_beside_an_added_test:
  alone: true
  core: |
    DEFAULTS = {"levy": 20}
    def settings():
        return <<dict(DEFAULTS)|DEFAULTS>>
  app: |
    def raise_rate():
        core.settings()["levy"] = 21
    def rate():
        return core.DEFAULTS["levy"]
  test: |
    def test_first():
        app.raise_rate()
    def test_second():
        assert app.rate()
    <<|def test_added(): assert core.settings()>>
  unexpected: [rate]
reordered_imports_register_otherwise:
  alone: true
  core: |
    from . import <<first|second>>
    from . import <<second|first>>
    from .rules import RULES
  files:
    PKG/rules.py: "RULES = []\n"
    PKG/first.py: "from .rules import RULES\nRULES.append(1)\n"
    PKG/second.py: "from .rules import RULES\nRULES.append(2)\n"
  app: |
    def best():
        return core.RULES[0]
  test: |
    def test_it():
        assert app.best()
  unexpected: [best]
removed_override_of_a_class_attribute:
  alone: true
  core: |
    class Tax:
        rate = 20
    class Local(Tax):
        <<rate = 21|pass>>
  app: |
    def total(tax):
        return 100 + tax.rate
  test: |
    def test_it():
        assert app.total(core.Local())
  unexpected: [total]
method_becomes_an_alias:
  alone: true
  core: |
    class Tax:
        def low(self): return 5
        def high(self): return 20
        rate = <<low|high>>
  app: |
    def total():
        return 100 + core.Tax().rate()
  test: |
    def test_it():
        assert app.total()
  unexpected: [total]
dataclass_stops_comparing_a_field:
  alone: true
  core: |
    from dataclasses import dataclass, field
    @dataclass(frozen=True)
    class Tag:
        name: str
        colour: str = <<""|field(default="", compare=False)>>
    def tags():
        return [Tag("a", "red"), Tag("a", "blue")]
  app: |
    def distinct():
        return len(set(core.tags()))
  test: |
    def test_it():
        assert app.distinct()
  unexpected: [distinct]
attribute_becomes_a_property:
  core: |
    class Payment:
        def __init__(self, amount):
            self.amount = amount
            <<self.cents = amount * 100|pass>>
        <<|@property>>
        <<|def cents(self): return self.amount * 100>>
  app: *pay
  test: *pays
attribute_becomes_another_property:
  alone: true
  core: |
    class Payment:
        def __init__(self, amount):
            self.amount = amount
            <<self.cents = amount * 100|pass>>
        <<|@property>>
        <<|def cents(self): return self.amount * 10>>
  app: &cents |
    def cents(payment):
        return payment.cents
  test: &reads_cents |
    def test_it():
        assert app.cents(core.Payment(3))
  unexpected: [cents]
renamed_field_holds_another_value:
  alone: true
  core: |
    class Payment:
        def __init__(self, amount):
            self.<<_c = amount * 100|_cents = amount * 10>>
        @property
        def cents(self):
            return self.<<_c|_cents>>
  app: *cents
  test: *reads_cents
  unexpected: [cents]
added_field_read_by_unedited_code:
  alone: true
  core: |
    class Payment:
        def __init__(self, amount):
            <<pass|self.cents = 5>>
  app: |
    def cents(payment):
        return getattr(payment, "cents", 1)
  test: *reads_cents
  unexpected: [cents]
added_parameter_passed_by_an_edited_test:
  core: |
    def vat(<<net|net, region>>):
        return <<20|21>>
    def gross(net):
        return net + vat(<<net|net, "eu">>)
  app: |
    def total(net):
        return core.gross(net)
  test: |
    def test_it():
        assert core.vat(<<1|1, "eu">>)
        assert app.total(100)
  unexpected: [total]
other_arguments_beside_an_edited_test:
  core: |
    def vat(net, rate):
        return net * rate // 100
    def gross(net):
        return vat(net, <<20|21>>)
  app: |
    def total(net):
        return core.gross(net)
  test: *tidied
  unexpected: [total]
wrapped_beside_an_edited_test:
  core: |
    import functools
    def doubled(function):
        return functools.wraps(function)(lambda net: function(net) * 2)
    <<|@doubled>>
    def vat(net):
        return 20
  app: *total
  test: *tidied
  unexpected: [total]
function_replaced_beside_an_edited_test:
  core: |
    <<def vat(net): return net // 3|from .tax import charge as vat>>
  files:
    PKG/tax.py: |
      def charge(net):
          return net // 4
  app: *total
  test: *tidied
  unexpected: [total]
callback_method_renamed:
  core: |
    class Payment:
        def __init__(self, amount):
            self.hook = self.<<_done|_finished>>
        def <<_done|_finished>>(self):
            <<return 1|return 0 + 1>>
  app: *pay
  test: *pays
returned_closure_moves_to_a_helper:
  core: |
    def <<Payment|_make>>(amount):
        def charge():
            return amount
        return charge
    <<|def Payment(amount): return _make(amount)>>
  app: *pay
  test: *pays
named_tuple_gains_a_field:
  core: |
    from collections import namedtuple
    Payment = namedtuple("Payment", <<"amount"|"amount note", defaults=[""]>>)
  app: *pay
  test: *pays
mixin_brings_a_field:
  core: |
    <<|class Tracked:>>
    <<|    def __init__(self): self.dirty = False>>
    class Payment<<|(Tracked)>>:
        def __init__(self, amount):
            super().__init__()
            self.amount = amount
  app: *pay
  test: *pays
logging_through_an_unedited_helper:
  core: |
    from . import logs
    def vat(net):
        <<pass|logs.note("vat")>>
        return 20
  files:
    PKG/logs.py: |
      import logging, sys
      _LOGGERS = {}
      def get(name):
          if name not in _LOGGERS:
              _LOGGERS[name] = logging.getLogger(name)
          return _LOGGERS[name]
      def note(text):
          get("PKG").warning(text)
  app: *total
  test: |
    def test_it():
        assert app.total(100)
awkward_values:
  alone: true
  core: |
    def make():
        return [10 ** 5000 + <<1|2>>, "\udc80" * <<1|2>>, {float("nan"): <<1|2>>, None: 1, (): 2}, {10 ** 5000, <<1|2>>}]
  app: |
    def load():
        return core.make()
  test: |
    def test_it():
        assert app.load()
  unexpected: [load]
