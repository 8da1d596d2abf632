# What every language must answer. Each book in books/ has the sources; README.md has the form.
returned:
  why: "`rate` returns 3, not 2. `cost` multiplies it by 100, `bill` adds 1, and two tests call `bill`."
  expected: [rate]
  unexpected: [cost]
  consequences: [bill]
  test_counts: {cost: 2}
  cause: rate
  shows: ["200 -> 300"]
absorbed:
  why: "`rate` returns 3, not 2. `cost` only asks whether it is positive."
  expected: [rate]
refactored:
  why: "`rate` computes the same through a new helper, and calls the unedited `twice` with other arguments."
  expected: []
commented:
  why: Only comments and layout differ.
  expected: []
  unobserved: []
mutated:
  why: "The method `put` leaves a weight of 400, not 650, in the cart that `fill` was given. Neither returns anything."
  expected: [put]
  unexpected: [fill]
  shows: ["650 -> 400"]
failure:
  why: "`check` fails with 'too low', not 'too small', and `order` passes that on. The test accepts any failure."
  expected: [check]
  unexpected: [order]
  shows: [too small, too low]
collections:
  why: "`stock` gives 'tea' a count of 7, not 5, in a hash map of ten. `shelf` returns that inside a list."
  unexpected: [shelf]
  shows: ["5 -> 7"]
cyclic:
  why: "`size` is 2, not 1. `ring` returns it in a structure that refers to itself."
  unexpected: [ring]
  shows: ["1 -> 2"]
noisy:
  why: "`fee` is 422, not 311. `receipt` returns it plus 1000, beside a random number and the time."
  unexpected: [receipt]
  shows: ["1311 -> 1422"]
random:
  why: "`fee` is rewritten and returns the same. `receipt` returns it beside a random number and the time."
  expected: []
secret:
  why: "`lookup` joins 'violet-' to 'walrus-38', not 'marmot-71'. `headers` returns it under a name for an API token."
  unexpected: [headers]
  hides: [violet-marmot-71, violet-walrus-38]
concurrent:
  why: "`rate` returns 3, not 2. The test runs `cost` three times at once, on other threads or tasks."
  unexpected: [cost]
  test_counts: {cost: 1}
polite:
  why: "`rate` changes, and `cost` is given a value that counts each run of its own accessors or formatters: none."
  unexpected: [cost]
printed:
  why: "`greet` prints 'goodbye', not 'hello', and returns nothing."
  expected: [greet]
  shows: [goodbye]
saved:
  why: "`archive` has the unedited `save` write 'part', not 'full', to a temporary file. Neither returns anything."
  unexpected: [save]
widened:
  why: "The type that `make` returns gains a field. `wrap` returns it."
  expected: []
moved:
  why: "`rate` moves to a new file, and is the same."
  expected: []
  unobserved: []
pinned:
  why: "`rate` returns 3, not 2, and the test's assertion on `cost` is edited from 200 to 300."
  expected: [cost, rate]
reparameterised:
  why: "`rate` is rewritten and returns the same. The test passes another argument to `cost`."
  expected: []
unreached:
  why: "No test runs the edited `spare`."
  expected: []
  unobserved: [spare]
constant:
  group: stored
  why: "A constant is 75, not 50. The unedited `limit` returns it."
  unexpected: [limit]
  shows: ["50 -> 75"]
derived:
  group: stored
  why: "A constant is 75, not 50. An unedited file doubles it into another, which `limit` returns."
  unexpected: [limit]
  shows: ["100 -> 150"]
remembered:
  group: stored
  why: "`configure` stores 9, not 8, in a global. The test then calls the unedited `level`, which returns it."
  expected: [configure]
  unexpected: [level]
  shows: ["8 -> 9"]
data:
  group: stored
  why: "A text file holds 'blue', not 'red'. `colour` reads it, and `paint` returns that."
  unexpected: [colour]
  consequences: [paint]
broken:
  group: broken
  why: "`rate` returns 3, not 2. The test `exact` fails, and another test does not."
  unexpected: [cost]
  regressed: [exact]
  test_counts: {cost: 2}
crashed:
  group: broken
  why: "`guard` now ends the process, in the test `first`. A later test in its file still sees `cost` change."
  unexpected: [cost]
  regressed: [first]
deleted:
  group: broken
  why: "The test `gone` is deleted, and another stays."
  lost: [gone]
