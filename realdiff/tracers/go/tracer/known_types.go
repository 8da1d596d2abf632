package tracer

import (
	"math/big"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"
)

type view = func(reflect.Value) reflect.Value

// Packages whose structs are handles on the world: their fields are machinery, and differ from run to run.
var handlePackages = []string{
	"crypto/tls", "internal/poll", "log", "log/slog", "math/rand", "math/rand/v2", "os", "os/exec", "runtime",
}

var plainData = []string{"log/slog:Attr", "log/slog:Level", "os:LinkError", "os:SyscallError", "os/exec:Error"}

// Handles whose exported fields are their settings.
var configured = []string{"crypto/tls:Config", "net/http:Server", "net/http:Transport", "os/exec:Cmd"}

var handles = []string{
	"database/sql:Conn", "database/sql:DB", "database/sql:Row", "database/sql:Rows", "database/sql:Stmt",
	"database/sql:Tx", "io:pipe", "net:netFD", "net:pipe", "net/http:body",
	"net/http:bodyEOFSignal", "net/http:conn", "net/http:http2transportResponseBody", "net/http:http2stream",
	"net/http:http2responseWriterState", "net/http:response", "net/http/httptest:Server", "text/template:common",
	"html/template:nameSpace", "time:Ticker", "time:Timer",
}

// Types that only order goroutines, and so hold nothing of an outcome.
var locks = []string{"sync:Cond", "sync:Mutex", "sync:Once", "sync:Pool", "sync:RWMutex", "sync:WaitGroup", "sync:noCopy"}

// Fields that the standard library fills when it first needs them.
var lazyFields = map[string][]string{
	"context:cancelCtx":  {"done", "children"},
	"context:timerCtx":   {"timer"},
	"net/http:Request":   {"ctx", "pat", "matches", "otherValues"},
	"net/http:Server":    {"TLSNextProto"},
	"net/http:Transport": {"TLSNextProto"},
	"bytes:Reader":       {"prevRune"},
	"strings:Reader":     {"prevRune"},
}

func isBookkeeping(owner reflect.Type, field reflect.StructField) bool {
	// Protocol buffers keep their caches in each message.
	state := typeName(owner.Field(0).Type)
	isMessage := strings.HasPrefix(state, "google.golang.org/protobuf/") && strings.HasSuffix(state, ":MessageState")
	isCache := (isMessage && (field.Name == "state" || field.Name == "sizeCache")) || field.Name == "XXX_sizecache"
	return isCache || slices.Contains(locks, typeName(field.Type)) || slices.Contains(lazyFields[typeName(owner)], field.Name)
}

// viewOf knows the types whose fields say little of their value. Only the standard library's code is run for them.
func viewOf(t reflect.Type) view {
	name := typeName(t)
	switch kind := t.Kind(); {
	case t.Implements(errorType) && strings.HasPrefix(name, "runtime:"):
		return spelled("runtime:Error", func(v reflect.Value) string { return v.Interface().(error).Error() })
	case t == reflect.TypeOf(t):
		return spelled("reflect:Type", func(v reflect.Value) string { return v.Interface().(reflect.Type).String() })
	case kind == reflect.Pointer || kind == reflect.Interface:
		return nil
	case kind == reflect.Func:
		return functionView
	case kind == reflect.Uintptr && name != "syscall:Errno", kind == reflect.UnsafePointer:
		return constant(opaque{name})
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		return spelled(name, func(v reflect.Value) string { return strconv.FormatComplex(v.Complex(), 'g', -1, 128) })
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return spelled("bytes", func(v reflect.Value) string { return stringOf(v.Bytes()) })
	case t.PkgPath() == "":
		return nil
	case slices.Contains(locks, name) || t.PkgPath() == "testing":
		return constant(text{name, ""})
	}
	if known := namedView(name); known != nil {
		return known
	}
	isHandle := slices.Contains(handlePackages, t.PkgPath()) || slices.Contains(handles, name)
	if t.Kind() == reflect.Struct && isHandle && !slices.Contains(plainData, name) && !slices.Contains(configured, name) {
		return constant(opaque{name})
	}
	return nil
}

func namedView(name string) view {
	switch name {
	case "errors:errorString":
		return spelled("error", func(v reflect.Value) string { return v.Field(0).String() })
	case "fmt:wrapError", "fmt:wrapErrors":
		return func(v reflect.Value) reflect.Value {
			items := []any{v.Field(0).String(), unlocked(v.Field(1)).Interface()}
			return reflect.ValueOf(record{"error", []string{"message", "wraps"}, items})
		}
	case "time:Time":
		return spelled(name, func(v reflect.Value) string { return pointerTo[time.Time](v).Format(time.RFC3339Nano) })
	case "time:Duration":
		return spelled(name, func(v reflect.Value) string { return time.Duration(v.Int()).String() })
	case "time:Location":
		return spelled(name, func(v reflect.Value) string { return pointerTo[time.Location](v).String() })
	case "math/big:Int":
		return spelled(name, func(v reflect.Value) string { return spellInteger(pointerTo[big.Int](v)) })
	case "math/big:Rat":
		return spelled(name, func(v reflect.Value) string { return pointerTo[big.Rat](v).String() })
	case "math/big:Float":
		return spelled(name, func(v reflect.Value) string { return spellFloat(pointerTo[big.Float](v)) })
	case "regexp:Regexp":
		return spelled(name, func(v reflect.Value) string { return v.FieldByName("expr").String() })
	case "strings:Builder":
		return spelled(name, func(v reflect.Value) string { return stringOf(v.FieldByName("buf").Bytes()) })
	case "strings:Replacer":
		return constant(opaque{name})
	case "bytes:Buffer":
		return spelled(name, func(v reflect.Value) string {
			return stringOf(v.FieldByName("buf").Bytes()[v.FieldByName("off").Int():])
		})
	case "bufio:Reader":
		return buffered(name, "rd", "r", "w")
	case "bufio:Writer":
		return buffered(name, "wr", "", "n")
	case "os:file":
		return spelled("os:File", func(v reflect.Value) string { return v.FieldByName("name").String() })
	case "os:File":
		return func(v reflect.Value) reflect.Value { return v.Field(0) }
	case "os:fileStat":
		return func(v reflect.Value) reflect.Value {
			fields := []string{"name", "size", "mode"}
			return reflect.ValueOf(record{"os:FileInfo", fields, fieldsNamed(v, fields...)})
		}
	case "reflect:Value":
		return func(v reflect.Value) reflect.Value { return v.Interface().(reflect.Value) }
	case "sync:Map":
		return syncMapView
	case "sync/atomic:Pointer":
		return func(v reflect.Value) reflect.Value {
			return reflect.NewAt(v.Field(0).Type().Elem().Elem(), v.FieldByName("v").UnsafePointer())
		}
	case "sync/atomic:Bool":
		return func(v reflect.Value) reflect.Value { return reflect.ValueOf(v.FieldByName("v").Uint() != 0) }
	case "sync/atomic:Int32", "sync/atomic:Int64", "sync/atomic:Uint32", "sync/atomic:Uint64", "sync/atomic:Value":
		return func(v reflect.Value) reflect.Value { return v.FieldByName("v") }
	}
	return nil
}

func constant(standIn any) view {
	fixed := reflect.ValueOf(standIn)
	return func(reflect.Value) reflect.Value { return fixed }
}

func spelled(name string, spell func(reflect.Value) string) view {
	return func(v reflect.Value) reflect.Value { return reflect.ValueOf(text{name, spell(v)}) }
}

// buffered shows the stream, and the part of the buffer that is in use.
func buffered(name, stream, start, end string) view {
	return func(v reflect.Value) reflect.Value {
		content := v.FieldByName("buf").Bytes()[:v.FieldByName(end).Int()]
		if start != "" {
			content = content[v.FieldByName(start).Int():]
		}
		return reflect.ValueOf(record{name, []string{"stream", "buffered"}, append(fieldsNamed(v, stream), content)})
	}
}

// functionView knows a function by its name. What a closure captured cannot be told from outside it.
func functionView(v reflect.Value) reflect.Value {
	function := v.Interface()
	if !runtime.RealdiffIsStatic((*[2]unsafe.Pointer)(unsafe.Pointer(&function))[1]) {
		return reflect.ValueOf(opaque{"func"})
	}
	name := runtime.FuncForPC(v.Pointer()).Name()
	name = name[strings.LastIndexAny(name, "./")+1:]
	// The number of a literal changes whenever another is added.
	if rest := strings.TrimRight(name, "0123456789"); rest == "func" || rest == "" {
		name = "<lambda>"
	}
	return reflect.ValueOf(text{"function", name})
}

func syncMapView(v reflect.Value) reflect.Value {
	content := map[any]any{}
	pointerTo[sync.Map](v).Range(func(key, value any) bool {
		content[key] = value
		return true
	})
	return reflect.ValueOf(content)
}

// Decimal digits take more than linear time.
const mostDecimalBits = 4096

func spellInteger(number *big.Int) string {
	if number.BitLen() > mostDecimalBits {
		return "0x" + number.Text(16)
	}
	return number.String()
}

func spellFloat(number *big.Float) string {
	if exponent := number.MantExp(nil); max(exponent, -exponent, int(number.Prec())) > mostDecimalBits {
		return number.Text('p', 0)
	}
	return number.Text('g', -1)
}

func pointerTo[T any](v reflect.Value) *T {
	if v.CanAddr() {
		return (*T)(unsafe.Pointer(v.UnsafeAddr()))
	}
	copied := new(T)
	reflect.ValueOf(copied).Elem().Set(v)
	return copied
}

func fieldsNamed(v reflect.Value, names ...string) (items []any) {
	for _, name := range names {
		items = append(items, unlocked(v.FieldByName(name)).Interface())
	}
	return items
}

func stringOf(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
