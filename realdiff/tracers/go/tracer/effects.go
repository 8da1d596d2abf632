package tracer

import (
	"slices"
)

const (
	mostBytes   = 1 << 20
	mostActions = 10_000
)

// effects collects what one call does besides returning, its callees included.
type effects struct {
	printed []byte
	actions []any
	files   []writtenFile
	before  []snapshot
}

type writtenFile struct {
	path    string
	content []byte
}

// collectors passes the effects of this call and of those above it, as far as they answer for any.
func (c *call) collectors(visit func(*call)) {
	for ; c != nil; c = c.parent {
		if c.effects != nil {
			visit(c)
		}
	}
}

func (e *effects) print(data string) { e.printed = appendBounded(e.printed, data) }

func (e *effects) act(action tuple) {
	if len(e.actions) < mostActions {
		e.actions = append(e.actions, action)
	}
}

// write joins the pieces of each file: how a member splits its writes is its own affair.
func (e *effects) write(path, data string) {
	position := slices.IndexFunc(e.files, func(file writtenFile) bool { return file.path == path })
	if position < 0 {
		position, e.files = len(e.files), append(e.files, writtenFile{path: path})
	}
	e.files[position].content = appendBounded(e.files[position].content, data)
}

func appendBounded(content []byte, data string) []byte {
	return append(content, data[:min(len(data), mostBytes-len(content))]...)
}

// collectEffects ends the collecting. It also gives what each changed global held before.
func (c *call) collectEffects() (found *value, replaced [][]byte) {
	e := c.effects
	if e == nil {
		return nil, nil
	}
	c.effects = nil
	var names []string
	var roots []any
	if e.files != nil {
		files := make([]any, len(e.files))
		for position, file := range e.files {
			files[position] = tuple{file.path, string(file.content)}
		}
		names, roots = append(names, "files"), append(roots, files)
	}
	for _, each := range e.changedGlobals() {
		names, roots = append(names, each.label...), append(roots, each.pointer...)
		replaced = append(replaced, each.json)
	}
	if e.actions != nil {
		names, roots = append(names, "io"), append(roots, e.actions)
	}
	if e.printed != nil {
		names, roots = append(names, "output"), append(roots, string(e.printed))
	}
	if names == nil {
		return nil, nil
	}
	found = c.read(forEffects, names, roots).kept()
	found.digest = mix(found.digest, digestOf(appendStrings(nil, names)))
	return found, replaced
}
