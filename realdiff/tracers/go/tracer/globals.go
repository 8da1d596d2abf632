package tracer

import (
	"bytes"
	"cmp"
	"reflect"
	"runtime"
	"slices"
)

const stateBudget = 200_000

// A global is a package-level variable. Its fields have one element each, ready to be read as roots.
type global struct {
	label   []string
	pointer []any
}

// globals has each under `file::name`.
var globals = map[string]*global{}

// Share registers the variables of a file. It has a result so that a variable's initialiser can call it.
//
//go:norace
func Share(file, names string, pointers ...any) bool {
	if sites != nil {
		runtime.RealdiffHold()
		defer release()
		for position, name := range split(names) {
			globals[file+"::"+name] = &global{[]string{"global " + name}, pointers[position : position+1]}
		}
	}
	return true
}

// A snapshot is what a global held when a call first came to code that may change it.
type snapshot struct {
	*global
	budget int
	digest uint64
	json   []byte
}

// touch notes what the globals hold before this call, or one above it, can have changed them.
func (c *call) touch(keys []string) {
	c.collectors(func(collector *call) {
		for _, key := range keys {
			if found := globals[key]; found != nil {
				collector.watch(found)
			}
		}
	})
}

func (c *call) watch(watched *global) {
	if slices.ContainsFunc(c.effects.before, func(each snapshot) bool { return each.global == watched }) {
		return
	}
	allowance := c.allowance(forGlobals)
	held := values.read(watched.label, watched.pointer, allowance.next)
	taken := snapshot{global: watched, budget: allowance.next, digest: held.digest}
	if c.test.isRecording {
		taken.json = bytes.Clone(held.json)
	}
	allowance.spend(held.cost)
	c.effects.before = append(c.effects.before, taken)
}

// touchArguments is for a helper, which writes shared state too when that is its receiver or an argument.
func (c *call) touchArguments(arguments []any) {
	if c.served.effects == nil {
		return
	}
	for _, each := range c.served.effects.before {
		if slices.ContainsFunc(arguments, each.isReachedThrough) {
			c.watch(each.global)
		}
	}
}

// isReachedThrough looks behind one pointer as well, since the probe may have added it.
func (g *global) isReachedThrough(argument any) bool {
	given := reflect.ValueOf(argument)
	return g.isAt(given) || (given.Kind() == reflect.Pointer && g.isAt(pointee(given)))
}

func (g *global) isAt(given reflect.Value) bool {
	variable := reflect.ValueOf(g.pointer[0])
	held := pointee(variable)
	return isReference(given) &&
		(given.Pointer() == variable.Pointer() || (isReference(held) && given.Pointer() == held.Pointer()))
}

func pointee(pointer reflect.Value) reflect.Value {
	if held := pointer.Elem(); held.Kind() == reflect.Interface {
		return held.Elem()
	}
	return pointer.Elem()
}

func isReference(v reflect.Value) bool {
	return (v.Kind() == reflect.Pointer || v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && !v.IsNil()
}

func (e *effects) changedGlobals() []snapshot {
	changed := slices.DeleteFunc(e.before, func(each snapshot) bool {
		return values.read(each.label, each.pointer, each.budget).digest == each.digest
	})
	slices.SortStableFunc(changed, func(a, b snapshot) int { return cmp.Compare(a.label[0], b.label[0]) })
	return changed
}

// describeState digests what outlives a test. What is still empty has the digest 0.
func describeState(moment string) {
	if len(globals) == 0 || !(plan.State || plan.Reach || hasAwoken) {
		return
	}
	digests := make(map[string]uint64, len(globals))
	for key, each := range globals {
		if digests[key] = 0; !reflect.ValueOf(each.pointer[0]).Elem().IsZero() {
			digests[key] = values.read(each.label, each.pointer, stateBudget).digest
		}
	}
	newLine("state").string("moment", moment).encoded("digests", digests).end()
}
