package tracer

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	loadingID   = "(loading)"
	mostMessage = 2000
)

// A test is a test function, a subtest, an example, or the loading of the binary.
type test struct {
	id, slot, file string
	// name is as package testing has it. top is the test function that it belongs to.
	name string
	// handle is what package testing knows it by. A package and its external tests may use one name twice.
	handle      any
	parent, top *test
	position    uint64
	subtests    int
	began       time.Time
	goroutine   uint64
	chance      uint64

	// isAttentive: a call that is no seed may have to be traced.
	isRecording, isBrief, isWide, isAttentive, hasEnded bool

	summary   *summary
	usages    map[*site]*usage
	open      []*call
	openSeeds int
	gaps      set
	// reached and opened are nil unless the plan asks for them.
	reached []bool
	opened  set
}

var (
	// latest is the test that began or continued last, and has not ended.
	latest     *test
	lastCallID uint64
)

// testOf gives the test that a frame works for. A goroutine that outlives its own serves whichever is running.
//
//go:norace
func testOf(f *Frame) *test {
	if f == nil || f.test.hasEnded || (f.test == loading && !isChild) {
		return latest
	}
	return f.test
}

func (t *test) begin() {
	chosen := plan.Selection
	t.began, t.chance = time.Now(), digestOf([]byte(t.slot))+plan.Seed
	t.isRecording = plan.Mode == "record" && (chosen.Record == nil || chosen.Record[t.id])
	t.isBrief, t.isWide = chosen.Brief[t.id], plan.Wide || plan.Exhaustive || plan.WideFiles[t.file]
	t.isAttentive = t.isRecording || t.isWide
	t.summary, t.usages, t.gaps = newSummary(), map[*site]*usage{}, set{}
	if plan.Reach {
		t.reached, t.opened = make([]bool, len(sites)), set{}
	}
	if t.parent != nil {
		t.summary = t.parent.summary.forSubtest()
		t.addReachOf(t.parent)
	}
	t.announce()
}

// announce is flushed at once: a test that begins and never ends has hung or crashed.
func (t *test) announce() {
	latest, speaker = t, t
	newLine("begin").string("test", t.id).end()
	flush()
}

func (t *test) end(result, message string) {
	t.writeEvidence()
	if t.parent != nil {
		t.parent.addReachOf(t)
	}
	seconds := time.Since(t.began).Seconds()
	if t == loading {
		// A script that has to compile first must not be taken for hung.
		seconds += plan.BuildSeconds
	}
	message = normalised(strings.TrimSpace(message))
	line := t.line("end").string("test", t.id).string("slot", t.slot).number("position", t.position).
		string("result", result).string("message", message[:min(len(message), mostMessage)]).encoded("seconds", seconds)
	if t.top != nil {
		line.string("file", t.file).string("source", t.source()).strings("uses", []string{t.top.name})
	}
	line.end()
	flush()
}

// source names the function that holds the test. That of a suite's subtest is the method which it is named after.
func (t *test) source() string {
	for _, part := range strings.Split(t.name, "/")[1:] {
		if method := plan.SuiteMethods[packageFolder+"::"+part]; method != "" {
			return method
		}
	}
	return t.file + "::" + t.top.name
}

// writeEvidence also writes off the calls that are still running.
func (t *test) writeEvidence() {
	running := slices.Clone(t.open)
	slices.SortFunc(running, func(a, b *call) int { return cmp.Compare(b.id, a.id) })
	for _, c := range running {
		c.leave(unfinished, nil, nil, nil)
	}
	t.summarise()
	t.writeReach()
}

func (t *test) usageOf(member *site) *usage {
	found := t.usages[member]
	if found == nil {
		found = &usage{}
		t.usages[member] = found
	}
	return found
}

func (t *test) openCall(member *site) *call {
	lastCallID++
	c := &call{id: lastCallID, site: member, test: t, place: len(t.open)}
	t.open = append(t.open, c)
	return c
}

func (t *test) closeCall(c *call) {
	last := t.open[len(t.open)-1]
	t.open[c.place], last.place = last, c.place
	t.open, c.isFinished = t.open[:len(t.open)-1], true
	if c.isSeed {
		t.openSeeds--
	}
}

func (t *test) gap(kind, detail string) {
	if !t.gaps[kind+detail] {
		t.gaps[kind+detail] = true
		t.line("gap").string("kind", kind).string("detail", detail).end()
	}
}
