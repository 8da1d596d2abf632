package tracer

import (
	"bytes"
	"slices"
)

const (
	returned   = "return"
	raised     = "raise"
	unfinished = ""
)

// A call is one that is traced.
type call struct {
	id, goroutine uint64
	site          *site
	test          *test
	// place is its position among its test's open calls.
	place int
	// served is the seed whose unedited helper it is.
	parent, served *call
	via, causes    []string

	// isReached: a seed ran in it. isValued: its outcome is read. isKept: it gets a line while recording.
	isSeed, isReached, isDirect, isOrdered bool
	isDigested, isValued, isKept           bool
	isCovered, isAbandoned, isFinished     bool

	inputs  *value
	effects *effects
	yields  [][]byte
	stream  uint64
	partial int
}

//go:norace
func (c *call) wantsInputs() bool { return c.test.isRecording }

func (c *call) enter(names []string, inputs []any) {
	if c.isKept {
		c.inputs = c.read(forInputs, names, inputs).kept()
	}
	if c.served != nil {
		c.touchArguments(inputs)
	}
}

func (c *call) addYield(item any) {
	if !c.isValued || c.isFinished {
		return
	}
	yielded := c.read(forYields, []string{"yield"}, []any{item})
	c.stream, c.partial = mix(c.stream, yielded.digest), c.partial|yielded.partial
	if c.test.isRecording {
		c.yields = append(c.yields, yielded.kept().json)
	}
}

// leave does nothing for a call that outlived its test, and was written off with it.
func (c *call) leave(ending string, result any, names []string, arguments []any) {
	if c.isFinished {
		return
	}
	c.test.closeCall(c)
	effects, replaced := c.collectEffects()
	if effects != nil && c.served != nil {
		c.isKept, c.isValued = true, true
	}
	isWritten := c.isKept && c.test.isRecording
	if !c.isDigested && !isWritten {
		return
	}
	var outcome value
	if c.isValued {
		outcome = c.readOutcome(ending, result, names, arguments)
	}
	digest := mix(mix(outcome.digest, uint64(len(ending))), c.stream)
	if effects != nil && c.isSeed {
		digest = mix(digest, effects.digest)
	}
	if c.isDigested {
		c.test.summary.add(c.site, digest, c.partial, c.isOrdered)
	}
	if isWritten {
		c.write(digest, outcome, effects, replaced)
	}
}

var outcomeNames, outcomeRoots = []string{}, []any{}

func (c *call) readOutcome(ending string, result any, names []string, arguments []any) value {
	outcomeNames, outcomeRoots = outcomeNames[:0], outcomeRoots[:0]
	if ending != unfinished {
		outcomeNames = append(append(outcomeNames, ending), names...)
		outcomeRoots = append(append(outcomeRoots, result), arguments...)
	}
	purpose := forOutcome
	if c.isReached {
		purpose = forReachedOutcome
	}
	outcome := c.read(purpose, outcomeNames, outcomeRoots)
	clear(outcomeRoots)
	c.partial |= outcome.partial
	return outcome
}

func (c *call) write(digest uint64, outcome value, effects *value, replaced [][]byte) {
	declare(c.site)
	line := c.test.line("call").number("id", c.id).string("member", c.site.Name).number("out", digest)
	if c.parent != nil {
		c.parent.isKept = true
		line.number("parent", c.parent.id)
	}
	if c.inputs != nil {
		line.number("in", c.inputs.digest).raw("inputs", c.inputs.json)
	}
	if effects != nil {
		line.raw("effects", effects.json)
	}
	if c.served != nil {
		line.number("helper", c.served.id)
	}
	causes := slices.Clone(c.causes)
	slices.Sort(causes)
	line.raw("outcome", outcome.json).raw("replaced", array(replaced)).raw("yields", array(c.yields)).
		strings("via", c.via).strings("causes", causes).
		flag("seed", c.isSeed).flag("direct", c.isDirect).flag("stateful", c.site.Stateful).
		flag("cut", c.partial&truncated != 0).flag("concurrent", !c.isOrdered).end()
}

func array(items [][]byte) []byte {
	if items == nil {
		return nil
	}
	return append(append([]byte("["), bytes.Join(items, []byte(","))...), ']')
}

func declare(s *site) {
	if !s.isDeclared {
		s.isDeclared = true
		newLine("member").string("name", s.Name).string("file", s.File).number("line", uint64(s.Line)).end()
	}
}
