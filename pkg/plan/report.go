// Package plan works out what plan, drift and diff report, as plain data. It does no I/O.
package plan

import (
	"slices"

	"realmsync/pkg/access"
	"realmsync/pkg/check"
	"realmsync/pkg/diff"
	"realmsync/pkg/git"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// FormatVersion is the version of every command's JSON.
const FormatVersion = 1

// Subject says what a report is about, and by which version of Keycloak it was judged.
type Subject struct {
	Realm       string   `json:"realm"`
	Environment string   `json:"environment,omitempty"`
	File        string   `json:"file,omitempty"`
	Keycloak    Keycloak `json:"keycloak"`
	Notes       []string `json:"notes,omitempty"`
}

// Keycloak is the version whose defaults were used, and who named it.
type Keycloak struct {
	Version string `json:"version"`
	From    string `json:"from"`
}

// Report is how one realm differs from another.
type Report struct {
	Version int `json:"version"`
	Subject
	LiveChecked bool               `json:"live_checked"`
	Access      *access.Difference `json:"access,omitempty"`
	Changes     []Change           `json:"changes"`
	NotCompared []realm.Gap        `json:"not_compared"`
	Findings    []check.Finding    `json:"findings"`

	Secrets       []SecretCheck `json:"secrets,omitempty"`
	ActorsUnknown string        `json:"actors_unknown,omitempty"` // why no change has an Event
}

// Change is a difference, with what is known of its origin.
type Change struct {
	diff.Change
	problem.Position
	Managed bool            `json:"managed,omitempty"`
	Commit  *git.Commit     `json:"commit,omitempty"` // that is pending
	Event   *keycloak.Event `json:"event,omitempty"`  // the last that could have made it
}

// NewReport returns a report of no differences.
func NewReport(subject Subject) *Report {
	return &Report{Version: FormatVersion, Subject: subject, Changes: []Change{}, NotCompared: []realm.Gap{}, Findings: []check.Finding{}}
}

// With returns the changes that have one of the statuses.
func (r *Report) With(statuses ...diff.Status) []Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return !slices.Contains(statuses, c.Status) })
}

// Differences returns the changes without their origins.
func (r *Report) Differences() []diff.Change {
	differences := make([]diff.Change, len(r.Changes))
	for i, change := range r.Changes {
		differences[i] = change.Change
	}
	return differences
}

// Incomplete reports whether a part that should have been read was not.
func Incomplete(gaps []realm.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap realm.Gap) bool { return gap.Reason == realm.Forbidden || gap.Reason == realm.Failed })
}
