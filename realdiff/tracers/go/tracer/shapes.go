package tracer

import (
	"reflect"
	"slices"
	"strings"
)

// A shape says how the values of one type are read: through a view, as a node, or else as an atom.
type shape struct {
	name string
	kind reflect.Kind
	// view gives what stands for the value.
	view  func(reflect.Value) reflect.Value
	write func(*reader, node)
	// opening is how its nodes start.
	opening []byte
	fields  []int

	isNilable, isError, holdsAtoms bool
	// isPlain is for the types that a JSON atom stands for by itself.
	isPlain bool
}

var (
	shapes    = map[reflect.Type]*shape{}
	errorType = reflect.TypeOf((*error)(nil)).Elem()
)

func shapeOf(t reflect.Type) *shape {
	found := shapes[t]
	if found == nil {
		found = learn(t)
		shapes[t] = found
	}
	return found
}

func learn(t reflect.Type) *shape {
	s := &shape{name: typeName(t), kind: t.Kind(), isError: t.Implements(errorType)}
	s.isPlain = slices.Contains([]string{"bool", "int", "float64", "string"}, s.name)
	s.isNilable = slices.Contains(nilableKinds, s.kind)
	if s.write = viewWriter(t); s.write != nil {
		return s
	}
	if s.view = viewOf(t); s.view != nil {
		return s
	}
	switch s.kind {
	case reflect.Struct:
		var names []string
		s.fields, names = fieldsOf(t)
		s.write, s.opening = (*reader).writeStruct, appendStrings(openNode(nil, "record", s.name), names)
	case reflect.Slice, reflect.Array:
		s.write, s.opening = (*reader).writeList, openNode(nil, "list", s.name)
		s.holdsAtoms = isScalar(t.Elem())
	case reflect.Chan:
		s.write, s.opening = (*reader).writeChannel, openNode(nil, "list", s.name)
	case reflect.Map:
		s.write, s.opening = (*reader).writeMap, openNode(nil, "map", s.name)
	}
	return s
}

var nilableKinds = []reflect.Kind{
	reflect.Pointer, reflect.Map, reflect.Slice, reflect.Chan, reflect.Func, reflect.UnsafePointer,
}

func isScalar(t reflect.Type) bool { return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String }

// typeName is `path:Name`, without type arguments. Unnamed collections have the names that reports show as brackets.
func typeName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	switch {
	case t.PkgPath() != "":
		return t.PkgPath() + ":" + name
	case name != "":
		return name
	case t.Kind() == reflect.Pointer && t.Elem().Kind() != reflect.Pointer:
		return typeName(t.Elem())
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return "list"
	case t.Kind() == reflect.Map:
		return "dict"
	}
	return t.Kind().String()
}

// fieldsOf leaves out padding, locks, the fields that the other side lacks, and the own affairs of a
// handle or a changed dependency.
func fieldsOf(t reflect.Type) (positions []int, names []string) {
	oneSided := plan.Fields[typeName(t)]
	hasOwnAffairs := slices.Contains(configured, typeName(t)) || slices.ContainsFunc(plan.ChangedModules, func(module string) bool {
		return strings.HasPrefix(t.PkgPath()+"/", module+"/")
	})
	for position := 0; position < t.NumField(); position++ {
		field := t.Field(position)
		isLeftOut := field.Name == "_" || isBookkeeping(t, field) || slices.Contains(oneSided, field.Name)
		if !isLeftOut && (field.IsExported() || !hasOwnAffairs) {
			positions, names = append(positions, position), append(names, field.Name)
		}
	}
	return positions, names
}

// openNode writes a node as far as its keys.
func openNode(out []byte, kind, name string) []byte {
	out = appendString(append(out, '['), kind)
	return append(appendString(append(out, ','), name), ',')
}
