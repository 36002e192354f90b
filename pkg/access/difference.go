package access

import (
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// Difference is what changes in access from one realm to another. Clients appear by id.
type Difference struct {
	Gains   Shift    `json:"gains"`
	Losses  Shift    `json:"losses"`
	Notices []Notice `json:"notices"`
	Steps   []Step   `json:"steps"`
	Names   Names    `json:"names,omitempty"`
}

// Shift is what one realm gives and the other does not. Its causes lie in the realm that gives it.
type Shift struct {
	Direct   []Grant         `json:"direct"` // on a loss, Through is the way by which the client still reaches it
	Calls    []CallShift     `json:"calls"`
	Indirect []IndirectShift `json:"indirect"`
	People   []PeopleShift   `json:"people"`
}

// CallShift lists the callees that a client gains or loses.
type CallShift struct {
	Calls
	Cause Cause `json:"cause"` // of the first
}

// IndirectShift counts the clients that start or stop reaching a right through others.
type IndirectShift struct {
	Right
	Count  int     `json:"count"`
	Routes []Route `json:"routes"` // of the first few
}

// Route is a client's shortest chain of calls to a right.
type Route struct {
	Client  string   `json:"client"`
	Through []string `json:"through"`
	Itself  bool     `json:"only_for_itself,omitempty"` // nothing changes in what it reaches for users
}

// PeopleShift says which gated scopes and admin roles a user, a group, the holders of a role, or with the kind
// "realm" every new user, gains or loses.
type PeopleShift struct {
	Holder     realm.Ref   `json:"holder"`
	Scopes     []string    `json:"scopes,omitempty"`
	AdminRoles []string    `json:"admin_roles,omitempty"`
	Via        []realm.Ref `json:"via,omitempty"` // the groups and roles that lead to the first of them
	Cause      Cause       `json:"cause"`
}

// Effect sorts notices.
type Effect string

// The effects.
const (
	SideEffect   Effect = "side-effect"
	Breaks       Effect = "breaks"
	Irreversible Effect = "irreversible"
)

// NoticeCode says what a notice is about.
type NoticeCode string

// The notices, with what their Items hold.
const (
	ScopeOpened    NoticeCode = "scope-opened"            // the roles of its former gate
	ScopeGated     NoticeCode = "scope-gated"             // the roles of its new gate
	CalledByMany   NoticeCode = "called-by-many"          // the older clients that can call a new one, as "*" makes them
	NotPredictable NoticeCode = "not-predictable"         // why
	ScopeRevoked   NoticeCode = "scope-revoked"           // the optional scopes that now fail a request
	ScopeNowAsked  NoticeCode = "scope-now-optional"      // the former default scopes that must now be asked for
	ClientRenamed  NoticeCode = "client-renamed"          // the new id
	ClientStopped  NoticeCode = "client-stopped"          // the grant types that it loses
	ClaimsLost     NoticeCode = "claims-lost"             // the claims
	Downscoped     NoticeCode = "downscoped"              // the clients whose exchanges can no longer add a scope
	AccountRemoved NoticeCode = "service-account-removed" // its user name
)

// Notice is a consequence that gains and losses do not show.
type Notice struct {
	Effect  Effect     `json:"effect"`
	Code    NoticeCode `json:"code"`
	Object  realm.Ref  `json:"object"`
	Items   []string   `json:"items,omitempty"`
	Cause   Cause      `json:"cause"`
	Removal bool       `json:"removal,omitempty"` // the cause lies in the earlier realm
}

// Step is work that the change leaves to a client's own code: to send Scope for Target, or to accept Callers.
type Step struct {
	Client  string   `json:"client"`
	Target  string   `json:"target,omitempty"` // a resource's name or a callee's id
	Scope   string   `json:"scope,omitempty"`
	Callers []string `json:"callers,omitempty"` // the values of azp
}

// Empty reports whether access is the same in both realms.
func (d Difference) Empty() bool { return d.Gains.empty() && d.Losses.empty() && len(d.Notices) == 0 }

func (s Shift) empty() bool { return len(s.Direct)+len(s.Calls)+len(s.Indirect)+len(s.People) == 0 }

// Locate gives each cause its file and line. A removal's cause lies in the earlier realm, any other in the later.
func (d *Difference) Locate(position func(cause Cause, removal bool) problem.Position) {
	locate := func(cause *Cause, removal bool) { cause.Position = position(*cause, removal) }
	for removal, shift := range map[bool]Shift{false: d.Gains, true: d.Losses} {
		for i := range shift.Direct {
			locate(&shift.Direct[i].Cause, removal)
		}
		for i := range shift.Calls {
			locate(&shift.Calls[i].Cause, removal)
		}
		for i := range shift.People {
			locate(&shift.People[i].Cause, removal)
		}
	}
	for i := range d.Notices {
		locate(&d.Notices[i].Cause, d.Notices[i].Removal)
	}
}
