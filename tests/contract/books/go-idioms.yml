needs: [go]
project:
  go.mod: |
    module example.com/shop

    go 1.23
layout:
  core: {file: PKG/core.go, head: "package PKG\n"}
  app: {file: PKG/app.go, head: "package PKG\n"}
  test: {file: tests/PKG_test.go, head: "package tests\nimport (\"testing\"; \"example.com/shop/PKG\")\n"}
cases:
  handler:
    why: A literal that outlives the call which made it is a member, and what it leaves in its captures is its outcome.
    core: &rate |
      func Rate() int { return <<2|3>> }
    app: |
      func Adder(total *int) func() { return func() { *total += Rate() } }
    test: |
      func TestPkg(t *testing.T) { PKG.Adder(new(int))() }
    unexpected: [func]
    shows: ["total: 2 -> 3"]
  comparator:
    why: A literal that runs inside the call which made it is part of that call.
    core: *rate
    app: |
      import "slices"
      func Keep(all []int) []int { return slices.DeleteFunc(slices.Clone(all), func(n int) bool { return n < Rate() }) }
    test: |
      func TestPkg(t *testing.T) { PKG.Keep([]int{1, 2, 3}) }
    unexpected: [keep]
  command:
    why: A literal in a package-level variable is named after its field.
    core: |
      var Root = struct{ Run func() int }{Run: func() int { return <<2|3>> }}
    app: |
      func Execute() int { return Root.Run() }
    test: |
      func TestPkg(t *testing.T) { PKG.Execute() }
    expected: [run]
    unexpected: [execute]
  iterator:
    core: *rate
    app: |
      type Prices []int
      func (p Prices) All(yield func(int, int) bool) {
          for position, price := range p {
              if !yield(position, price*Rate()) { return }
          }
      }
    test: |
      func TestPkg(t *testing.T) { for range (PKG.Prices{10, 20}).All {} }
    unexpected: [all]
    shows: ["20 -> 30"]
  sequenced:
    why: A literal that is returned is an iterator by its shape, whatever it calls its parameter.
    core: *rate
    app: |
      func Rates() func(func(int) bool) { return func(next func(int) bool) { next(Rate()) } }
    test: |
      func TestPkg(t *testing.T) { PKG.Rates()(func(int) bool { return true }) }
    unexpected: [func]
    shows: ["2 -> 3"]
  channel:
    core: *rate
    app: |
      func Notify(events chan<- int) { events <- Rate() }
    test: |
      func TestPkg(t *testing.T) {
          events := make(chan int, 2)
          if PKG.Notify(events); len(events) != 1 { t.Fail() }
      }
    unexpected: [notify]
    shows: ["2 -> 3"]
  streamed:
    why: What a goroutine sends to its creator's caller is its outcome.
    core: *rate
    app: |
      func Stream() <-chan any {
          out := make(chan any)
          go func() { defer close(out); out <- Rate() * 10 }()
          return out
      }
    test: |
      func TestPkg(t *testing.T) { for range PKG.Stream() {} }
    unexpected: [func]
    shows: ["20 -> 30"]
  selected:
    core: *rate
    app: |
      func Feed(out chan<- int, stop <-chan bool) {
          defer close(out)
          select {
          case <-stop:
          case out <- Rate() * 10:
          }
      }
    test: |
      func TestPkg(t *testing.T) {
          out := make(chan int)
          go PKG.Feed(out, make(chan bool))
          for range out {}
      }
    unexpected: [feed]
    shows: ["20 -> 30"]
  relayed:
    why: A member's own channel is its own affair.
    core: *rate
    app: |
      func Positive() bool { own := make(chan int, 1); own <- Rate(); return <-own > 0 }
    test: |
      func TestPkg(t *testing.T) { PKG.Positive() }
    expected: [rate]
  retyped:
    why: In an interface, the type is part of the value.
    core: |
      type (Node interface{}; Name string; Text string)
      func leaf() Node { return <<Name|Text>>("a") }
    app: |
      func Parse() Node { return leaf() }
    test: |
      func TestPkg(t *testing.T) { PKG.Parse() }
    unexpected: [parse]
    shows: ["Name(a) -> Text(a)"]
  aliased:
    why: Anywhere else, the name of a number's type is not.
    core: |
      <<|type Cents = int64>>
      func Double(n <<int64|Cents>>) <<int64|Cents>> { return n * 2 }
    test: |
      func TestPkg(t *testing.T) { PKG.Double(4) }
    expected: []
  commanded:
    why: The settings of a handle are read.
    core: |
      func flag() string { return "<<-v|-q>>" }
    app: |
      import "os/exec"
      func Command() *exec.Cmd { return exec.Command("true", flag()) }
    test: |
      func TestPkg(t *testing.T) { PKG.Command() }
    unexpected: [command]
    shows: ["'-v' -> '-q'"]
  panicked:
    why: A panic is the outcome of each call that it leaves, and of none that runs while it unwinds.
    core: |
      func check() { panic("too <<small|low>>") }
    app: |
      func tidy() int { return 1 }
      func order() { defer tidy(); check() }
      func Try() (failed bool) { defer func() { failed = recover() != nil }(); order(); return }
    test: |
      func TestPkg(t *testing.T) { if !PKG.Try() { t.Fail() } }
    expected: [check]
    unexpected: [order]
    consequences: []
    shows: ["raise: 'too small' -> 'too low'"]
  typednil:
    core: |
      type Fault struct{}
      func (*Fault) Error() string { return "" }
      func check() error { <<return nil|var fault *Fault; return fault>> }
    app: |
      func Order() error { return check() }
    test: |
      func TestPkg(t *testing.T) { PKG.Order() }
    unexpected: [order]
    shows: ["Fault(nil)"]
  reworded:
    why: It is the same error, whichever function made it.
    core: |
      import "<<errors|fmt>>"
      func check() error { return <<errors.New("no 5")|fmt.Errorf("no %d", 5)>> }
    app: |
      func Order() error { return check() }
    test: |
      func TestPkg(t *testing.T) { PKG.Order() }
    expected: []
  standard:
    core: *rate
    app: |
      import ("math/big"; "strings"; "sync"; "sync/atomic"; "time")
      type Ledger struct {
          sync.Mutex
          sum   *big.Int
          due   time.Time
          wait  time.Duration
          count atomic.Int64
          last  atomic.Pointer[int]
          index sync.Map
          notes strings.Builder
      }
      func (l *Ledger) Book() {
          rate := Rate()
          l.sum = new(big.Int).Lsh(big.NewInt(int64(rate)), 70)
          l.due, l.wait = time.Date(2020, 1, rate, 0, 0, 0, 0, time.UTC), time.Duration(rate)*time.Second
          l.count.Add(int64(rate))
          l.last.Store(&rate)
          l.index.Store("tea", rate)
          l.notes.WriteString(strings.Repeat("x", rate))
      }
    test: |
      func TestPkg(t *testing.T) { new(PKG.Ledger).Book() }
    unexpected: [book]
    shows: ["Int(2361183241434822606848)", "2020-01-03T", "Duration(3s)", "l.count: 2", "l.last: 2", "['tea']: 2", "xxx"]
  unsorted:
    why: What was stable now follows the order of a map.
    core: |
      import "slices"
      func keys(all map[string]int) (found []string) {
          for key := range all { found = append(found, key) }
          if <<true|false>> { slices.Sort(found) }
          return found
      }
    app: &listing |
      func List() []string { return keys(map[string]int{"a": 1, "b": 2, "c": 3}) }
    test: &lists |
      func TestPkg(t *testing.T) { PKG.List() }
    unexpected: [list]
  unordered:
    why: The order of a map was noise already.
    core: |
      func keys(all map[string]int) (found []string) {
          for key := range all { found = append(<<found, key|[]string{key}, found...>>) }
          return found
      }
    app: *listing
    test: *lists
    expected: []
  dice:
    why: Both sides draw the same numbers, so they hide nothing.
    core: |
      func Clamp(n int) int { return n - <<1|1*1>> }
    app: |
      import "math/rand"
      func Roll() int { return Clamp(rand.Int()) }
    test: |
      func TestPkg(t *testing.T) { PKG.Roll() }
    expected: []
  contended:
    why: Other goroutines write the map that is being read, for longer than they may run unpreempted.
    core: |
      import "sync"
      type Table struct { sync.Mutex; Counts map[string]int }
      func (t *Table) Size() int { t.Lock(); defer t.Unlock(); return min(len(t.Counts), <<0|0*1>>) }
    test: |
      import ("runtime"; "strconv"; "time")
      func TestPkg(t *testing.T) {
          table, end := &PKG.Table{Counts: map[string]int{}}, time.Now().Add(150*time.Millisecond)
          done := make(chan bool)
          go func() {
              defer close(done)
              for n := 0; n%1024 > 0 || time.Now().Before(end); n++ {
                  table.Lock()
                  if table.Counts[strconv.Itoa(n%40)]++; n%40 == 0 { clear(table.Counts) }
                  table.Unlock()
              }
          }()
          for time.Now().Before(end) { table.Size(); runtime.Gosched() }
          <-done
      }
    expected: []
  logged:
    core: |
      import ("log"; "log/slog")
      func Work() { log.Print("<<one|two>>"); slog.Info("<<one|two>>") }
    test: |
      func TestPkg(t *testing.T) { PKG.Work() }
    expected: []
  memoised:
    core: |
      <<|var known = map[int]int{}>>
      var seen = map[int]int{}
      func Square(n int) int {
          if found, ok := seen[<<n|-n>>]; ok { return found }
          seen[<<n|-n>>] = n * n
          return n * n
      }
    test: |
      func TestPkg(t *testing.T) { PKG.Square(3) }
    expected: []
  audited:
    why: A helper whose receiver is shared state has an effect.
    core: |
      func Pay() { trail.add("paid")<<|; trail.add("paid")>> }
    app: |
      type journal struct{ lines []string }
      var trail = &journal{}
      func (j *journal) add(line string) { j.lines = append(j.lines, line) }
    test: |
      func TestPkg(t *testing.T) { PKG.Pay() }
    unexpected: [add]
  enumerated:
    why: A constant that is added shifts the ones after it.
    core: |
      const (
          low = iota<<|
          middle>>
          high
      )
    app: |
      func Level() int { return high }
    test: |
      func TestPkg(t *testing.T) { PKG.Level() }
    unexpected: [level]
  tagged:
    group: stored
    why: Reflection shows a tag to code that never names the type.
    core: |
      type Item struct { Price int `json:"<<price|cost>>"` }
      var Sample any = Item{5}
    app: |
      import "encoding/json"
      func Encode(value any) string { text, _ := json.Marshal(value); return string(text) }
    test: |
      func TestPkg(t *testing.T) { PKG.Encode(PKG.Sample) }
    unexpected: [encode]
  globbed:
    group: stored
    core: |
      import "embed"
      //go:embed pages/*
      var pages embed.FS
    app: |
      func Page(name string) string { text, _ := pages.ReadFile("pages/" + name + ".md"); return string(text) }
    files:
      PKG/pages/README.md: <<red|blue>>
    test: |
      func TestPkg(t *testing.T) { PKG.Page("READ" + "ME") }
    unexpected: [page]
  templated:
    group: stored
    why: Source that is embedded is data, and gets no probes.
    core: |
      import _ "embed"
      //go:embed sample/main.go
      var sample string
    app: |
      func Size() int { return len(sample) }
    files:
      PKG/sample/main.go: |
        package main
        func main() { println(<<1|100>>) }
    test: |
      func TestPkg(t *testing.T) { PKG.Size() }
    unexpected: [size]
    shows: ["40 -> 42"]
  sampled:
    group: stored
    why: Test data that is embedded is the tests' input, though they never open it.
    app: |
      func Length(text string) int { return len(text) }
    files:
      tests/testdata/PKG.txt: <<red|blue>>
    test: |
      import _ "embed"
      //go:embed testdata/PKG.txt
      var sampledText string
      func TestPkg(t *testing.T) { PKG.Length(sampledText) }
    expected: []
  initialised:
    group: stored
    core: |
      var level int
      func init() { level = <<8|9>> }
    app: |
      func Level() int { return level }
    test: |
      func TestPkg(t *testing.T) { PKG.Level() }
    unexpected: [level]
  fixture:
    group: stored
    why: A variable of the tests carries the change from loading to a test.
    core: *rate
    app: &scale |
      func Scale(n int) int { return n * 100 }
    test: |
      var fixtureRate = PKG.Rate()
      func TestPkg(t *testing.T) { PKG.Scale(fixtureRate) }
    unexpected: [scale]
  inherited:
    why: A subtest uses what its parent was given.
    core: *rate
    app: *scale
    test: |
      func TestPkg(t *testing.T) {
          rate := PKG.Rate()
          t.Run("sub", func(t *testing.T) { PKG.Scale(rate) })
      }
    unexpected: [scale]
  tabled:
    why: An edited row pins its change.
    core: *rate
    app: &cost |
      func Cost(n int) int { return Rate() * n }
    test: |
      func TestPkg(t *testing.T) {
          for _, row := range []struct{ name string; n, want int }{{"ten", 10, <<20|30>>}} {
              t.Run(row.name, func(t *testing.T) { if got := PKG.Cost(row.n); got != row.want { t.Fail() } })
          }
      }
    expected: [cost, rate]
  twinned:
    why: A package and its external tests may each have a test of one name.
    core: *rate
    app: *cost
    test: |
      func TestPkg(t *testing.T) { t.Parallel(); t.Run("sub", func(t *testing.T) { _ = PKG.Cost }) }
    files:
      tests/PKG_outer_test.go: |
        package tests_test
        import ("testing"; "example.com/shop/PKG")
        func TestPkg(t *testing.T) { t.Parallel(); t.Run("sub", func(t *testing.T) { PKG.Cost(1) }) }
    unexpected: [cost]
    test_counts: {cost: 1}
  prepared:
    why: A subtest that reaches nothing edited prepares the next, so a warm cache must run it too.
    core: *rate
    app: *cost
    test: |
      func TestPkg(t *testing.T) {
          count := 0
          t.Run("fill", func(t *testing.T) { count = 5 })
          t.Run("use", func(t *testing.T) { PKG.Cost(count) })
      }
    unexpected: [cost]
    shows: ["10 -> 15"]
  extended:
    why: An added row pins nothing.
    core: *rate
    app: *cost
    test: |
      func TestPkg(t *testing.T) {
          for _, row := range []struct{ n, want int }{{n: 10, want: 1}<<|, {n: 20, want: 2}>>} {
              if got := PKG.Cost(row.n); got < row.want { t.Fail() }
          }
      }
    unexpected: [cost]
  helped:
    why: A helper in another file of the package supplies the test's input.
    core: |
      func Rate() int { return <<2|1 + 1>> }
    app: *cost
    files:
      tests/PKG_helpers_test.go: |
        package tests
        func helpedAmount() int { return <<5|6>> }
    test: |
      func TestPkg(t *testing.T) { PKG.Cost(helpedAmount()) }
    expected: []
  suited:
    why: A suite's method is a test of its own, whose assertion pins a change.
    core: *rate
    app: *cost
    test: |
      import "reflect"
      type Suite struct{}
      func (Suite) TestExact(t *testing.T) { if PKG.Cost(1) != <<2|3>> { t.Fail() } }
      func TestPkg(t *testing.T) {
          method := reflect.TypeOf(Suite{}).Method(0)
          t.Run(method.Name, func(t *testing.T) { method.Func.Interface().(func(Suite, *testing.T))(Suite{}, t) })
      }
    expected: [cost, rate]
  documented:
    why: An example's output is its assertion.
    core: *rate
    app: *cost
    test: |
      import "fmt"
      var _ testing.T
      func Example_documented() {
          fmt.Println(PKG.Cost(1))
          // Output: <<2|3>>
      }
    expected: [cost, rate]
  fuzzed:
    core: *rate
    app: *cost
    test: |
      func FuzzPkg(f *testing.F) {
          f.Add(1)
          f.Add(2)
          f.Fuzz(func(t *testing.T, n int) { PKG.Cost(n) })
      }
    unexpected: [cost]
    test_counts: {cost: 2}
  reexecuted:
    why: The test binary starts itself, and the child works for the test.
    core: *rate
    app: *cost
    test: |
      import ("os"; "os/exec")
      func TestPkg(t *testing.T) {
          if os.Getenv("CHILD") != "" { PKG.Cost(1); os.Exit(3) }
          child := exec.Command(os.Args[0], "-test.run=^TestPkg$")
          child.Env = []string{"CHILD=1"}
          if child.Run(); child.ProcessState.ExitCode() != 3 { t.Fail() }
      }
    unexpected: [cost]
    test_counts: {cost: 1}
  undisturbed:
    why: The test reaches the change only if it sees the machine and its own paths as it would untraced.
    core: *rate
    app: *cost
    test: |
      import ("os"; "path/filepath"; "runtime")
      func TestPkg(t *testing.T) {
          defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
          _, file, _, _ := runtime.Caller(0)
          counter, _, _, _ := runtime.Caller(1)
          runner, _ := runtime.FuncForPC(counter).FileLine(counter)
          if _, err := os.Stat(runner); err != nil { return }
          if folder, _ := os.Getwd(); filepath.Dir(file) == folder && runtime.GOMAXPROCS(0) == 5 { PKG.Cost(1) }
      }
    unexpected: [cost]
  unprobed:
    why: A member that can take no probe is listed, and its caller answers for it.
    core: |
      //go:nosplit
      func Rate() int { return <<2|3>> }
    app: *cost
    group: stored
    test: |
      func TestPkg(t *testing.T) { PKG.Cost(1) }
    unexpected: [cost]
    unobserved: [rate]
  rejected:
    why: The compiler rejects a probe whose name the member takes, and the run goes on without it.
    group: stored
    core: |
      func Rate() int { _realdiffFrame := <<2|3>>; return _realdiffFrame }
    app: *cost
    test: |
      func TestPkg(t *testing.T) { PKG.Cost(1) }
    unexpected: [cost]
    unobserved: [rate]
  thrown:
    group: broken
    why: A panic fails its own subtest, and the next still runs.
    core: &guarded |
      func Guard() { if <<false|true>> { panic("boom") } }
      func Rate() int { return <<2|3>> }
    app: *cost
    test: |
      func TestPkg(t *testing.T) {
          t.Run("first", func(t *testing.T) { PKG.Guard() })
          t.Run("second", func(t *testing.T) { PKG.Cost(1) })
      }
    unexpected: [cost]
    regressed: [first, thrown]
  detached:
    group: broken
    why: A panic on another goroutine ends the process. Its test is to blame, and not one that waits for its turn.
    core: *guarded
    app: *cost
    test: |
      func TestPkgFirst(t *testing.T) {
          t.Parallel()
          done := make(chan bool)
          go func() { PKG.Guard(); close(done) }()
          <-done
      }
      func TestPkgSecond(t *testing.T) { t.Parallel(); PKG.Cost(1) }
    unexpected: [cost]
    regressed: [first]
  leaked:
    group: broken
    why: TestMain fails a package whose tests all pass.
    core: |
      func Leaks() int { return <<0|1>> }
    test: &unused |
      func TestPkg(t *testing.T) { _ = PKG.Leaks }
    files:
      PKG/own_test.go: |
        package PKG
        import ("os"; "testing")
        func TestMain(m *testing.M) { os.Exit(m.Run() + Leaks()) }
        func TestNothing(t *testing.T) {}
    regressed: [main]
  stuck:
    group: thorough-stuck
    why: A subtest hangs, and the next is still compared.
    core: |
      import "time"
      func Wait() { time.Sleep(<<0|time.Hour>>) }
      func Rate() int { return <<2|3>> }
    app: *cost
    test: |
      func TestPkg(t *testing.T) {
          t.Run("first", func(t *testing.T) { PKG.Wait() })
          t.Run("second", func(t *testing.T) { PKG.Cost(1) })
      }
    unexpected: [cost]
    regressed: [first]
  served:
    group: thorough-world
    why: A handler runs on the server's goroutine, and works for the test that started the server.
    core: *rate
    app: |
      import ("fmt"; "net/http")
      func price() int { return Rate() * 10 }
      func Handle(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, price()) }
    test: |
      import ("net/http"; "net/http/httptest")
      func TestPkg(t *testing.T) {
          server := httptest.NewServer(http.HandlerFunc(PKG.Handle))
          defer server.Close()
          if _, err := server.Client().Get(server.URL); err != nil { t.Fatal(err) }
      }
    unexpected: [price]
    test_counts: {price: 1}
  timed:
    group: thorough-world
    core: *rate
    app: |
      import ("net/http"; "time")
      func Server() *http.Server { return &http.Server{ReadTimeout: time.Duration(Rate()) * time.Second} }
    test: |
      func TestPkg(t *testing.T) { PKG.Server() }
    unexpected: [server]
    shows: ["Duration(2s) -> Duration(3s)"]
  inserted:
    group: thorough-world
    why: A statement that changes data is an effect, whatever comment leads it.
    core: |
      import "database/sql"
      func Pay(db *sql.DB) { store(db, <<5|6>>) }
    app: |
      import "database/sql"
      func store(db *sql.DB, amount int) { db.Exec("-- name: Pay :exec\nINSERT INTO paid VALUES (?)", amount) }
    test: |
      import ("context"; "database/sql"; "database/sql/driver")
      type database struct { driver.Conn; driver.Connector }
      func (d database) Connect(context.Context) (driver.Conn, error) { return d, nil }
      func (database) Exec(string, []driver.Value) (driver.Result, error) { return driver.ResultNoRows, nil }
      func TestPkg(t *testing.T) { PKG.Pay(sql.OpenDB(database{})) }
    unexpected: [store]
  built:
    group: thorough-world
    why: A program that a test builds works for that test.
    core: *rate
    app: *cost
    files:
      PKG/cmd/main.go: |
        package main
        import "example.com/shop/PKG"
        func main() { PKG.Cost(1) }
    test: |
      import "os/exec"
      var _ = PKG.Cost
      func TestPkg(t *testing.T) {
          if output, err := exec.Command("go", "run", "../PKG/cmd").CombinedOutput(); err != nil { t.Fatal(string(output)) }
      }
    unexpected: [cost]
    test_counts: {cost: 1}
