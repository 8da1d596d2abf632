package tracer

import "slices"

// Whether a function literal is a part of the call that made it.
type folding uint8

const (
	undecided folding = iota
	folded
	standsAlone
)

// caller is the next probed frame outwards, through `go` statements, as far as the frame's test reaches.
func (f *Frame) caller() *Frame {
	above := f.parent
	for above != nil && above.site == nil {
		above = above.parent
	}
	if above == nil || above.test != f.test {
		return nil
	}
	return above
}

// isMember is false for what is never reported. A literal is a member only once the call that made it has returned.
func (f *Frame) isMember() bool {
	if f.site.IsLiteral && f.folding == undecided {
		f.folding = standsAlone
		for above := f.caller(); above != nil && f.folding != folded; above = above.caller() {
			if above.site.Member == f.site.Member && !above.isDone {
				f.folding = folded
			}
		}
	}
	return !f.site.Excluded && f.folding != folded
}

// link finds the call's traced parent, and the untraced members on the way.
func (f *Frame) link(c *call) {
	above := f.caller()
	c.isDirect = above == nil
	for ; above != nil && above.call == nil; above = above.caller() {
		if f.test.isRecording && above.isMember() {
			c.via = append(c.via, above.site.Name)
		}
	}
	if above != nil {
		c.parent = above.call
	}
	slices.Reverse(c.via)
}

// servedSeed is the seed that calls this unedited member, itself or through more of the edited files.
func (f *Frame) servedSeed() *call {
	if !f.test.isRecording || f.test.openSeeds == 0 || f.site.InEditedFile {
		return nil
	}
	for above := f.caller(); above != nil; above = above.caller() {
		if above.call != nil && above.call.isSeed {
			return above.call
		}
		if !above.site.InEditedFile && above.isMember() {
			break
		}
	}
	return nil
}

// isBeneathEditedSeed says whether an edited member is running that answers for this call.
func (f *Frame) isBeneathEditedSeed() bool {
	for above := f.caller(); above != nil; above = above.caller() {
		if above.call != nil && above.call.isSeed && above.site.InEditedFile && !above.isDone {
			return true
		}
	}
	return false
}

// nearestCall is the frame's own, or that of the nearest traced caller.
func (f *Frame) nearestCall() *call {
	for ; f != nil; f = f.caller() {
		if f.call != nil {
			return f.call
		}
	}
	return nil
}
