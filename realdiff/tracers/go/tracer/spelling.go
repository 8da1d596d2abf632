package tracer

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strconv"
	"sync"
	"unicode/utf8"
	"unsafe"
)

const (
	digestMask = 1<<56 - 1
	golden     = 0x9e3779b97f4a7c15
	hexDigits  = "0123456789abcdef"
)

// scramble is the finaliser of SplitMix64.
func scramble(state uint64) uint64 {
	state = (state ^ state>>30) * 0xbf58476d1ce4e5b9
	state = (state ^ state>>27) * 0x94d049bb133111eb
	return state ^ state>>31
}

func mix(digest, more uint64) uint64 { return scramble(scramble(digest+golden)^more) & digestMask }

func digestOf(data []byte) uint64 {
	state := uint64(len(data))
	for ; len(data) >= 8; data = data[8:] {
		state = scramble(state ^ binary.LittleEndian.Uint64(data))
	}
	var rest [8]byte
	copy(rest[:], data)
	return mix(state, binary.LittleEndian.Uint64(rest[:]))
}

// appendString writes JSON. A byte that is not UTF-8 is spelled as Go source would spell it.
func appendString(out []byte, content string) []byte {
	out = append(out, '"')
	start := 0
	for position := 0; position < len(content); position++ {
		character := content[position]
		if character >= utf8.RuneSelf {
			if _, size := utf8.DecodeRuneInString(content[position:]); size > 1 {
				position += size - 1
				continue
			}
		} else if character >= ' ' && character != '"' && character != '\\' {
			continue
		}
		out, start = append(out, content[start:position]...), position+1
		switch {
		case character >= utf8.RuneSelf:
			out = append(out, '\\', '\\', 'x', hexDigits[character>>4], hexDigits[character&15])
		case character < ' ':
			out = append(out, '\\', 'u', '0', '0', hexDigits[character>>4], hexDigits[character&15])
		default:
			out = append(out, '\\', character)
		}
	}
	return append(append(out, content[start:]...), '"')
}

func appendStrings(out []byte, items []string) []byte {
	out = append(out, '[')
	for position, item := range items {
		if position > 0 {
			out = append(out, ',')
		}
		out = appendString(out, item)
	}
	return append(out, ']')
}

type patterns struct{ checkout, temporary, randomName, address *regexp.Regexp }

var accidents = sync.OnceValue(func() patterns {
	trees := regexp.QuoteMeta(plan.Trees)
	return patterns{
		checkout:   regexp.MustCompile(trees + `/\w+/src`),
		temporary:  regexp.MustCompile(trees + `/\w+/tmp[^\s"\\]*`),
		randomName: regexp.MustCompile(`\d{6,}`),
		address:    regexp.MustCompile(`0x[0-9a-f]{10,12}\b`),
	}
})

// normalise replaces the paths of checkouts, temporary names and addresses, from an offset on.
func normalise(data []byte, from int) []byte {
	content := data[from:]
	hasPath := plan.Trees != "" && bytes.Contains(content, unsafe.Slice(unsafe.StringData(plan.Trees), len(plan.Trees)))
	hasAddress := bytes.Contains(content, heapPrefix)
	if hasPath {
		content = accidents().checkout.ReplaceAllLiteral(content, []byte("<root>"))
		content = accidents().temporary.ReplaceAllFunc(content, func(found []byte) []byte {
			_, inside, _ := bytes.Cut(found[len(plan.Trees):], []byte("/tmp"))
			return append([]byte("<tmp>"), accidents().randomName.ReplaceAllLiteral(inside, nil)...)
		})
	}
	if hasAddress {
		content = accidents().address.ReplaceAllFunc(content, withoutAddress)
	}
	if !hasPath && !hasAddress {
		return data
	}
	return append(data[:from], content...)
}

var (
	onHeap *[64]byte
	// heapPrefix is how the addresses of this process start, without their last 32 bits.
	heapPrefix = strconv.AppendUint([]byte("0x"), uint64(uintptr(heapSample()))>>32, 16)
)

func heapSample() unsafe.Pointer {
	onHeap = new([64]byte)
	return unsafe.Pointer(onHeap)
}

func withoutAddress(number []byte) []byte {
	if bytes.HasPrefix(number, heapPrefix) && len(number) == len(heapPrefix)+8 {
		return []byte("0x...")
	}
	return number
}

func normalised(content string) string { return string(normalise([]byte(content), 0)) }
