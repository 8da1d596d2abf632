needs: [go]
project:
  go.mod: "module example.com/shop\n\ngo 1.22\n"
  motto.txt: cheap
  money.go: |
    package shop

    import _ "embed"

    //go:embed motto.txt
    var motto string

    const Fee = 3
    const Shown = 5

    var table = square(3)

    func square(n int) int { return n * n }
    func Add(a, b int) int { return a + b }
    func WithFee(cents int) int { return cents + Fee }
    func Lookup() int { return table }
    func Motto() string { return motto }
  money_test.go: |
    package shop

    import "testing"

    func expect(t *testing.T, holds bool) {
    	if !holds {
    		t.Fail()
    	}
    }

    func TestAdd(t *testing.T) { expect(t, Add(1, 2) == 3) }
    func TestFee(t *testing.T) { expect(t, WithFee(1) == 4) }
    func TestShown(t *testing.T) { expect(t, Shown == 5) }
    func TestLookup(t *testing.T) { expect(t, Lookup() == 9) }
    func TestMotto(t *testing.T) { expect(t, Motto() == "cheap") }
cases:
  a function: {edit: [money.go, a + b, a - b], selects: add, fails: add}
  a constant that a test reads: {edit: [money.go, Shown = 5, Shown = 6], selects: shown}
  a function that runs on loading: {edit: [money.go, n * n, n + n], selects: lookup, thorough: true}
  an embedded file: {edit: [motto.txt, cheap, dear], selects: motto, thorough: true}
  a renamed test: {edit: [money_test.go, TestAdd, TestSum], selects: sum, thorough: true}
  a test's helper: {edit: [money_test.go, t.Fail(), t.FailNow()], selects: add fee shown lookup motto, thorough: true}
  a change that does not compile: {edit: [money.go, const Fee, const Charge], selects: all, thorough: true}
