// Package tracer runs inside Go's test binaries, and keeps the contract in docs/trace-contract.md.
//
// It is compiled as a package of the standard library, so no go.mod needs to know of it. All its state is guarded by
// runtime.RealdiffHold.
package tracer

import (
	"bytes"
	"encoding/json"
	"os"
	"runtime"
)

const (
	planVariable = "REALDIFF_GO_PLAN"
	// testVariable tells a child process which test it works for.
	testVariable = "REALDIFF_GO_TEST"
)

// The first line of the file that languages/go/planning.py writes. Each further line is a site.
var plan struct {
	Mode, Root, Trees, Output   string
	Goroot, ModuleCache, Vendor string
	// Modules has the folder of each in the checkout.
	Modules map[string]string
	// Files of the product, each with its slot and the number of its first site.
	Slots                          [][2]int32
	Seed                           uint64
	Pool                           int
	Reach, Wide, Exhaustive, State bool
	Files, TestData, WideFiles     set
	Fields                         map[string][]string
	ChangedModules, TestFiles      []string
	SuiteMethods                   map[string]string
	BuildSeconds                   float64
	Selection                      selection
}

// A site is a member, or a function literal inside one.
type site struct {
	Name, File, Role                                     string
	Line                                                 int
	Causes                                               []string
	InEditedFile, Excluded, Watched, Differing, Stateful bool
	IsLiteral                                            bool
	// Member is the number of the member that it is, or lies in.
	Member int32
	// Writes names the package-level variables that it may change.
	Writes []string
	// Outlets are the lines on which it sends on a channel that it was given.
	Outlets []int

	isDeclared bool
}

var (
	// Each is decoded when it first runs: a binary uses few of a large product's sites.
	sites        []*site
	encodedSites [][]byte
	// A probe knows its place in its file alone, so that an edit elsewhere leaves its package in the build cache.
	firstSites [1 << 20]int32
)

// A set is nil where the plan has null.
type set map[string]bool

func (s *set) UnmarshalJSON(data []byte) error {
	var names []string
	err := json.Unmarshal(data, &names)
	if names != nil {
		*s = make(set, len(names))
	}
	for _, name := range names {
		(*s)[name] = true
	}
	return err
}

func init() {
	content, err := os.ReadFile(os.Getenv(planVariable))
	if err != nil {
		// No plan, or a stray child that outlived its run.
		return
	}
	lines := bytes.Split(content, []byte("\n"))
	mustDecode(lines[0], &plan)
	if plan.Mode != "plain" {
		encodedSites, sites = lines[1:], make([]*site, len(lines)-1)
		for _, each := range plan.Slots {
			firstSites[each[0]] = each[1]
		}
		runtime.RealdiffUseOneProcessor()
	}
	startProcess(os.Getenv(testVariable))
	if plan.Mode != "plain" {
		runtime.RealdiffHooks.Note, runtime.RealdiffHooks.Send = note, sent
		tameChance()
	}
}

func loadSite(number int32) *site {
	if sites[number] == nil {
		loaded := &site{}
		mustDecode(encodedSites[number], loaded)
		sites[number] = loaded
	}
	return sites[number]
}

func mustDecode(data []byte, into any) {
	if err := json.Unmarshal(data, into); err != nil {
		giveUp(err)
	}
}
