package tracer

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

type selection struct {
	Only, Skip, SkipFiles, Record, Brief set
	Company                              bool
	Shard, Shards                        uint64
	Assigned                             map[string]uint64
}

// choose says which test functions run. Subtests may build on each other, so naming one runs its whole function.
func (s selection) choose(tests []*test) []bool {
	named := set{}
	for selector := range s.Only {
		file, name, _ := strings.Cut(selector, "::")
		named[file+"::"+name[:strings.IndexAny(name+"/", "/[")]] = true
	}
	chosen := make([]bool, len(tests))
	isNeeded := s.Only == nil || named[packageTestID()]
	for position := len(tests) - 1; position >= 0; position-- {
		t := tests[position]
		isNamed := named[t.file+"::"+t.name]
		isNeeded = isNeeded || (isNamed && s.Company)
		chosen[position] = (isNamed || isNeeded) && !s.skips(t.id) && !s.SkipFiles[t.file] && s.isInShard(t)
	}
	return chosen
}

func (s selection) skips(id string) bool { return len(s.Skip) > 0 && s.Skip[keyOf(id)] }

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
