// Tells the tracer of each test. languages/go/standard_library.py adds this file, and the calls into it.

package testing

import (
	"fmt"
	"realdiff/tracer"
	"runtime/debug"
)

// realdiffCollect has each chosen test run once, in its own order, and to its end.
func realdiffCollect(m *M) {
	if !tracer.IsRunner() {
		return
	}
	*count, *shuffle, *failFast, *timeout, *cpuListStr = 1, "off", false, 0, ""
	*matchBenchmarks, *matchFuzz = "", ""
	// A test keeps its output, which is the message of its failure, only while nobody watches.
	chatty = chattyFlag{}

	matcher := newMatcher(m.deps.MatchString, *match, "-test.run", *skip)
	var names []string
	var functions []any
	isOffered := func(name string, function any) bool {
		_, isMatch, _ := matcher.fullName(nil, name)
		if isMatch {
			names, functions = append(names, name), append(functions, function)
		}
		return isMatch
	}
	m.tests = realdiffKeep(m.tests, func(each InternalTest) bool { return isOffered(each.Name, each.F) })
	m.fuzzTargets = realdiffKeep(m.fuzzTargets, func(each InternalFuzzTarget) bool { return isOffered(each.Name, each.Fn) })
	m.examples = realdiffKeep(m.examples, func(each InternalExample) bool { return isOffered(each.Name, each.F) })

	chosen := tracer.Collect(names, functions)
	next := func() (isChosen bool) {
		isChosen, chosen = chosen[0], chosen[1:]
		return isChosen
	}
	m.tests = realdiffKeep(m.tests, func(InternalTest) bool { return next() })
	m.fuzzTargets = realdiffKeep(m.fuzzTargets, func(InternalFuzzTarget) bool { return next() })
	m.examples = realdiffKeep(m.examples, func(InternalExample) bool { return next() })
}

func realdiffKeep[T any](all []T, isKept func(T) bool) (kept []T) {
	for _, each := range all {
		if isKept(each) {
			kept = append(kept, each)
		}
	}
	return kept
}

func realdiffSkips(parent *common, name string) bool {
	return tracer.IsRunner() && tracer.Skips(parent, name)
}

// realdiffIsTraced is false for the root of all tests, and for the twin that package synctest gives a test.
func realdiffIsTraced(c *common) bool {
	return tracer.IsRunner() && c.parent != nil && c.parent.name != c.name
}

func realdiffBegin(c *common) {
	if realdiffIsTraced(c) {
		tracer.Begin(c, c.name)
	}
}

func realdiffContinue(c *common) {
	if realdiffIsTraced(c) {
		tracer.Continue(c)
	}
}

// realdiffRescue must be deferred. A panic fails its own test, and not the ones after it.
func realdiffRescue(c *common) {
	if !tracer.IsRunner() || c.parent == nil {
		return
	}
	if value := recover(); value != nil {
		message := fmt.Sprintf("panic: %v\n%s", value, debug.Stack())
		c.Fail()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.output, c.finished = append(c.output, message...), true
	}
}

func realdiffEnd(c *common) {
	if !realdiffIsTraced(c) {
		return
	}
	result, message := "passed", ""
	if c.Failed() {
		c.mu.RLock()
		result, message = "failed", string(c.output)
		c.mu.RUnlock()
	} else if c.Skipped() {
		result = "skipped"
	}
	tracer.End(c, result, message)
}

// Examples run one at a time.
var realdiffPrinted string

// realdiffExample gives the function that runExample must defer.
func realdiffExample(example InternalExample, hasPassed *bool) func() {
	if !tracer.IsRunner() {
		return func() {}
	}
	tracer.Begin(example.Name, example.Name)
	return func() {
		if value := recover(); value != nil {
			tracer.End(example.Name, "failed", fmt.Sprintf("panic: %v", value))
		} else if *hasPassed {
			tracer.End(example.Name, "passed", "")
		} else {
			tracer.End(example.Name, "failed", fmt.Sprintf("printed %q, not %q", realdiffPrinted, example.Output))
		}
	}
}
