package tracer

import (
	"fmt"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
)

var (
	isRunner, isChild bool
	// loading has whatever runs outside the tests. In a child it stands for the test that started the process.
	loading *test
	// packageFolder is relative to the checkout. The go command starts each binary in that of its package.
	packageFolder string
	ownPlan       = os.Getenv(planVariable)
)

func startProcess(servedTest string) {
	isRunner, isChild = servedTest == "", servedTest != ""
	loading = &test{id: loadingID, slot: loadingID, goroutine: runtime.RealdiffGoroutine()}
	packageFolder, _ = inCheckout(".")
	openTrace()
	if isRunner {
		newLine("runner").end()
	} else {
		loading.id = servedTest
		loading.file, _, _ = strings.Cut(servedTest, "::")
	}
	loading.begin()
	startBase(loading, nil)
	hooks := &runtime.RealdiffHooks
	hooks.Environment, hooks.Exit, hooks.Crash = childEnvironment, exiting, crashing
	if os.Getenv(trimmedVariable) == "" {
		hooks.Path = untrimmed
	}
}

// childEnvironment lets a child that has probes work for the test that starts it.
//
//go:norace
func childEnvironment(program string, variables []string) []string {
	planned := planVariable + "=" + ownPlan
	mayHaveProbes := program == os.Args[0] || strings.HasPrefix(program, plan.Trees)
	if !mayHaveProbes && !slices.Contains(variables, planned) {
		return variables
	}
	others := slices.DeleteFunc(slices.Clone(variables), func(variable string) bool {
		return variable == planned || strings.HasPrefix(variable, testVariable+"=")
	})
	return append(others, planned, testVariable+"="+testOf(currentFrame()).id)
}

//go:norace
func exiting(status int) {
	endProcess(status, fmt.Sprintf("the process exited with status %d", status))
}

//go:norace
func crashing(value any) { endProcess(2, "panic: "+describe(value)) }

func describe(value any) string { return fmt.Sprint(value) }

// endProcess blames an early end on the test whose goroutine caused it. Tests that did not end are run again.
//
//go:norace
func endProcess(status int, reason string) {
	runtime.RealdiffHold()
	culprit := testOf(currentFrame())
	switch {
	case culprit != loading:
		culprit.end("crashed", reason)
	case isChild:
		loading.writeEvidence()
	case hasLoaded:
		endPackage(status, reason)
	default:
		loading.end("passed", "")
		if status != 0 {
			reportUnloadable(reason)
		}
	}
	// A child of TestMain may have served any test.
	if isRunner || loading.id != loadingID {
		newLine("done").end()
	}
	flush()
	isOver = true
	runtime.RealdiffRelease()
}

func reportUnloadable(reason string) {
	for _, file := range plan.TestFiles {
		if path.Dir(file) == packageFolder {
			newLine("unloadable").string("test", file).string("file", file).string("message", normalised(reason)).end()
		}
	}
}
