package audit

import (
	"fmt"
	"slices"
	"time"

	"realmsync/pkg/realm"
)

// FormatVersion rises when a file or column of the bundle is removed or changes its meaning.
const FormatVersion = 1

// State says what an export describes.
type State string

// The states.
const (
	LiveState     State = "live"
	IntendedState State = "intended"
)

// Manifest says where a review comes from, and how complete it is.
type Manifest struct {
	Version     int         `json:"version"`
	Realm       string      `json:"realm"`
	State       State       `json:"state"`
	Complete    bool        `json:"complete"`
	Time        time.Time   `json:"time"`
	Tool        string      `json:"tool_version"`
	Keycloak    string      `json:"keycloak_version"`
	Server      string      `json:"server,omitempty"`
	Account     string      `json:"account,omitempty"`
	Environment string      `json:"environment,omitempty"`
	File        string      `json:"file,omitempty"` // the realm file that was read or compared
	Commits     []Commit    `json:"commits"`
	Counts      []Count     `json:"counts"`
	NotRead     []realm.Gap `json:"not_read"`
	NotCompared []realm.Gap `json:"not_compared"`
	Notes       []string    `json:"notes"`
}

// Compared reports whether a server was compared with a file.
func (m Manifest) Compared() bool { return m.State == LiveState && m.File != "" }

// Commit is the commit that an input was read at.
type Commit struct {
	Of     string `json:"of"`
	Hash   string `json:"commit"`
	Edited bool   `json:"uncommitted_edits"`
}

// The inputs that have a Commit.
const (
	OfRealmFile    = "realm file"
	OfDeclarations = "declarations"
)

// Count sets the number of objects that were read beside the server's own count.
type Count struct {
	Kind   string `json:"kind"`
	Read   int    `json:"read"`
	Server *int   `json:"server"` // nil where the server keeps no count
}

// Disagrees reports whether the server counts more than were read. It may count fewer, where a directory such as
// LDAP lists users that it has not stored.
func (c Count) Disagrees() bool { return c.Server != nil && *c.Server > c.Read }

func completeManifest(in Input) Manifest {
	m := in.Manifest
	m.Version, m.Realm, m.State = FormatVersion, in.Realm.Object.Text("realm"), IntendedState
	if m.Server != "" {
		m.State = LiveState
	}
	m.Commits, m.Notes, m.NotRead, m.NotCompared = append([]Commit{}, m.Commits...), append([]string{}, m.Notes...), []realm.Gap{}, []realm.Gap{}
	m.Complete = !slices.ContainsFunc(m.Counts, Count.Disagrees)
	m.Counts = withOwnCounts(m.Counts, in.Realm.Object)

	seen := map[string]bool{}
	for _, gap := range slices.Concat(in.Realm.Gaps, in.Drift.NotCompared) {
		gap.Path, _ = publicPath(gap.Ref, gap.Path)
		key := fmt.Sprintf("%q", []any{gap.Ref, gap.Path, gap.Reason})
		switch {
		case seen[key]:
		case gap.Reason == realm.Forbidden || gap.Reason == realm.Failed:
			m.NotRead, m.Complete = append(m.NotRead, gap), false
		case gap.Reason == realm.Unavailable:
			m.NotRead = append(m.NotRead, gap)
		default:
			m.NotCompared = append(m.NotCompared, gap)
		}
		seen[key] = true
	}
	return m
}

// withOwnCounts adds the main kinds that the server keeps no count of.
func withOwnCounts(counts []Count, document realm.Object) []Count {
	found := map[string]int{}
	for _, entry := range realm.Entries(document) {
		found[entry.Kind]++
	}
	counts = slices.Clone(counts)
	for _, kind := range []string{realm.KindClient, realm.KindClientScope, realm.KindRole, realm.KindGroup, realm.KindUser} {
		if !slices.ContainsFunc(counts, func(c Count) bool { return c.Kind == kind }) {
			counts = append(counts, Count{Kind: kind, Read: found[kind]})
		}
	}
	return counts
}
