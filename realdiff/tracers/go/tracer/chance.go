package tracer

import "runtime"

// tameChance makes chance alike on both sides, and different in each repeat.
// It then shows as noise between the repeats, and never as a difference between the sides.
func tameChance() {
	// A small map iterates from this offset into the order of insertion. The survey's is not 0, so that code which
	// leaks a map's order differs from code which sorts.
	offset := (plan.Seed + 1) % 3
	runtime.RealdiffHooks.MapOrder = (plan.Seed+1)<<32 | offset
	if !isChild {
		runtime.RealdiffHooks.Random = nextRandom
	}
}

// nextRandom feeds the shared generators of math/rand, with one sequence for each test.
//
//go:norace
func nextRandom() uint64 {
	owner := testOf(currentFrame())
	owner.chance += golden
	return scramble(owner.chance)
}
