package plan

import (
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// Committed says where a commit went.
type Committed struct {
	Commit      string   `json:"commit"` // "" if there was nothing to commit
	Subject     string   `json:"subject,omitempty"`
	Files       []string `json:"files"`
	Branch      string   `json:"branch,omitempty"` // unless it is the one that is checked out
	PullRequest string   `json:"pull_request,omitempty"`
	Opened      bool     `json:"opened,omitempty"`
	Closed      string   `json:"closed_pull_request,omitempty"`
}

// Applied is what apply did.
type Applied struct {
	*Plan
	Committed
	Blocked bool `json:"blocked"`
}

// Pulled is what pull did.
type Pulled struct {
	Version int `json:"version"`
	Subject
	Committed
	Changes     []Change    `json:"changes"` // that the commit accepts
	Left        []Left      `json:"left"`
	Pending     []Change    `json:"pending"`
	NotCompared []realm.Gap `json:"not_compared"`
	Variables   []string    `json:"new_secrets,omitempty"`
	NoSecret    []string    `json:"clients_without_secret,omitempty"`
	Diff        string      `json:"diff"`
}

// Left is a difference that pull does not write.
type Left struct {
	Change
	Reason      string           `json:"reason"`
	Declaration problem.Position `json:"declaration,omitzero"` // the line to change, for a managed object
}
