needs: [go]
project:
  go.mod: |
    module example.com/shop

    go 1.22
# The tests share one package, as each costs a link.
layout:
  core: {file: PKG/core.go, head: "package PKG\n"}
  app: {file: PKG/app.go, head: "package PKG\n"}
  test: {file: tests/PKG_test.go, head: "package tests\nimport (\"testing\"; \"example.com/shop/PKG\")\n"}
cases:
  returned:
    core: &rate |
      func rate() int { return <<2|3>> }
    app: |
      func Cost() int { return rate() * 100 }
      func Bill() int { return Cost() + 1 }
    test: |
      func TestPkgPositive(t *testing.T) { if PKG.Bill() <= 0 { t.Fail() } }
      func TestPkgBounded(t *testing.T) { if PKG.Bill() >= 1000 { t.Fail() } }
  absorbed:
    core: *rate
    app: |
      func Cost() bool { return rate() > 0 }
    test: &costs |
      func TestPkg(t *testing.T) { PKG.Cost() }
  refactored:
    core: |
      func rate() int { return <<twice(2)|half() + half()>> }
      <<|func half() int { return twice(1) }>>
    app: &cost |
      func Cost() int { return rate() * 100 }
    files:
      PKG/tools.go: |
        package PKG
        func twice(n int) int { return n * 2 }
    test: *costs
  commented:
    core: |
      <<func rate() int { return 2 }|// rate is for each item.
      func rate() int {
          return 2 /* so far */
      }>>
    app: *cost
    test: *costs
  mutated:
    core: |
      type Cart struct{ weight int }
      func (c *Cart) Put(grams int) { c.weight <<+=|=>> grams }
    app: |
      func Fill(cart *Cart) {
          cart.Put(250)
          cart.Put(400)
      }
    test: |
      func TestPkg(t *testing.T) { PKG.Fill(&PKG.Cart{}) }
  failure:
    core: |
      import "errors"
      func check(n int) error { return errors.New("too <<small|low>>") }
    app: |
      import "fmt"
      func Order(n int) error { return fmt.Errorf("order: %w", check(n)) }
    test: |
      func TestPkg(t *testing.T) { if PKG.Order(0) == nil { t.Fail() } }
  collections:
    core: |
      func stock() map[string]int {
          return map[string]int{"a": 1, "b": 1, "c": 1, "d": 1, "e": 1, "f": 1, "g": 1, "h": 1, "i": 1, "tea": <<5|7>>}
      }
    app: |
      func Shelf() []map[string]int { return []map[string]int{stock()} }
    test: |
      func TestPkg(t *testing.T) { PKG.Shelf() }
  cyclic:
    core: |
      func size() int { return <<1|2>> }
    app: |
      type Link struct { size int; next *Link }
      func Ring() *Link {
          link := &Link{size: size()}
          link.next = link
          return link
      }
    test: |
      func TestPkg(t *testing.T) { PKG.Ring() }
  noisy:
    core: |
      func fee() int { return <<311|422>> }
    app: &receipt |
      import ("hash/maphash"; "time")
      type Slip struct { id uint64; at time.Time; due int }
      func Receipt() Slip { return Slip{maphash.String(maphash.MakeSeed(), "id"), time.Now(), 1000 + fee()} }
    test: &receipts |
      func TestPkg(t *testing.T) { PKG.Receipt() }
  random:
    core: |
      func fee() int { return <<311|300 + 11>> }
    app: *receipt
    test: *receipts
  secret:
    core: |
      func lookup() string { return "violet-" + "<<marmot-71|walrus-38>>" }
    app: |
      func Headers() map[string]string { return map[string]string{"api_token": lookup()} }
    test: |
      func TestPkg(t *testing.T) { PKG.Headers() }
  concurrent:
    core: *rate
    app: &cost_of |
      func Cost(item any) int { return rate() * 100 }
    test: |
      func TestPkg(t *testing.T) {
          costs := make(chan int)
          for n := range 3 { go func() { costs <- PKG.Cost(n) }() }
          for range 3 { <-costs }
      }
  polite:
    core: *rate
    app: *cost_of
    test: |
      type touchy struct{ reads *int }
      func (v touchy) String() string { *v.reads++; return "" }
      func (v touchy) Error() string { *v.reads++; return "" }
      func (v touchy) MarshalJSON() ([]byte, error) { *v.reads++; return nil, nil }
      func TestPkg(t *testing.T) {
          reads := 0
          if PKG.Cost(touchy{&reads}); reads != 0 { t.Fail() }
      }
  printed:
    core: |
      import "fmt"
      func Greet() { fmt.Println("<<hello|goodbye>>") }
    test: |
      func TestPkg(t *testing.T) { PKG.Greet() }
  saved:
    core: |
      func Archive(path string) { save(path, "<<full|part>>") }
    app: |
      import "os"
      func save(path, text string) { os.WriteFile(path, []byte(text), 0o600) }
    test: |
      func TestPkg(t *testing.T) { PKG.Archive(t.TempDir() + "/a.txt") }
  widened:
    core: |
      type Item struct { price int<<|; stock int>> }
      func Make() Item { return Item{5<<|, 1>>} }
    app: |
      func Wrap() Item { return Make() }
    test: |
      func TestPkg(t *testing.T) { PKG.Wrap() }
  moved:
    core: |
      <<func rate() int { return 2 }|>>
    files:
      <<|PKG/rates.go>>: |
        package PKG
        func rate() int { return 2 }
    app: *cost
    test: *costs
  pinned:
    core: *rate
    app: *cost
    test: |
      func TestPkg(t *testing.T) { if PKG.Cost() != <<200|300>> { t.Fail() } }
  reparameterised:
    core: |
      func rate() int { return <<2|1 + 1>> }
    app: |
      func Cost(n int) int { return rate() * n }
    test: |
      func TestPkg(t *testing.T) { if PKG.Cost(<<5|6>>) <= 0 { t.Fail() } }
  unreached:
    core: |
      func rate() int { return 2 }
      func Spare() int { return <<1|2>> }
    app: *cost
    test: *costs
  constant:
    core: const most = <<50|75>>
    app: |
      func Limit() int { return most }
    test: &limits |
      func TestPkg(t *testing.T) { PKG.Limit() }
  derived:
    core: const unit = <<50|75>>
    app: |
      var double = unit * 2
      func Limit() int { return double }
    test: *limits
  remembered:
    core: |
      var settings = map[string]int{}
      func Configure() { settings["level"] = <<8|9>> }
    app: |
      func Level() int { return settings["level"] }
    test: |
      func TestPkg(t *testing.T) {
          PKG.Configure()
          PKG.Level()
      }
  data:
    app: |
      import "os"
      func colour(name string) string {
          content, _ := os.ReadFile("../PKG/" + name + ".txt")
          return string(content)
      }
      func Paint() string { return colour("colour") }
    files:
      PKG/colour.txt: <<red|blue>>
    test: |
      func TestPkg(t *testing.T) { PKG.Paint() }
  broken:
    core: *rate
    app: *cost
    test: |
      func TestPkgExact(t *testing.T) { if PKG.Cost() != 200 { t.Fail() } }
      func TestPkgLoose(t *testing.T) { PKG.Cost() }
  crashed:
    core: |
      import "os"
      func Guard() { if <<false|true>> { os.Exit(9) } }
      func rate() int { return <<2|3>> }
    app: *cost
    test: |
      func TestPkgFirst(t *testing.T) { PKG.Guard() }
      func TestPkgSecond(t *testing.T) { PKG.Cost() }
  deleted:
    core: |
      func rate() int { return 2 }
    app: *cost
    test: |
      func TestPkgStays(t *testing.T) { PKG.Cost() }
      <<func TestPkgGone(t *testing.T) { PKG.Cost() }|>>
