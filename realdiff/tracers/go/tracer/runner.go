package tracer

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Positions order the tests of all binaries: by package, then by function, then by subtest.
const functionsPerPackage, subtestsPerFunction = 1 << 16, 1 << 20

var (
	hasLoaded, hasFailure bool
	// collected has the tests that are yet to begin, by name.
	collected = map[string][]*test{}
	// running is in the order in which tests began or continued.
	running []*test
	// round counts the runs of this package's tests: a command or a TestMain may repeat them in another setting.
	round int
)

// IsRunner is false in a process that a test started, where package testing must behave as it always does.
//
//go:norace
func IsRunner() bool { return isRunner }

// Collect takes the test functions in their order, and says which are to run.
//
//go:norace
func Collect(names []string, functions []any) []bool {
	runtime.RealdiffHold()
	defer release()
	round = claimRound()
	tests := make([]*test, len(names))
	for position, name := range names {
		tests[position] = newTestFunction(name, fileOf(functions[position]), position)
	}
	chosen := plan.Selection.choose(tests)
	ids := []string{}
	for position, t := range tests {
		if chosen[position] {
			collected[t.name], ids = append(collected[t.name], t), append(ids, t.id)
		}
	}
	newLine("collected").encoded("tests", ids).end()
	if !hasLoaded {
		hasLoaded = true
		if plan.Mode == "survey" {
			describeState("initial")
		}
		loading.end("passed", "")
	}
	return chosen
}

func claimRound() int {
	for number := 1; ; number++ {
		switch err := syscall.Mkdir(fmt.Sprintf("%s/%s-%d", plan.Output, keyOf(packageFolder), number), 0o700); err {
		case nil:
			return number
		case syscall.EEXIST:
		default:
			giveUp(err)
		}
	}
}

func newTestFunction(name, file string, position int) *test {
	first := slices.IndexFunc(plan.TestFiles, func(each string) bool { return path.Dir(each) == packageFolder })
	t := &test{name: name, file: file, slot: fmt.Sprintf("%s::%s[#%d]", file, name, round)}
	t.top, t.position = t, (uint64(first+1)*functionsPerPackage+uint64(position))*subtestsPerFunction
	identify(t)
	return t
}

func identify(t *test) {
	if plan.Selection.identify(t); round > 1 && t.id != t.slot {
		t.id += fmt.Sprintf("[run %d]", round)
	}
}

func fileOf(function any) string {
	found := runtime.FuncForPC(reflect.ValueOf(function).Pointer())
	file, _ := found.FileLine(found.Entry())
	return path.Join(packageFolder, path.Base(file))
}

func runningTest(handle any) *test {
	for position := len(running) - 1; position >= 0; position-- {
		if running[position].handle == handle {
			return running[position]
		}
	}
	return nil
}

// Skips says whether an earlier process has been through a subtest. No other is left out, as the next may build on it.
//
//go:norace
func Skips(parent any, name string) bool {
	runtime.RealdiffHold()
	defer release()
	above := runningTest(parent)
	if above == nil {
		return false
	}
	// It is counted whether or not it runs, so that the others keep their slots.
	t := newSubtest(above, name)
	if plan.Selection.Finished.hasKeyOf(t.id) {
		return true
	}
	collected[name] = append(collected[name], t)
	return false
}

func newSubtest(parent *test, name string) *test {
	parent.subtests++
	slot := strings.TrimSuffix(parent.slot, "]") + "." + strconv.Itoa(parent.subtests) + "]"
	t := &test{name: name, file: parent.file, slot: slot, parent: parent, top: parent.top}
	t.position = parent.position + uint64(parent.subtests)
	identify(t)
	return t
}

// Begin must be called on the test's own goroutine.
//
//go:norace
func Begin(handle any, name string) {
	runtime.RealdiffHold()
	defer release()
	if waiting := collected[name]; len(waiting) > 0 {
		t := waiting[0]
		if collected[name] = waiting[1:]; len(waiting) == 1 {
			delete(collected, name)
		}
		t.handle, t.goroutine, running = handle, runtime.RealdiffGoroutine(), append(running, t)
		t.begin()
		startBase(t, nil)
	}
}

// Continue is for a parallel test whose turn has come.
//
//go:norace
func Continue(handle any) {
	runtime.RealdiffHold()
	defer release()
	if t := runningTest(handle); t != nil {
		running = append(without(t), t)
		t.announce()
	}
}

// End comes after the test's subtests and clean-ups.
//
//go:norace
func End(handle any, result, message string) {
	runtime.RealdiffHold()
	defer release()
	t := runningTest(handle)
	if t == nil {
		return
	}
	t.end(result, message)
	t.hasEnded, hasFailure = true, hasFailure || result == "failed"
	if running, latest = without(t), loading; len(running) > 0 {
		latest = running[len(running)-1]
	}
}

func without(t *test) []*test {
	return slices.DeleteFunc(running, func(each *test) bool { return each == t })
}

// packageTestID stands for a package that fails although its tests pass, as when TestMain checks for leaks.
func packageTestID() string { return packageFolder + "/::TestMain" }

func endPackage(status int, reason string) {
	loading.writeEvidence()
	describeState("final")
	if status != 0 && !hasFailure {
		t := &test{id: packageTestID(), slot: packageTestID()}
		t.begin()
		t.end("failed", reason+" after all its tests had passed")
	}
}
