package tracer

import "bytes"

// The first read of a member in a test may be huge. The next ones share a pool, so that hot members stay affordable.
const (
	firstRead    = 2_000_000
	smallestRead = 64
	// No caller will read what a test's own call left behind.
	directFactor = 40
)

type purpose int

const (
	forInputs purpose = iota
	forOutcome
	forReachedOutcome
	forYields
	forGlobals
	forEffects
	purposes
)

// usage is what one member has spent in one test.
type usage struct {
	allowances    [purposes]allowance
	statefulCalls int
}

type allowance struct{ left, next int }

var values reader

func (c *call) allowance(use purpose) *allowance {
	found := &c.test.usageOf(c.site).allowances[use]
	if found.next == 0 {
		*found = allowance{left: plan.Pool, next: firstRead}
		switch {
		case c.isDirect && c.isSeed:
			found.left *= directFactor
		case !(c.isSeed || c.isDirect || c.isDigested || c.site.Differing):
			// It can only be a consequence.
			found.next = plan.Pool
		}
	}
	return found
}

func (a *allowance) spend(cost int) {
	if cost > smallestRead {
		a.left -= cost
		a.next = max(smallestRead, a.left)
	}
}

func (c *call) read(use purpose, names []string, roots []any) value {
	allowance := c.allowance(use)
	found := values.read(names, roots, allowance.next)
	allowance.spend(found.cost)
	return found
}

// kept outlasts the next read.
func (v value) kept() *value {
	v.json = bytes.Clone(v.json)
	return &v
}
