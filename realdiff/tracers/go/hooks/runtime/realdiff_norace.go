//go:build !race

package runtime

func realdiffHideFromRaces() {}

func realdiffShowToRaces() {}
