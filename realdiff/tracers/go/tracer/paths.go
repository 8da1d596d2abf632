package tracer

import (
	"path"
	"strings"
	"unicode"
)

// The stand-in for the go command sets it where -trimpath is the user's own wish.
const trimmedVariable = "REALDIFF_GO_TRIMMED"

// untrimmed undoes -trimpath, for the tests that find their data by the path of their own source.
//
//go:norace
func untrimmed(file string) string {
	if path.IsAbs(file) || !strings.Contains(file, "/") {
		return file
	}
	if module, rest, hasVersion := strings.Cut(file, "@"); hasVersion {
		version, inside, _ := strings.Cut(rest, "/")
		if folder, isOurs := plan.Modules[module]; isOurs {
			return path.Join(plan.Root, folder, inside)
		}
		if plan.Vendor != "" {
			return path.Join(plan.Root, plan.Vendor, module, inside)
		}
		return path.Join(plan.ModuleCache, escaped(module+"@"+version), inside)
	}
	for module := path.Dir(file); module != "."; module = path.Dir(module) {
		if folder, isOurs := plan.Modules[module]; isOurs {
			return path.Join(plan.Root, folder, file[len(module):])
		}
	}
	if first, _, _ := strings.Cut(file, "/"); strings.ContainsAny(first, ".-") {
		return file
	}
	return path.Join(plan.Goroot, "src", file)
}

// escaped is how the module cache spells capitals.
func escaped(name string) string {
	var spelled strings.Builder
	for _, letter := range name {
		if unicode.IsUpper(letter) {
			spelled.WriteByte('!')
		}
		spelled.WriteRune(unicode.ToLower(letter))
	}
	return spelled.String()
}
