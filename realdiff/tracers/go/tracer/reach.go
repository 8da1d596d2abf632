package tracer

import "maps"

// noteReach records that the test ran a site, so that a later comparison can leave the other tests out.
func (t *test) noteReach(number int32) {
	if t.reached != nil && !t.reached[number] {
		t.reached[number] = true
		t.handInIfChild()
	}
}

func (t *test) noteOpened(file string) {
	if t.opened != nil && !t.opened[file] {
		// A folder is opened as a file is.
		t.opened[file], t.opened[file+"/"] = true, true
		t.handInIfChild()
	}
}

func (t *test) handInIfChild() {
	if isChild {
		t.writeReach()
		flush()
	}
}

// addReachOf goes both ways between a test and its subtests: neither can run without the other.
func (t *test) addReachOf(other *test) {
	for number, isReached := range other.reached {
		t.reached[number] = t.reached[number] || isReached
	}
	maps.Copy(t.opened, other.opened)
}

func (t *test) writeReach() {
	if t.reached == nil {
		return
	}
	members, files := []int32{}, []string{}
	for number, isReached := range t.reached {
		if isReached {
			members = append(members, sites[number].Member)
		}
	}
	for file := range t.opened {
		if file == "./" {
			file = "/"
		}
		files = append(files, file)
	}
	t.line("reach").encoded("code", members).encoded("files", files).end()
}
