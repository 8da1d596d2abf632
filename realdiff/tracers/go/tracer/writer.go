package tracer

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

const (
	flushBytes      = 1 << 20
	exitCannotWrite = 74
)

var (
	descriptor int
	pending    []byte
	// speaker is the test that the next line would belong to.
	speaker *test
	// isOver silences the goroutines that run on while the process ends.
	isOver bool
)

func openTrace() {
	name := fmt.Sprintf("%s/%d-%d.ndjson", plan.Output, syscall.Getpid(), time.Now().UnixNano())
	var err error
	descriptor, err = syscall.Open(name, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL|syscall.O_CLOEXEC, 0o600)
	if err != nil {
		giveUp(err)
	}
	newLine("hello").number("version", 1).string("language", "go").end()
}

func flush() {
	for rest := pending; len(rest) > 0 && !isOver; {
		written := runtime.RealdiffWrite(descriptor, rest)
		if written < 0 && syscall.Errno(-written) != syscall.EINTR {
			giveUp(syscall.Errno(-written))
		}
		rest = rest[max(written, 0):]
	}
	pending = pending[:0]
}

// giveUp ends the process, since going on would leave a trace with a silent hole in it.
func giveUp(err error) {
	runtime.RealdiffWrite(syscall.Stderr, []byte("realdiff cannot trace: "+err.Error()+"\n"))
	syscall.Exit(exitCannotWrite)
}

// A line is written field by field, straight into what is pending. Empty lists and false flags are left out.
type line struct{}

func newLine(event string) line {
	pending = appendString(append(pending, `{"e":`...), event)
	return line{}
}

// line starts one that belongs to this test.
func (t *test) line(event string) line {
	if speaker != t {
		speaker = t
		newLine("resume").string("test", t.id).end()
	}
	return newLine(event)
}

func (line) key(name string) []byte { return append(appendString(append(pending, ','), name), ':') }

func (l line) raw(name string, encoded []byte) line {
	if encoded != nil {
		pending = append(l.key(name), encoded...)
	}
	return l
}

func (l line) encoded(name string, content any) line {
	encoded, err := json.Marshal(content)
	if err != nil {
		giveUp(err)
	}
	return l.raw(name, encoded)
}

func (l line) string(name, content string) line {
	pending = appendString(l.key(name), content)
	return l
}

func (l line) strings(name string, items []string) line {
	if len(items) > 0 {
		pending = appendStrings(l.key(name), items)
	}
	return l
}

func (l line) number(name string, number uint64) line {
	pending = strconv.AppendUint(l.key(name), number, 10)
	return l
}

func (l line) flag(name string, isSet bool) line {
	if isSet {
		pending = append(l.key(name), "true"...)
	}
	return l
}

func (line) end() {
	if pending = append(pending, "}\n"...); len(pending) > flushBytes {
		flush()
	}
}
