// Package audit turns a realm into the tables of an access review, as plain data. It does no I/O.
package audit

import (
	"time"

	"realmsync/pkg/access"
	"realmsync/pkg/realm"
)

// Review is all that an export says. Every table is sorted, and names people by user name only.
type Review struct {
	Manifest   Manifest
	Realm      realm.Object // without ids, secrets or personal details
	Record     Record
	Clients    []Client
	Resources  []Resource
	Grants     []Grant // direct ones first
	Edges      []Edge
	Roles      []Role
	Holders    []Holder
	Findings   []Finding // the gravest first
	Exceptions []Exception
	Drift      []Difference
	Period     *Period // nil unless a start was given
}

// Origin says who maintains a client.
type Origin string

// The origins.
const (
	Managed     Origin = "managed"
	HandWritten Origin = "hand-written"
	BuiltIn     Origin = "built-in"
)

// Client is one client of the realm.
type Client struct {
	ID          string
	Origin      Origin
	Agent       bool // it calls, is called by or is generated as an agent; front ends count
	Owner       string
	Description string
	Framework   string
	Limits      string
	SharedWith  []string // who else knows its secret
	Enabled     bool
	Type        string   // confidential, public, bearer-only or SAML
	SignsIn     bool     // people sign in through it
	Flows       []string // the ways in which it gets tokens
	Roles       []string // of its service account
}

// Resource is a system that holds data.
type Resource struct {
	Name     string
	Audience string
	Scopes   []string
}

// Declared says whether the declarations ask for something.
type Declared string

// The answers.
const (
	IsDeclared     Declared = "yes"
	NotDeclared    Declared = "no"
	NoDeclarations Declared = "no declarations"
)

// Grant says that a client can use one scope of a resource. An empty Scope stands for its audience:
// a token that the resource accepts.
type Grant struct {
	Principal string
	Owner     string
	Resource  string
	Scope     string
	Through   []string // the clients on the shortest way there; none if it is direct
	For       access.For
	Gate      []string // the roles of which the subject needs one
	Declared  Declared
}

// Direct reports whether the principal gets the token itself.
func (g Grant) Direct() bool { return len(g.Through) == 0 }

// Edge says that the callee may exchange a token of the caller.
type Edge struct {
	Caller, Callee string
	Declared       Declared
}

// Role is a role that gates scopes or administers the realm.
type Role struct {
	Name    string // a client's role is client/role
	Admin   bool
	Gates   []string // the scopes
	Default bool     // each new user gets it
	Holders int
}

// Holder says that a user holds a Role.
type Holder struct {
	User     string
	Client   string // if the user is that client's service account
	Disabled bool
	Role     string
	Admin    bool
	Ways     []string // each assignment that leads to the role, as its steps
}

// Finding is a finding of the checks.
type Finding struct {
	Severity string
	Code     string
	Object   string
	Message  string
	Fix      string
	Client   string // if that is what the object is
	Excepted bool
}

// Exception is a finding that someone has accepted for a time.
type Exception struct {
	Rule, Object, Owner, Reason string
	Expires                     time.Time // its last day
	Expired                     bool
}

// Difference is a way in which the live realm differs from the file.
type Difference struct {
	Status     string
	Object     realm.Ref
	Path       []string
	File, Live string
	Cause      string // the commit that is pending, or the last admin event of the object
}

// Period is what happened between a start and the export.
type Period struct {
	Since    string // as it was given
	From     time.Time
	Access   []AccessChange
	Console  []ConsoleChange
	Coverage string   // how much of the period the admin events cover
	Notes    []string // what the history cannot show
}

// AccessChange is access that was gained or lost.
type AccessChange struct {
	Gained    bool
	Principal string
	Access    string
	Detail    string
	Commit    string // empty if no commit of the period made the change
	Author    string
	Date      time.Time
	Subject   string
	Indirect  bool // it sums up several clients, so Undone says nothing
	Undone    bool // by a later commit, or on the server
}

// ConsoleChange is an admin event, without its body.
type ConsoleChange struct {
	Time      time.Time
	Actor     string
	Operation string
	Object    string
	Part      string
}
