//go:build race

package runtime

import "unsafe"

var realdiffArenaStart, realdiffDataStart uintptr

// The detector ignores addresses outside its two ranges. With those empty it sees neither the tracer's reads nor any
// order that the tracer's lock imposes, and so reports the same races as without a tracer.
func realdiffHideFromRaces() {
	if realdiffProcessors == 0 {
		raceacquire(unsafe.Pointer(&realdiffHolder))
		return
	}
	realdiffArenaStart, racearenastart = racearenastart, ^uintptr(0)
	realdiffDataStart, racedatastart = racedatastart, ^uintptr(0)
}

func realdiffShowToRaces() {
	if realdiffProcessors == 0 {
		racerelease(unsafe.Pointer(&realdiffHolder))
		return
	}
	racearenastart, racedatastart = realdiffArenaStart, realdiffDataStart
}
