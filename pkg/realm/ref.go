package realm

// ManagedAttribute marks a generated client, scope or role. Its value is the id of the folder that owns it.
const ManagedAttribute = "realmsync.managed"

// Ref names one object of a realm by its kind and by the realm's own key: for a client, its client id.
type Ref struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// String gives the form that users type: client/scout7.
func (r Ref) String() string { return r.Kind + "/" + r.Name }

// The kinds that declarations generate.
const (
	KindRealm       = "realm"
	KindClient      = "client"
	KindClientScope = "client-scope"
	KindRole        = "role"
	KindUser        = "user"
)

// Reason says why something was not compared.
type Reason string

// The reasons. Forbidden and Failed make a command exit 1.
const (
	Masked      Reason = "masked"
	Unresolved  Reason = "unresolved"
	Ignored     Reason = "ignored"
	Unavailable Reason = "unavailable"
	Forbidden   Reason = "forbidden"
	Failed      Reason = "failed"
)

// Gap is a part of a realm that was not read or not compared. An empty Name stands for the whole kind,
// and an empty Path for the whole object.
type Gap struct {
	Ref
	Path   []string `json:"path"`
	Reason Reason   `json:"reason"`
	Detail string   `json:"detail,omitempty"`
}
