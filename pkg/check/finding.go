// Package check judges a realm: whether it will import, mean what it says, and be safe.
//
// A rule is a row in one of the tables that Groups lists. Its find function calls scan.report for each fault.
package check

import (
	"cmp"
	"slices"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// Severity says how grave a finding is. The values are SARIF's levels.
type Severity string

// The severities. Only an Error can block.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

func (s Severity) rank() int { return slices.Index([]Severity{Note, Warning, Error}, s) }

// Finding is one fault. Code, Object and Subject are its identity: they hold no line or list index.
type Finding struct {
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Blocking bool     `json:"blocking"`
	problem.Position
	Object  realm.Ref `json:"object"`
	Subject string    `json:"subject,omitempty"` // tells apart the findings of one rule on one object
	Message string    `json:"message"`
	Fix     string    `json:"fix"`

	Existing bool    `json:"existing,omitempty"` // it was there before the change under review
	Excuse   *Excuse `json:"exception,omitempty"`

	path   []string // of names in Object, from which report finds the position
	degree int      // grows as the same fault gets worse, such as a lifespan in seconds
	// softened marks an error that is only a warning for want of a configuration. Adding one does not make it new.
	softened bool
}

// Excuse is the exception under which a finding does not block.
type Excuse struct {
	Owner   string `json:"owner"`
	Reason  string `json:"reason"`
	Expires string `json:"expires"`
}

// Identity is the same for the same fault, wherever its lines move.
func (f Finding) Identity() string {
	return f.Code + "\x00" + f.Object.Key().String() + "\x00" + f.Subject
}

func (f Finding) compareGravity(other Finding) int {
	if other.softened {
		other.Severity = Error
	}
	return cmp.Or(cmp.Compare(f.Severity.rank(), other.Severity.rank()), cmp.Compare(f.degree, other.degree))
}

// Blocks reports whether any of the findings blocks.
func Blocks(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Blocking })
}

// Since returns the findings after a change. Those that were there before, and are no worse,
// are marked Existing and do not block.
func Since(before, after []Finding) []Finding {
	earlier := make(map[string][]Finding, len(before))
	for _, f := range before {
		earlier[f.Identity()] = append(earlier[f.Identity()], f)
	}
	judged := slices.Clone(after)
	for i, f := range judged {
		// Each earlier finding answers for one later one, so that a second fault of the same name is new.
		if twins := earlier[f.Identity()]; len(twins) > 0 && f.compareGravity(twins[0]) <= 0 {
			earlier[f.Identity()] = twins[1:]
			judged[i].Existing, judged[i].Blocking = true, false
		}
	}
	sortFindings(judged)
	return judged
}

// sortFindings puts first what the reader must act on.
func sortFindings(findings []Finding) {
	urgency := func(f Finding) int {
		switch {
		case f.Blocking:
			return 0
		case f.Excuse != nil:
			return 3
		case f.Existing:
			return 2
		}
		return 1
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(urgency(a), urgency(b)), cmp.Compare(b.Severity.rank(), a.Severity.rank()),
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Object.Kind, b.Object.Kind), cmp.Compare(a.Object.Name, b.Object.Name),
			cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Message, b.Message))
	})
}
