// What the tracer needs of the runtime. languages/go/standard_library.py adds this file, and the calls into it.

package runtime

import "unsafe"

// RealdiffFrame returns the goroutine's innermost traced frame, or else the one that started the goroutine.
func RealdiffFrame() unsafe.Pointer { return getg().realdiffFrame }

func RealdiffSetFrame(frame unsafe.Pointer) { getg().realdiffFrame = frame }

func RealdiffGoroutine() uint64 { return getg().goid }

// realdiffInherit sets the frame's first field, which keeps the frame from being reused.
func realdiffInherit(child, parent *g) {
	child.realdiffFrame = parent.realdiffFrame
	if child.realdiffFrame != nil {
		*(*bool)(child.realdiffFrame) = true
	}
}

// realdiffSent copies what is sent on a channel, if the frame's second field asks for it.
func realdiffSent(c *hchan, element unsafe.Pointer) {
	if frame := getg().realdiffFrame; frame != nil && (*[2]bool)(frame)[1] && c != nil && c.elemsize > 0 {
		var sample any
		efaceOf(&sample)._type = c.elemtype
		copied := newobject(c.elemtype)
		typedmemmove(c.elemtype, copied, element)
		RealdiffHooks.Send(sample, copied)
	}
}

// RealdiffPanics counts the panics, and calls of Goexit, that are unwinding this goroutine.
func RealdiffPanics() (count int32) {
	for each := getg()._panic; each != nil; each = each.link {
		count++
	}
	return count
}

// RealdiffPanic looks at the latest of them without recovering it.
func RealdiffPanic() (value any, isGoexit bool) {
	latest := getg()._panic
	return latest.arg, latest.goexit
}

// RealdiffBuffered passes the address of each element that waits in a channel. It needs RealdiffHold.
func RealdiffBuffered(channel unsafe.Pointer, visit func(unsafe.Pointer)) {
	c := (*hchan)(channel)
	for offset := uint(0); offset < c.qcount; offset++ {
		visit(chanbuf(c, (c.recvx+offset)%c.dataqsiz))
	}
}

// RealdiffIsStatic says whether a function value lies in the binary, as one that captures nothing does.
func RealdiffIsStatic(function unsafe.Pointer) bool { return spanOf(uintptr(function)) == nil }

// RealdiffWrite writes without giving up the processor.
func RealdiffWrite(descriptor int, data []byte) int {
	return int(write(uintptr(descriptor), unsafe.Pointer(&data[0]), int32(min(len(data), 1<<30))))
}

// RealdiffHooks are set once by the tracer, before any of the subject's code runs.
var RealdiffHooks struct {
	Note        func(action, subject string, details ...any)
	Environment func(program string, variables []string) []string
	Send        func(sample any, element unsafe.Pointer)
	Random      func() uint64
	Path        func(string) string
	Exit        func(status int)
	Crash       func(value any)
	// MapOrder, unless it is zero, is each map's hash seed and the place where its iteration starts.
	MapOrder uint64
}

// RealdiffNote tells the tracer that the program acts on the world.
func RealdiffNote(action, subject string, details ...any) {
	if RealdiffHooks.Note != nil {
		RealdiffHooks.Note(action, subject, details...)
	}
}

// RealdiffNoteData copies the data, so that the caller's buffer can stay on its stack.
func RealdiffNoteData(action, subject string, data []byte) {
	if RealdiffHooks.Note != nil && getg().realdiffFrame != nil {
		RealdiffHooks.Note(action, subject, string(data))
	}
}

// realdiffMapOrder replaces a random number that a map has drawn.
func realdiffMapOrder(drawn uint64) uint64 {
	if RealdiffHooks.MapOrder != 0 {
		return RealdiffHooks.MapOrder
	}
	return drawn
}

func realdiffPath(file *string) {
	if RealdiffHooks.Path != nil {
		*file = RealdiffHooks.Path(*file)
	}
}
