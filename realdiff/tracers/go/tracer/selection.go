package tracer

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strconv"
	"strings"
)

type selection struct {
	Only, Skip, Finished, SkipFiles, Record, Brief set
	Company                                        bool
	Shard, Shards                                  uint64
	Assigned                                       map[string]uint64
}

// choose says which test functions run. Subtests may build on each other, so naming one runs its whole function.
// Functions of one name go together, for package testing numbers the subtests of the second after those of the first.
func (s selection) choose(tests []*test) []bool {
	named := set{}
	for selector := range s.Only {
		if file, name, _ := strings.Cut(selector, "::"); path.Dir(file) == packageFolder {
			named[name[:strings.IndexAny(name+"/", "/[")]] = true
		}
	}
	isWanted, firsts := set{}, map[string]*test{}
	isNeeded := s.Only == nil || named["TestMain"]
	for position := len(tests) - 1; position >= 0; position-- {
		t := tests[position]
		isNeeded = isNeeded || (named[t.name] && s.Company)
		if firsts[t.name] = t; (named[t.name] || isNeeded) && !s.Skip.hasKeyOf(t.id) && !s.SkipFiles[t.file] {
			isWanted[t.name] = true
		}
	}
	chosen := make([]bool, len(tests))
	for position, t := range tests {
		chosen[position] = isWanted[t.name] && !s.Finished.hasKeyOf(t.id) && s.isInShard(firsts[t.name])
	}
	return chosen
}

func (s set) hasKeyOf(id string) bool { return len(s) > 0 && s[keyOf(id)] }

func (s selection) isInShard(t *test) bool {
	if s.Shards <= 1 {
		return true
	}
	number, isAssigned := s.Assigned[keyOf(t.id)]
	if !isAssigned {
		number, _ = strconv.ParseUint(keyOf(t.slot), 16, 64)
	}
	return number%s.Shards == s.Shard
}

// identify gives a test its id. One whose name varies from run to run is asked for by its slot.
func (s selection) identify(t *test) {
	if t.id = idOf(t.file, t.name); s.Only[t.slot] {
		t.id = t.slot
	}
}

func idOf(file, name string) string { return normalised(file + "::" + name) }

func keyOf(id string) string {
	sum := sha256.Sum256([]byte(strings.ToValidUTF8(id, "?")))
	return hex.EncodeToString(sum[:8])
}
