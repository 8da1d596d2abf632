package tracer

import "slices"

// A summary is what a survey keeps of one test.
type summary struct {
	sites                  map[*site]*tally
	causes                 []string
	isExposed, hasTestData bool
}

type tally struct {
	digest, calls                 uint64
	partial                       int
	isDigested, isAbove, isUnseen bool
}

func newSummary() *summary { return &summary{sites: map[*site]*tally{}} }

func (s *summary) note(member *site) *tally {
	found := s.sites[member]
	if found == nil {
		found = &tally{}
		s.sites[member] = found
	}
	return found
}

func (s *summary) add(member *site, digest uint64, partial int, isOrdered bool) {
	found := s.note(member)
	found.calls++
	// A sum does not depend on the order of goroutines; the factor makes it depend on that of the test's own.
	if isOrdered {
		digest *= 2*found.calls + 1
	}
	found.digest, found.partial, found.isDigested = found.digest+digest, found.partial|partial, true
}

// forSubtest passes on what an edited member handed to the test, which its subtests may use in their turn.
func (s *summary) forSubtest() *summary {
	inherited := newSummary()
	inherited.isExposed, inherited.hasTestData = s.isExposed, s.hasTestData
	for member, found := range s.sites {
		if s.isExposed && member.Role != "" {
			inherited.sites[member] = &tally{digest: found.digest, isDigested: found.isDigested}
		}
	}
	return inherited
}

// summarise writes the test's summary, and starts another.
func (t *test) summarise() {
	s := t.summary
	if len(s.sites) == 0 && s.causes == nil && !s.hasTestData {
		return
	}
	t.summary = newSummary()
	members := map[string][3]uint64{}
	var stack, unseen []string
	for member, found := range s.sites {
		declare(member)
		if found.isDigested {
			// The literals of one member share a name.
			sum := members[member.Name]
			members[member.Name] = [3]uint64{
				(sum[0] + found.digest) & digestMask, sum[1] + found.calls, sum[2] | uint64(found.partial),
			}
		}
		if found.isAbove {
			stack = append(stack, member.Name)
		}
		if found.isUnseen {
			unseen = append(unseen, member.Name)
		}
	}
	slices.Sort(stack)
	t.line("summary").encoded("members", members).strings("stack", stack).strings("unseen", unseen).
		strings("causes", s.causes).flag("exposed", s.isExposed).flag("testData", s.hasTestData).end()
}
