// Tells the tracer of each test. languages/go/standard_library.py adds this file, and the calls into it.

package testing

import (
	"fmt"
	"realdiff/tracer"
	"runtime/debug"
	"slices"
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
	offer := func(name string, function any) {
		if _, isMatch, _ := matcher.fullName(nil, name); isMatch {
			names, functions = append(names, name), append(functions, function)
		}
	}
	for _, each := range m.tests {
		offer(each.Name, each.F)
	}
	for _, each := range m.fuzzTargets {
		offer(each.Name, each.Fn)
	}
	for _, each := range m.examples {
		offer(each.Name, each.F)
	}
	chosen := map[string]bool{}
	for position, isChosen := range tracer.Collect(names, functions) {
		chosen[names[position]] = isChosen
	}
	m.tests = realdiffKeep(m.tests, func(each InternalTest) bool { return chosen[each.Name] })
	m.fuzzTargets = realdiffKeep(m.fuzzTargets, func(each InternalFuzzTarget) bool { return chosen[each.Name] })
	m.examples = realdiffKeep(m.examples, func(each InternalExample) bool { return chosen[each.Name] })
}

func realdiffKeep[T any](all []T, isChosen func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(each T) bool { return !isChosen(each) })
}

func realdiffSkips(parent *common, name string) bool {
	return tracer.IsRunner() && tracer.Skips(parent.name, name)
}

// realdiffIsTraced is false for the root of all tests, and for the twin that package synctest gives a test.
func realdiffIsTraced(c *common) bool {
	return tracer.IsRunner() && c.parent != nil && c.parent.name != c.name
}

func realdiffBegin(c *common) {
	if realdiffIsTraced(c) {
		tracer.Begin(c.name)
	}
}

func realdiffContinue(c *common) {
	if realdiffIsTraced(c) {
		tracer.Continue(c.name)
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
	tracer.End(c.name, result, message)
}

// Examples run one at a time.
var realdiffPrinted string

// realdiffExample gives the function that runExample must defer.
func realdiffExample(example InternalExample, hasPassed *bool) func() {
	if !tracer.IsRunner() {
		return func() {}
	}
	tracer.Begin(example.Name)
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
