package tracer

import (
	"math"
	"reflect"
	"runtime/debug"
	"strconv"
	"unsafe"
)

// Why a value is partial: it holds something unreadable, or more than the budget allows.
const (
	unreadable = 1 << iota
	truncated
)

// One unit of a budget is about one field.
const (
	atomsPerUnit      = 16
	charactersPerUnit = 256
	spareUnits        = 24
)

const (
	mostIndirections = 32
	// Emptying a table costs as much as its size, at every later read.
	largestKeptTable = 64
)

// A value is a table of nodes, in the contract's JSON.
type value struct {
	// json is overwritten by the reader's next read.
	json []byte
	// digest leaves out the names of the roots.
	digest  uint64
	cost    int
	partial int
}

// A reader spells values nearest first, within a budget. It calls none of their methods.
type reader struct {
	out     []byte
	queue   []node
	seen    map[identity]int
	left    int
	partial int
	// nesting counts the readers that wait for this one to put a map's keys in order.
	nesting int
	inner   *reader
}

// A node has its number, and waits to be written.
type node struct {
	reflect.Value
	shape *shape
	// taken is how many of a collection's items the budget allows.
	taken int
}

type identity struct {
	address unsafe.Pointer
	shape   *shape
	length  int
}

// read spells the roots as the fields of one record.
func (r *reader) read(names []string, roots []any, budget int) (result value) {
	// A value may refer to memory that is no longer mapped.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			standIns := make([]any, len(roots))
			for position := range standIns {
				standIns[position] = opaque{}
			}
			result = r.spell(names, standIns, len(roots)+1)
		}
	}()
	return r.spell(names, roots, budget)
}

func (r *reader) spell(names []string, roots []any, budget int) value {
	r.start(budget)
	r.out = appendStrings(append(r.out, `[["record","",`...), names)
	content := len(r.out)
	r.out = append(r.out, ",["...)
	for position, root := range roots {
		r.separate(position)
		r.item(reflect.ValueOf(root), false)
	}
	r.out = append(r.out, "]]"...)
	r.finish()
	r.out = normalise(append(r.out, ']'), content)
	return value{r.out, digestOf(r.out[content:]), budget - r.left, r.partial}
}

func (r *reader) start(budget int) {
	r.forget()
	r.out, r.left, r.partial = r.out[:0], budget, 0
}

// forget keeps nothing of the subject's alive.
func (r *reader) forget() {
	clear(r.queue)
	r.queue = r.queue[:0]
	if r.seen == nil || len(r.seen) > largestKeptTable {
		r.seen = map[identity]int{}
	}
	clear(r.seen)
}

// finish writes the nodes that wait.
func (r *reader) finish() {
	for position := 0; position < len(r.queue); position++ {
		next := r.queue[position]
		r.out = append(r.out, ',')
		next.shape.write(r, next)
	}
	r.forget()
}

func (r *reader) separate(position int) {
	if position > 0 {
		r.out = append(r.out, ',')
	}
}

// item writes an atom, or the number of a node. Where the type is dynamic, it is part of the value.
func (r *reader) item(v reflect.Value, isDynamic bool) {
	var address unsafe.Pointer
	for step := 0; step < mostIndirections; step++ {
		if !v.IsValid() {
			r.out = append(r.out, "null"...)
			return
		}
		shape := shapeOf(v.Type())
		switch kind := v.Kind(); {
		case kind == reflect.Interface:
			v, isDynamic = v.Elem(), true
		case shape.isNilable && v.IsNil():
			v = nilView(shape, isDynamic)
		case shape.view != nil:
			v, isDynamic = shape.view(unlocked(v)), false
		case kind == reflect.Pointer:
			address, v = v.UnsafePointer(), v.Elem()
		case shape.write != nil:
			r.refer(node{Value: v, shape: shape}, address)
			return
		case shape.isError || (isDynamic && !shape.isPlain):
			v = reflect.ValueOf(text{shape.name, spellScalar(v)})
		default:
			r.atom(v)
			return
		}
	}
	r.cut()
}

func nilView(shape *shape, isDynamic bool) reflect.Value {
	if shape.isError || (isDynamic && shape.kind == reflect.Pointer) {
		return reflect.ValueOf(text{shape.name, "nil"})
	}
	return reflect.Value{}
}

func (r *reader) atom(v reflect.Value) {
	switch {
	case v.Kind() == reflect.String:
		r.string(v.String())
	case v.CanInt():
		r.out = strconv.AppendInt(r.out, v.Int(), 10)
	case v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		r.out = append(appendString(append(r.out, `{"number":`...), spellScalar(v)), '}')
	default:
		r.out = append(r.out, spellScalar(v)...)
	}
}

func (r *reader) string(content string) {
	units := len(content) / charactersPerUnit
	if units > max(r.left, 0)+spareUnits {
		r.cut()
		return
	}
	r.left -= units
	r.out = appendString(r.out, content)
}

func (r *reader) cut() {
	r.partial |= truncated
	r.out = append(r.out, "[]"...)
}

// refer gives the node a number, unless it has one from another path. The address is that of its pointer, if any.
func (r *reader) refer(next node, address unsafe.Pointer) {
	key := identity{address: address, shape: next.shape}
	switch kind := next.Kind(); {
	case kind == reflect.Map || kind == reflect.Chan:
		key.address = next.UnsafePointer()
	case kind == reflect.Slice && !next.shape.holdsAtoms && next.Len() > 0:
		key.address, key.length = next.UnsafePointer(), next.Len()
	}
	number, isKnown := 0, false
	if key.address != nil {
		number, isKnown = r.seen[key]
	}
	if !isKnown {
		if r.left <= 0 {
			r.cut()
			return
		}
		next.taken = r.charge(next)
		r.queue = append(r.queue, next)
		number = len(r.queue)
		if key.address != nil {
			r.seen[key] = number
		}
	}
	r.out = append(strconv.AppendInt(append(r.out, '['), int64(number), 10), ']')
}

// charge pays for a node, and says how many of its items can be afforded.
func (r *reader) charge(next node) (taken int) {
	if next.Kind() == reflect.Struct {
		r.left -= 1 + len(next.shape.fields)
		return 0
	}
	perUnit := 1
	if next.shape.holdsAtoms && next.Kind() != reflect.Map {
		perUnit = atomsPerUnit
	}
	taken = next.Len()
	if taken > (r.left+4)*perUnit {
		taken = 2 * (r.left/4 + 1)
		r.partial |= truncated
	}
	r.left -= 1 + taken/perUnit
	return taken
}

func spellScalar(v reflect.Value) string {
	switch {
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	}
	spelled := strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	for _, character := range spelled {
		if character != '-' && (character < '0' || character > '9') {
			return spelled
		}
	}
	return spelled + ".0"
}

// unlocked lifts the ban on using a value that was reached through an unexported field.
func unlocked(v reflect.Value) reflect.Value {
	const readOnly = 1<<5 | 1<<6
	(*struct {
		_, _ unsafe.Pointer
		flag uintptr
	})(unsafe.Pointer(&v)).flag &^= readOnly
	return v
}
