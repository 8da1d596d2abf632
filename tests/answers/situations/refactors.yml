# Edits that change no behavior, and must stay quiet.
extracted_helper:
  core: |
    <<|def _net(n): return n - 1>>
    def gross(n):
        return <<(n - 1)|_net(n)>> * 2
  app: &caller |
    def call():
        return core.gross(5)
  test: &eight |
    def test_it():
        assert app.call() == 8
  expected: []
  surface: [added _net]
renamed_parameter:
  core: |
    def gross(<<n|amount>>):
        return <<n|amount>> + 3
  app: *caller
  test: *eight
  expected: []
added_optional_parameter:
  core: |
    def gross(n<<|, extra=0>>):
        return n + 3<<| + extra>>
  app: *caller
  test: *eight
  expected: []
annotations_and_docstring:
  core: |
    <<|from typing import Final>>
    def gross(n<<|: int>>)<<| -> int>>:
        <<|"""Adds the fee.""">>
        return n + 3
  app: *caller
  test: *eight
  expected: []
recursion_becomes_a_loop:
  core: |
    def gross(n):
        return <<3 if n == 0 else gross(n - 1) + 1|sum([3, *[1] * n])>>
  app: *caller
  test: *eight
  expected: []
added_cache:
  core: |
    import functools
    <<|@functools.lru_cache>>
    def gross(n):
        return n + 3
  app: |
    def call():
        return max(core.gross(5), core.gross(5))
  test: *eight
  expected: []
named_constant:
  core: |
    <<|HANDLING = 3>>
    def gross(n):
        return n + <<3|HANDLING>>
  app: *caller
  test: *eight
  expected: []
  surface: [added HANDLING]
pure_helper_called_differently:
  core: |
    from .sums import add
    def gross(n):
        return <<add(n, 3)|add(add(2, 1), n)>>
  files:
    PKG/sums.py: |
      def add(a, b):
          return a + b
  app: *caller
  test: *eight
  expected: []
helper_fills_a_local:
  core: |
    from .sums import put
    def gross(n):
        parts = []
        <<put(parts, n); put(parts, 3)|put(parts, 3); put(parts, n); put(parts, 0)>>
        return sum(parts)
  files:
    PKG/sums.py: |
      def put(parts, n):
          parts.append(n)
  app: *caller
  test: *eight
  expected: []
moved_to_a_new_module:
  core: |
    <<def surcharge(n): return n + 3|from .fees import surcharge>>
  files:
    <<|PKG/fees.py>>: |
      def surcharge(n): return n + 3
  app: |
    def call():
        return core.surcharge(5)
  test: *eight
  expected: []
  surface: [moved surcharge]
renamed_private_field:
  core: |
    class Tally:
        def __init__(self):
            self.<<_n|_count>> = 0
        def add(self, n):
            self.<<_n|_count>> += n
            return self.<<_n|_count>>
  app: &tally |
    def make():
        return core.Tally()
    def call():
        return make().add(8)
  test: *eight
  expected: []
class_becomes_a_dataclass:
  core: |
    import dataclasses
    <<|@dataclasses.dataclass>>
    class Tally:
        <<def __init__(self): self.start = 0|start: int = 0>>
        def add(self, n):
            return self.start + n
  app: *tally
  test: *eight
  expected: []
gains_slots:
  core: |
    class Tally:
        <<|__slots__ = ("high", "low")>>
        def __init__(self):
            <<self.low = 0; self.high = 9|self.high = 9; self.low = 0>>
        def add(self, n):
            return self.low + n
  app: *tally
  test: *eight
  expected: []
added_field:
  core: |
    class Tally:
        def __init__(self):
            self.base = 0
            <<|self.history = []>>
        def add(self, n):
            <<|self.history.append(n)>>
            return n
  app: *tally
  test: *eight
  expected: []
  surface: [added Tally.history]
renamed_inner_function:
  core: |
    def adder(n):
        def <<inner|add_to>>(m):
            return n + m
        return <<inner|add_to>>
  app: |
    def make():
        return core.adder(3)
    def call():
        return make()(5)
  test: *eight
  expected: []
renamed_private_class:
  core: |
    class <<_Box|_Crate>>:
        def __init__(self, content):
            self.content = content
    def wrap(n):
        return <<_Box|_Crate>>(n)
  app: |
    def make():
        return core.wrap(8)
    def call():
        return make().content
  test: *eight
  expected: []
set_built_in_another_order:
  core: |
    def tags():
        return <<{0, 8, 16, "a"}|set(["a", 16, 8, 0])>>
  app: |
    def call():
        return len(core.tags()) * 2
  test: *eight
  expected: []
shared_tuple_becomes_two:
  core: |
    def corners(n):
        <<point = (n, n); return [point, point]|return [(n, n), (n, n)]>>
  app: |
    def make():
        return core.corners(8)
    def call():
        return make()[0][0]
  test: *eight
  expected: []
line_numbers_move:
  core: |
    <<|# A comment.
    >>
    def fail():
        <<raise ValueError("no")|error = ValueError("no"); raise error>>
  app: |
    def call():
        try:
            core.fail()
        except ValueError as error:
            return error
  test: |
    def test_it():
        assert app.call()
  expected: []
edit_that_no_test_runs:
  core: |
    def gross(n):
        return n + 3
    def refund(n):
        return <<n|-n>>
  app: *caller
  test: *eight
  expected: []
  unobserved: [refund]
