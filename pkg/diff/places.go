package diff

// Places is a set of the places where changes lie.
type Places map[string]bool

// PlacesOf returns the places of the changes.
func PlacesOf(changes []Change) Places {
	set := make(Places, len(changes))
	for _, change := range changes {
		set[change.Place()] = true
	}
	return set
}

// Cover reports whether a change lies at or inside one of the places.
func (p Places) Cover(change Change) bool {
	for len(p) > 0 && !p[change.Place()] {
		if len(change.Path) == 0 {
			return false
		}
		change.Path = change.Path[:len(change.Path)-1]
	}
	return len(p) > 0
}
