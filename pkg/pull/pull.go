// Package pull works out the realm document that accepts differences from a live realm. It does no I/O.
//
// To write a live value into a file is seldom enough: stating one built-in scope suppresses the others, and one
// scope list empties the other. So pull edits, asks the normaliser what importing the result would give, and edits
// again for whatever then differs. It ends when the import gives the live realm wherever a change was accepted,
// and what it gave before everywhere else. Objects start as little more than their names, so defaults stay unstated.
package pull

import (
	"cmp"
	"maps"
	"slices"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// Input is a realm file and a live realm.
type Input struct {
	Document realm.Object
	Baseline *normal.Baseline
	Vars     map[string]string
	Live     *normal.Realm
	Ignore   []string
	Accepts  func(diff.Change) bool // nil accepts every change

	Form        realm.Form // of the placeholders that stand for secrets; ${X} if empty
	ThroughFlux bool       // Flux substitutes in the file, so Keycloak's own ${…} must be escaped
}

// Result is the document to write, and what became of the accepted changes.
type Result struct {
	Document  realm.Object
	Pulled    []diff.Change
	Left      []Left
	Variables []string // new placeholders for secrets, which must be set wherever the file is imported
	// NoSecret lists the confidential clients that were added without a secret, for the import to make one up.
	// A placeholder that is left unset would be a secret that anyone can guess.
	NoSecret []string
}

// Left is an accepted change that could not be written.
type Left struct {
	diff.Change
	Reason string `json:"reason"`
}

const cannotState = "no edit that pull knows makes the import give this: accept the objects that it names too, or edit the file by hand"

// Pull returns the document after the smallest edit it finds. It does not change its input.
func Pull(in Input) Result {
	in.Form = cmp.Or(in.Form, realm.Braced)
	p := &puller{Input: in, before: in.Baseline.File(in.Document, in.Vars), reasons: map[string]string{}}
	p.found = diff.Compare(p.before, in.Live, in.Ignore)
	var wanted []diff.Change
	for _, change := range p.found.Changes {
		if in.Accepts == nil || in.Accepts(change) {
			wanted = append(wanted, change)
		}
	}
	// What others depend on goes first, in case they must be tried apart.
	order := []diff.Action{diff.Create, diff.Update, diff.Delete}
	p.accept(slices.SortedStableFunc(slices.Values(wanted), func(a, b diff.Change) int {
		return slices.Index(order, a.Action) - slices.Index(order, b.Action)
	}))

	result := Result{Document: in.Document}
	if p.best != nil {
		result.Document, result.Variables, result.NoSecret = p.best.document, slices.Sorted(maps.Keys(p.best.variables)), p.best.noSecret
	}
	for _, change := range wanted {
		if reason := p.reasons[change.Place()]; reason != "" {
			result.Left = append(result.Left, Left{change, reason})
		} else {
			result.Pulled = append(result.Pulled, change)
		}
	}
	return result
}

// Minimal returns the least that a file must state to import to a live realm. It does not use in.Document.
func Minimal(in Input) Result {
	in.Document = realm.Object{"realm": in.Live.Object["realm"]}
	return Pull(in)
}

type puller struct {
	Input
	before *normal.Realm
	found  diff.Result

	accepted []diff.Change
	best     *editor           // has written them
	reasons  map[string]string // by place, why a change is left
}

// accept adds as many of the changes as can be written beside those already accepted.
func (p *puller) accept(changes []diff.Change) {
	if len(changes) == 0 {
		return
	}
	edited, failed := p.settle(slices.Concat(p.accepted, changes))
	if len(failed) == 0 {
		p.accepted, p.best = append(p.accepted, changes...), edited
		return
	}
	rest := slices.DeleteFunc(slices.Clone(changes), func(change diff.Change) bool {
		p.reasons[change.Place()] = failed[change.Place()]
		return failed[change.Place()] != ""
	})
	switch {
	case len(rest) < len(changes):
		p.accept(rest)
	case len(changes) == 1:
		p.reasons[changes[0].Place()] = slices.Min(slices.Collect(maps.Values(failed)))
	default:
		// What failed is a side effect of one of them.
		p.accept(changes[:len(changes)/2])
		p.accept(changes[len(changes)/2:])
	}
}
