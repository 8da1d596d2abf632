package tracer

import (
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

// A Frame is one running call, or the base of a goroutine, whose parent is the frame that started it.
//
// A probe uses it like this, and passes a pointer to a value whose declared type may be an interface:
//
//	frame := Enter(slot, 7)
//	if frame.Asks() { frame.In("a b", a, b) }
//	defer func() { if frame.Leave() { frame.Out("a b", 1, result, a, b) } }()
type Frame struct {
	// isShared comes first, for the runtime sets it. A goroutine descends from the frame, so it is never reused.
	isShared bool
	// hasOutlets comes second, for the runtime reads it.
	hasOutlets bool
	isDone     bool
	folding    folding
	panics     int32
	// site is nil in a base.
	site      *site
	call      *call
	test      *test
	goroutine uint64
	// spare serves the next callee, so that a dormant call allocates nothing.
	parent, spare *Frame
}

var untraced Frame

//go:norace
func currentFrame() *Frame { return (*Frame)(runtime.RealdiffFrame()) }

// startBase makes the goroutine work for a test.
//
//go:norace
func startBase(owner *test, origin *Frame) *Frame {
	base := &Frame{test: owner, goroutine: runtime.RealdiffGoroutine(), parent: origin}
	runtime.RealdiffSetFrame(unsafe.Pointer(base))
	return base
}

// Enter is all that a dormant call pays for, with Leave.
//
//go:norace
func Enter(slot, place int32) *Frame {
	if sites == nil {
		return &untraced
	}
	caller := currentFrame()
	if caller == nil || caller.goroutine != runtime.RealdiffGoroutine() {
		caller = startBase(testOf(caller), caller)
	}
	f := caller.spare
	if f == nil {
		f = &Frame{parent: caller, goroutine: caller.goroutine}
		caller.spare = f
	}
	number := firstSites[slot] + place
	s, owner := sites[number], testOf(caller)
	f.site, f.call, f.test, f.folding, f.panics = s, nil, owner, undecided, runtime.RealdiffPanics()
	f.hasOutlets = false
	runtime.RealdiffSetFrame(unsafe.Pointer(f))
	if s == nil || s.Role != "" || owner.isAttentive || (s.Writes != nil && owner.openSeeds > 0) ||
		(owner.reached != nil && !owner.reached[number]) {
		f.start(number)
	}
	return f
}

// Asks says whether In must follow. The hold lasts from one to the other, and so covers the probe's own reads.
//
//go:norace
func (f *Frame) Asks() bool {
	if f.call == nil || !f.call.wantsInputs() {
		return false
	}
	runtime.RealdiffHold()
	return true
}

// In takes the receiver, the arguments and what a literal captured. Their names are separated by spaces.
//
//go:norace
func (f *Frame) In(names string, inputs ...any) {
	defer release()
	f.call.enter(split(names), inputs)
}

// Leave says whether Out must follow.
//
//go:norace
func (f *Frame) Leave() bool {
	if f.parent == nil {
		return false
	}
	runtime.RealdiffSetFrame(unsafe.Pointer(f.parent))
	if f.isShared {
		f.isDone, f.parent.isShared, f.parent.spare = true, true, nil
	}
	if f.call == nil {
		return false
	}
	runtime.RealdiffHold()
	return true
}

// Out takes so many results, and then the inputs again. A panic is looked at, and never recovered.
//
//go:norace
func (f *Frame) Out(names string, results int, values ...any) {
	ending, result := returned, together(values[:results])
	if runtime.RealdiffPanics() > f.panics {
		thrown, isGoexit := runtime.RealdiffPanic()
		if ending, result = raised, &thrown; isGoexit {
			ending = unfinished
		}
	}
	defer release()
	f.finish(ending, result, split(names), values[results:])
}

// Yield takes what an iterator is about to hand to its consumer.
//
//go:norace
func (f *Frame) Yield(values ...any) {
	if f.call != nil {
		runtime.RealdiffHold()
		defer release()
		f.call.addYield(together(values))
	}
}

// sent hears from the runtime. To send on a channel that the caller supplied, or was handed, is to yield.
//
//go:norace
func sent(sample any, element unsafe.Pointer) {
	f := currentFrame()
	// The runtime has two frames on the way. The sender may be a library beneath this call.
	_, file, line, _ := runtime.Caller(3)
	isOwn := path.Base(file) == path.Base(f.site.File) && slices.Contains(f.site.Outlets, line)
	if isOwn && f.goroutine == runtime.RealdiffGoroutine() {
		f.Yield(reflect.NewAt(reflect.TypeOf(sample), element).Interface())
	}
}

// Continues passes on the consumer's answer. How far an iterator runs is the consumer's choice, and no outcome.
//
//go:norace
func (f *Frame) Continues(more bool) bool {
	if f.call != nil && !more {
		f.call.isAbandoned = true
	}
	return more
}

// release must be deferred. A fault of the tracer's own is a gap in the evidence, and never reaches the subject.
//
//go:norace
func release() {
	if fault := recover(); fault != nil {
		testOf(currentFrame()).gap("unread", describe(fault))
	}
	runtime.RealdiffRelease()
}

func together(values []any) any {
	switch len(values) {
	case 0:
		return nil
	case 1:
		return values[0]
	}
	return tuple(values)
}

var splitNames = map[string][]string{}

func split(names string) []string {
	found, isKnown := splitNames[names]
	if !isKnown {
		found = strings.Fields(names)
		splitNames[names] = found
	}
	return found
}
