// Package diff compares two realms in normal form.
//
// It knows little of Keycloak: the normal form has already sorted what has no order and filled in what was
// implied. Objects are matched by Ref, the items of lists by name, and all else by key.
package diff

import (
	"strings"

	"realmsync/pkg/realm"
)

// Status says where a difference comes from.
type Status string

// The statuses. Compare gives Changed between two files, and Drift or Extra against a live realm.
const (
	Changed Status = "change"
	Pending Status = "pending"
	Drift   Status = "drift"
	Extra   Status = "extra"
)

// Action says what happened to an object. Whatever happens inside one is an Update.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Change is one difference. Before or After is nil where that side has nothing.
type Change struct {
	Status Status `json:"status"`
	Action Action `json:"action"`
	realm.Ref
	// Path leads by names from the object to the value. It is empty for Create and Delete.
	Path   []string `json:"path"`
	Before any      `json:"before"`
	After  any      `json:"after"`
	// Member says that the last step of Path is a member that a set gained or lost.
	Member bool `json:"member,omitempty"`
}

// Place identifies where a change lies. No two changes of a Result share it.
func (c Change) Place() string {
	return c.Key().String() + "\x00" + strings.Join(c.Path, "\x00")
}

// Result is all that a comparison found, sorted by kind, name and path.
type Result struct {
	Changes     []Change    `json:"changes"`
	NotCompared []realm.Gap `json:"not_compared"`
}
