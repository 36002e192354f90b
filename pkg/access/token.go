package access

import "encoding/json"

// GrantType is a way of asking for a token, by its OAuth name.
type GrantType string

// The grant types that can be predicted.
const (
	Login             GrantType = "authorization_code"
	ClientCredentials GrantType = "client_credentials"
	Exchange          GrantType = "urn:ietf:params:oauth:grant-type:token-exchange"
)

// Request is a well-formed request, with the client's right credentials.
type Request struct {
	Grant    GrantType `json:"grant_type"`
	Client   string    `json:"client_id"`
	Scope    []string  `json:"scope"`
	Audience []string  `json:"audience,omitempty"` // Exchange only
	Person   Person    `json:"-"`                  // Login only
	Subject  *Token    `json:"-"`                  // Exchange only
}

// Outcome is what becomes of a request.
type Outcome string

// The outcomes. Unknown means that the realm uses something that the model does not cover.
const (
	Granted Outcome = "granted"
	Refused Outcome = "refused"
	Unknown Outcome = "unknown"
)

// ErrorCode is an OAuth error code, or ErrorPage. An empty one is null in JSON.
type ErrorCode string

// ErrorPage stands for a login that stops on a page of Keycloak's, so that the client gets no answer.
const ErrorPage ErrorCode = "error_page"

// MarshalJSON implements json.Marshaler.
func (e ErrorCode) MarshalJSON() ([]byte, error) {
	if e == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(e))
}

// Token is a predicted answer. Its lists are sorted.
type Token struct {
	Outcome  Outcome   `json:"outcome"`
	Azp      string    `json:"azp"`
	Audience []string  `json:"aud"`
	Scope    []string  `json:"scope"`
	Error    ErrorCode `json:"error"`
	Status   int       `json:"status,omitempty"` // of a refusal by the token endpoint
	Why      string    `json:"why,omitempty"`    // it is refused or unknown
	Fix      string    `json:"fix,omitempty"`

	User        string   `json:"user,omitempty"`
	Roles       []string `json:"roles,omitempty"`    // in realm_access, and as CLIENT/ROLE in resource_access
	Lifespan    int      `json:"lifespan,omitempty"` // in seconds, at the start of a session
	Claims      []string `json:"claims,omitempty"`   // the top-level claims that mappers add
	ClaimsIfSet []string `json:"claims_if_set,omitempty"`
	Reasons     []Reason `json:"reasons,omitempty"`

	session   session
	transient bool
	orphan    bool // it is marked offline, and no offline session was made: Keycloak does not take it back
}

// Reason says why a scope or an audience is in a token, or is withheld.
type Reason struct {
	Kind    string `json:"kind"` // scope or audience
	Name    string `json:"name"`
	Present bool   `json:"present"`
	Why     string `json:"why"`
}

// session is what an exchange inherits from its subject token.
type session struct {
	user    *holder
	grant   GrantType // that began it
	client  *client   // that began it
	offline bool
	openid  bool // the last scope parameter of that client had it
}
