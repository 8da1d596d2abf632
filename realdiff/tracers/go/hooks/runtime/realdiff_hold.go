// Lets the tracer read what other goroutines write.
//
// The program runs on one processor, and a goroutine that holds is never preempted, so nothing changes beneath it.
// Another may have been preempted halfway through writing a map. Reading that map is a fatal error, which becomes an
// ordinary panic for the holder.

package runtime

// A time slice that runs out inside the tracer starts anew, or tracing would shuffle goroutines. After so many the
// goroutine yields after all.
const realdiffMostPardons = 50

var (
	realdiffPardons    int
	realdiffHolder     guintptr
	realdiffProcessors int
	// A variable, as fatal is called where the compiler forbids what a panic needs.
	realdiffPanic func(message string)
)

// RealdiffUseOneProcessor keeps up the appearance of the others: GOMAXPROCS goes on answering as before.
func RealdiffUseOneProcessor() {
	realdiffPanic = func(message string) { panic(plainError(message)) }
	realdiffProcessors = GOMAXPROCS(1)
}

func realdiffSetProcessors(count int) int {
	before := realdiffProcessors
	if count > 0 {
		realdiffProcessors = count
	}
	return before
}

// RealdiffHold is also the tracer's one lock. It is only ever contended where the holder had to block.
func RealdiffHold() {
	var self guintptr
	self.set(getg())
	for !realdiffHolder.cas(0, self) {
		Gosched()
	}
	realdiffHideFromRaces()
}

func RealdiffRelease() {
	realdiffShowToRaces()
	gp := getg()
	realdiffHolder.cas(realdiffHolder, 0)
	switch {
	case !gp.preempt:
	case realdiffProcessors != 0 && realdiffPardons < realdiffMostPardons:
		// Whoever else asks a goroutine to stop asks again.
		realdiffPardons++
		gp.m.p.ptr().sysmontick.schedwhen = nanotime()
		gp.preempt, gp.stackguard0 = false, gp.stack.lo+stackGuard
	default:
		realdiffPardons, gp.stackguard0 = 0, stackPreempt
	}
}

//go:nosplit
func realdiffHolds(gp *g) bool {
	return realdiffProcessors != 0 && gp != nil && realdiffHolder.ptr() == gp
}
