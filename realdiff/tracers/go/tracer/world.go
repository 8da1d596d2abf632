package tracer

import (
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// What these write is logging, which is no effect.
var loggers = []string{
	"log.", "log/slog.", "log/syslog.", "go.uber.org/zap", "github.com/sirupsen/logrus.", "github.com/rs/zerolog",
	"k8s.io/klog", "github.com/golang/glog.", "github.com/go-kit/log", "github.com/hashicorp/go-hclog.",
	"github.com/charmbracelet/log.",
}

var (
	sqlComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(\s*(--[^\n]*|/\*.*?\*/))+`) })
	sqlWriting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^((with .*\b)?(insert|update|delete|merge)|replace|create|drop|alter|truncate|call)\b`)
	})
)

// note hears from the standard library: languages/go/standard_library.py lists the actions.
//
//go:norace
func note(action, subject string, details ...any) {
	f := currentFrame()
	if action == "open" {
		flags := details[0].(int)
		isWriting := flags&(os.O_WRONLY|os.O_RDWR) != 0
		noteOpening(f, subject, flags&os.O_WRONLY == 0, isWriting)
		if !isWriting || flags&(os.O_CREATE|os.O_TRUNC) == 0 || flags&os.O_APPEND != 0 {
			return
		}
		action, details = "write", []any{""}
	}
	if f == nil || f.test.openSeeds == 0 || isLogging() {
		return
	}
	runtime.RealdiffHold()
	defer release()
	if action == "sql" {
		if subject = writtenSQL(subject); subject == "" {
			return
		}
	}
	f.nearestCall().collectors(func(c *call) {
		switch {
		case action == "print" || subject == "/dev/stdout" || subject == "/dev/stderr":
			c.effects.print(details[0].(string))
		case action == "write":
			c.effects.write(subject, details[0].(string))
		case action == "send":
			// The goroutines of a pooled connection descend from whichever call first needed it.
			if c.goroutine == runtime.RealdiffGoroutine() {
				c.effects.write("(network)", details[0].(string))
			}
		default:
			c.effects.act(append(tuple{action, subject}, details...))
		}
	})
}

//go:norace
func noteOpening(f *Frame, name string, isReading, isWriting bool) {
	if !isWriting && !plan.Reach && len(plan.Files)+len(plan.TestData) == 0 {
		return
	}
	file, isOurs := inCheckout(name)
	if !isOurs {
		return
	}
	runtime.RealdiffHold()
	defer release()
	owner := testOf(f)
	if isWriting && !strings.Contains("/"+file, "/.") {
		owner.gap("wrote", file)
	}
	if !isReading {
		return
	}
	owner.noteOpened(file)
	causes := editedAt(plan.Files, file)
	if f != nil && f.site == nil {
		f = f.caller()
	}
	if editedAt(plan.TestData, file) != nil || (causes != nil && f == nil) {
		owner.summary.hasTestData = true
	}
	// What the product makes of edited test data is the tests' own doing.
	if causes != nil {
		reach(f, runtime.RealdiffGoroutine(), causes, true)
	}
}

// editedAt gives the file if it is among the edited, or else those of them that its listing shows.
func editedAt(edited set, opened string) (found []string) {
	for file := range edited {
		if file == opened || path.Dir(file) == opened {
			found = append(found, file)
		}
	}
	slices.Sort(found)
	return found
}

// inCheckout makes a path relative to the checkout's root.
func inCheckout(name string) (file string, isInside bool) {
	if !path.IsAbs(name) {
		folder, _ := os.Getwd()
		name = path.Join(folder, name)
	}
	if name = path.Clean(name); name == plan.Root {
		return ".", true
	}
	return strings.CutPrefix(name, plan.Root+"/")
}

func isLogging() bool {
	var counters [24]uintptr
	for _, counter := range counters[:runtime.Callers(3, counters[:])] {
		name := runtime.FuncForPC(counter - 1).Name()
		if slices.ContainsFunc(loggers, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return true
		}
	}
	return false
}

// writtenSQL gives a statement that changes data, without its layout. A query is no effect, as reading a file is none.
func writtenSQL(statement string) string {
	statement = strings.Join(strings.Fields(sqlComment().ReplaceAllLiteralString(statement, "")), " ")
	if !sqlWriting().MatchString(statement) {
		return ""
	}
	return statement
}
