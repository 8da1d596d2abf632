package tracer

import (
	"cmp"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"unsafe"
)

const (
	// What is read of a composite key, or of the value under it, to find its place among the others.
	orderingBudget = 64
	deepestOrder   = 2
)

// Views that have nodes of their own.
type (
	text   struct{ name, content string }
	opaque struct{ name string }
	tuple  []any
	record struct {
		name   string
		fields []string
		items  []any
	}
)

func viewWriter(t reflect.Type) func(*reader, node) {
	switch t {
	case reflect.TypeOf(text{}):
		return (*reader).writeText
	case reflect.TypeOf(opaque{}):
		return func(r *reader, n node) { r.writeOpaque(n.Field(0).String()) }
	case reflect.TypeOf(tuple{}):
		return (*reader).writeTuple
	case reflect.TypeOf(record{}):
		return (*reader).writeRecord
	}
	return nil
}

func (r *reader) writeText(n node) {
	r.out = append(openNode(r.out, "text", n.Field(0).String()), "null,["...)
	r.string(n.Field(1).String())
	r.out = append(r.out, "]]"...)
}

func (r *reader) writeOpaque(name string) {
	r.partial |= unreadable
	r.out = append(openNode(r.out, "opaque", name), "null,[]]"...)
}

func (r *reader) writeTuple(n node) {
	r.out = append(openNode(r.out, "list", "tuple"), "null"...)
	r.writeItems(n.Len(), n.Len(), func(position int) reflect.Value { return n.Index(position).Elem() })
}

func (r *reader) writeRecord(n node) {
	view := unlocked(n.Value).Interface().(record)
	r.out = appendStrings(openNode(r.out, "record", view.name), view.fields)
	count := len(view.items)
	r.writeItems(count, count, func(position int) reflect.Value { return reflect.ValueOf(view.items[position]) })
}

func (r *reader) writeStruct(n node) {
	r.out = append(r.out, n.shape.opening...)
	fields := n.shape.fields
	r.writeItems(len(fields), len(fields), func(position int) reflect.Value { return n.Field(fields[position]) })
}

// writeList takes both ends of a list that is too long, as one that grows changes at its tail.
func (r *reader) writeList(n node) {
	size := n.Len()
	index := func(position int) int {
		if position < n.taken/2 {
			return position
		}
		return position + size - n.taken
	}
	r.out = append(r.out, n.shape.opening...)
	if n.taken == size {
		r.out = append(r.out, "null"...)
	} else {
		r.writeArray(n.taken, func(position int) reflect.Value { return reflect.ValueOf(index(position)) })
	}
	r.writeItems(n.taken, size, func(position int) reflect.Value { return n.Index(index(position)) })
}

// writeChannel lists what waits in the buffer, without receiving it.
func (r *reader) writeChannel(n node) {
	if n.Cap() == 0 {
		r.writeOpaque(n.shape.name)
		return
	}
	var waiting []reflect.Value
	runtime.RealdiffBuffered(n.UnsafePointer(), func(element unsafe.Pointer) {
		waiting = append(waiting, reflect.NewAt(n.Type().Elem(), element).Elem())
	})
	r.out = append(append(r.out, n.shape.opening...), "null"...)
	r.writeItems(min(n.taken, len(waiting)), len(waiting), func(position int) reflect.Value { return waiting[position] })
}

type entry struct {
	key, value reflect.Value
	rank       [2]uint64
}

// writeMap puts the keys in order. Of a map that is too large it gives the size alone: it has no ends to take.
func (r *reader) writeMap(n node) {
	var entries []entry
	if n.taken == n.Len() && r.nesting < deepestOrder {
		if entries = entriesOf(n.Value); len(entries) < n.Len() {
			r.writeOpaque(n.shape.name)
			return
		}
		r.sort(entries, n.Type().Key())
	}
	r.out = append(r.out, n.shape.opening...)
	r.writeArray(len(entries), func(position int) reflect.Value { return entries[position].key })
	r.writeItems(len(entries), n.Len(), func(position int) reflect.Value { return entries[position].value })
}

// entriesOf gives none for a map that another goroutine was writing when it was preempted.
func entriesOf(source reflect.Value) (entries []entry) {
	defer func() { _ = recover() }()
	found := make([]entry, 0, source.Len())
	for next := source.MapRange(); next.Next(); {
		found = append(found, entry{key: next.Key(), value: next.Value()})
	}
	return found
}

func (r *reader) sort(entries []entry, key reflect.Type) {
	switch sample := reflect.Zero(key); {
	case key.Kind() == reflect.String:
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key.String(), b.key.String()) })
	case sample.CanInt():
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key.Int(), b.key.Int()) })
	case len(entries) > 1:
		for position, each := range entries {
			entries[position].rank = [2]uint64{r.rank(each.key), r.rank(each.value)}
		}
		slices.SortFunc(entries, func(a, b entry) int { return slices.Compare(a.rank[:], b.rank[:]) })
	}
}

// rank depends on content alone, never on an address.
func (r *reader) rank(v reflect.Value) uint64 {
	if r.inner == nil {
		r.inner = &reader{nesting: r.nesting + 1}
	}
	r.inner.start(orderingBudget)
	r.inner.item(v, false)
	r.inner.finish()
	return digestOf(normalise(r.inner.out, 0))
}

func (r *reader) writeArray(count int, at func(int) reflect.Value) {
	r.out = append(r.out, '[')
	for position := 0; position < count; position++ {
		r.separate(position)
		r.item(at(position), false)
	}
	r.out = append(r.out, ']')
}

// writeItems ends a node whose keys are written.
func (r *reader) writeItems(taken, size int, at func(int) reflect.Value) {
	r.out = append(r.out, ',')
	r.writeArray(taken, at)
	if taken < size {
		r.out = strconv.AppendInt(append(r.out, ','), int64(size), 10)
	}
	r.out = append(r.out, ']')
}
