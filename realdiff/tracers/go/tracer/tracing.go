package tracer

import (
	"runtime"
	"slices"
)

// Readers of shared state are recorded to find the lowest member that a stored value changes.
const statefulCalls = 50

// hasAwoken is true once a seed has run in this process.
var hasAwoken bool

// start decides whether a call is traced.
//
//go:norace
func (f *Frame) start(number int32) {
	runtime.RealdiffHold()
	defer release()
	f.site = loadSite(number)
	f.test.noteReach(number)
	switch {
	case f.site.Role == "":
		if f.test.isAttentive && f.isMember() {
			f.startOther()
		}
	case f.site.Excluded:
		reach(f.caller(), f.goroutine, f.site.Causes, true)
	case !f.isMember():
		// The call that made this literal is a seed too, and answers for it.
	case f.site.Role == "one-sided" && f.isBeneathEditedSeed():
		f.test.summary.add(f.site, 0, 0, false)
		f.test.summary.causes = union(f.test.summary.causes, f.site.Causes)
	default:
		f.startSeed()
	}
	if f.site.Writes != nil {
		f.nearestCall().touch(f.site.Writes)
	}
}

func (f *Frame) startSeed() {
	reach(f.caller(), f.goroutine, f.site.Causes, false)
	c := f.attach()
	c.isSeed, c.isReached, c.causes, c.served = true, true, slices.Clip(f.site.Causes), f.servedSeed()
	c.effects = &effects{}
	f.test.openSeeds++
}

// startOther is for a member that is no seed, while recording or tracing widely.
func (f *Frame) startOther() {
	owner, isDirect := f.test, f.caller() == nil
	isDigested := plan.Exhaustive || (isDirect && owner.isWide)
	isKept := isDigested || (owner.isRecording && f.isRecorded(isDirect))
	served := f.servedSeed()
	if !isKept && served == nil {
		return
	}
	c := f.open()
	c.isDigested, c.isKept, c.isValued, c.served = isDigested, isKept, isKept, served
	if served != nil {
		c.effects = &effects{}
	}
}

func (f *Frame) isRecorded(isDirect bool) bool {
	if f.test.isBrief || f.site.Differing {
		return f.site.Differing
	}
	if isDirect || f.site.Watched {
		return true
	}
	if !f.site.Stateful || !hasAwoken {
		return false
	}
	usage := f.test.usageOf(f.site)
	usage.statefulCalls++
	return usage.statefulCalls <= statefulCalls
}

func (f *Frame) open() *call {
	f.call = f.test.openCall(f.site)
	f.call.goroutine, f.call.isOrdered = f.goroutine, f.goroutine == f.test.goroutine
	// An edit may move a send to another member, and change nothing.
	f.hasOutlets = f.site.Outlets != nil && !f.site.InEditedFile
	f.link(f.call)
	return f.call
}

// attach digests the outcome of a call that may be running already.
func (f *Frame) attach() *call {
	if f.call == nil {
		f.open()
	}
	f.call.isDigested, f.call.isValued, f.call.isKept = true, true, true
	return f.call
}

// reach follows the result of something edited into the lowest caller outside the edited files.
// With wantsNearest, the first caller is digested wherever it is.
func reach(first *Frame, goroutine uint64, causes []string, wantsNearest bool) {
	hasAwoken = true
	summary := testOf(currentFrame()).summary
	summary.causes = union(summary.causes, causes)
	isSearching := true
	for f := first; f != nil; f = f.caller() {
		if !f.isMember() {
			continue
		}
		summary.note(f.site).isAbove = true
		if isSearching && (wantsNearest || !f.site.InEditedFile) {
			isSearching, wantsNearest = wantsNearest && f.site.InEditedFile, false
			if f.goroutine == goroutine {
				f.attach()
			} else {
				// It started the goroutine, and whether it has returned by now is chance.
				summary.note(f.site).isUnseen = true
			}
		}
		if c := f.call; c != nil {
			before := len(c.causes)
			c.causes = union(c.causes, causes)
			isKnown := c.isReached && len(c.causes) == before
			c.isReached = true
			if isKnown && (c.isSeed || !isSearching) {
				return
			}
		}
	}
	summary.isExposed = summary.isExposed || isSearching
}

func (f *Frame) finish(ending string, result any, names []string, arguments []any) {
	c := f.call
	if c.isAbandoned {
		ending = unfinished
	}
	c.leave(ending, result, names, arguments)
	if c.partial&truncated != 0 && c.isReached && !plan.Exhaustive && !c.test.hasEnded {
		f.attachOutermost()
	}
	if isChild && (c.isDigested || c.isKept) {
		// A child may be killed at any moment.
		c.test.summarise()
		flush()
	}
	if !f.isShared {
		f.call = nil
	}
}

// attachOutermost reads, when the test's own call returns, what a hot member's reads left out.
func (f *Frame) attachOutermost() {
	parent := f.call.parent
	if parent != nil && parent.isCovered {
		return
	}
	var outermost *Frame
	for above := f.caller(); above != nil && above.goroutine == f.goroutine; above = above.caller() {
		if above.isMember() {
			outermost = above
		}
	}
	if outermost != nil {
		outermost.attach().isReached = true
	}
	if parent != nil {
		parent.isCovered = true
	}
}

func union(known, more []string) []string {
	for _, each := range more {
		if !slices.Contains(known, each) {
			known = append(known, each)
		}
	}
	return known
}
