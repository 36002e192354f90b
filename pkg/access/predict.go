package access

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// issue is a token in the making.
type issue struct {
	*Model
	request Request
	client  *client
	session session

	held    roleSet           // by the user
	scopes  []*scope          // that apply, the client itself first
	mappers []mapper          // of those scopes, that write to this token
	roles   map[roleName]bool // that mappers see
	offline bool              // offline_access is asked for or default
	token   Token
}

// Predict says what Keycloak answers to a request. The checks run in the server's order, since the first to fail
// decides the error.
func (m *Model) Predict(request Request) Token {
	i := &issue{Model: m, request: request, client: m.clientNamed[request.Client]}
	i.token = Token{Outcome: Granted, Azp: request.Client, Audience: []string{}, Scope: []string{}}
	var checks []func() bool
	switch request.Grant {
	case Login:
		checks = []func() bool{i.admitLogin, i.checkPolicies, i.checkScopes, i.admitPerson}
	case ClientCredentials:
		checks = []func() bool{i.admitClient, i.admitAccount, i.checkScopes, i.checkPolicies}
	default:
		checks = []func() bool{i.admitClient, i.admitExchange, i.checkPolicies, i.checkDownscoping, i.admitSubject, i.checkScopes, i.checkConsent}
	}
	for _, passes := range append(checks, i.build) {
		if !passes() {
			return Token{
				Outcome: i.token.Outcome, Azp: request.Client, Audience: []string{}, Scope: []string{},
				Error: i.token.Error, Status: i.token.Status, Why: i.token.Why, Fix: i.token.Fix,
			}
		}
	}
	return i.token
}

func (i *issue) refuse(status int, code ErrorCode, why, fix string) bool {
	if i.request.Grant == Login && code != "not_allowed" {
		status = 0 // the answer is a page or a redirect
	}
	i.token.Outcome, i.token.Status, i.token.Error, i.token.Why, i.token.Fix = Refused, status, code, why, fix
	return false
}

func (i *issue) doubt(why string) bool {
	i.token.Outcome, i.token.Why = Unknown, why
	return false
}

// unusable says why no endpoint serves the client, with the fix.
func (i *issue) unusable() (why, fix string) {
	switch id := i.request.Client; {
	case !isEnabled(i.realm):
		return "the realm is disabled", "set enabled: true on the realm"
	case i.client == nil:
		return "the realm has no client " + id, "declare it, or check its client id"
	case !isEnabled(i.client.object):
		return id + " is disabled", "set enabled: true on " + id
	case !speaksOIDC(i.client.object):
		return id + " is not an OpenID Connect client", "use a client whose protocol is openid-connect"
	case !i.client.usable:
		return id + " is bearer-only, so it gets no tokens", "set bearerOnly: false on " + id
	}
	return "", ""
}

func (i *issue) admitLogin() bool {
	if why, fix := i.unusable(); why != "" {
		return i.refuse(0, ErrorPage, why, fix)
	}
	switch c := i.client; {
	case len(c.object.List("redirectUris")) == 0:
		return i.refuse(0, ErrorPage, c.id+" has no redirect URI, so nobody can sign in to it", "sign in to a front end, and exchange its token")
	case !c.object.Bool("standardFlowEnabled"):
		return i.refuse(0, "unauthorized_client", c.id+" has the code flow switched off", "sign in to a front end, and exchange its token")
	}
	return i.checkBinding()
}

func (i *issue) admitPerson() bool {
	user := cmp.Or(i.request.Person.user, i.holders.newcomer(realm.Ref{}))
	i.session = session{user: user, grant: Login, client: i.client}
	return isEnabled(user.object) || i.refuse(0, ErrorPage, user.ref.Name+" is disabled", "enable the user")
}

func (i *issue) admitClient() bool {
	switch why, fix := i.unusable(); {
	case why == "":
		return i.checkBinding()
	case !isEnabled(i.realm):
		return i.refuse(http.StatusForbidden, "access_denied", why, fix)
	case i.client == nil || !isEnabled(i.client.object):
		return i.refuse(http.StatusUnauthorized, "invalid_client", why, fix)
	case i.client.object.Bool("bearerOnly") && !i.client.public && !i.client.object.Has("secret"):
		// Before 26.7 such a client has no secret, so it fails to authenticate first.
		return i.refuse(http.StatusUnauthorized, "unauthorized_client", why, fix)
	default:
		return i.refuse(http.StatusBadRequest, "invalid_client", why, fix)
	}
}

// checkBinding gives up on a client whose requests need a proof of possession.
func (i *issue) checkBinding() bool {
	for _, attribute := range []string{"dpop.bound.access.tokens", "tls.client.certificate.bound.access.tokens"} {
		if flag(i.client.object, attribute, false) {
			return i.doubt(fmt.Sprintf("%s has %s, and realmsync does not model bound tokens", i.client.id, attribute))
		}
	}
	return true
}

func (i *issue) admitAccount() bool {
	switch c := i.client; {
	case c.public:
		return i.refuse(http.StatusUnauthorized, "unauthorized_client", c.id+" is public, so it has no token of its own", "make "+c.id+" confidential")
	case !c.object.Bool("serviceAccountsEnabled"):
		return i.refuse(http.StatusUnauthorized, "unauthorized_client", c.id+" has no service account",
			c.fix("add autonomous to its surfaces", "set serviceAccountsEnabled: true"))
	case !isEnabled(c.account.object):
		return i.refuse(http.StatusUnauthorized, "invalid_request", "the user "+c.account.ref.Name+" is disabled", "set enabled: true on that user")
	}
	i.session = session{user: i.client.account, grant: ClientCredentials, client: i.client}
	return true
}

// fix words a remedy for the place where the client is defined.
func (c *client) fix(declared, handWritten string) string {
	if c.managed {
		return "in the declaration of " + c.name() + ", " + declared
	}
	return "on the client " + c.id + ", " + handWritten
}

func (i *issue) checkPolicies() bool {
	_, doubt := i.policyEffect(i.client, i.request.Grant)
	return doubt == "" || i.doubt(doubt)
}

func (i *issue) checkScopes() bool {
	for _, word := range i.request.Scope {
		s := i.scopeNamed[word]
		switch base, _, _ := strings.Cut(word, ":"); {
		case word == "openid":
		case base == "organization" && i.scopeNamed[base] != nil:
			return i.doubt("realmsync does not model the scope " + word)
		case s == nil && i.client.links(i.scopeNamed[base]) && i.scopeNamed[base].takesParameter():
			return i.doubt("the scope " + base + " takes a parameter if a preview feature of the server is on")
		case s == nil:
			return i.refuse(http.StatusBadRequest, "invalid_scope", "the realm has no scope "+word+", which fails the whole request", i.suggestScope(word))
		case !i.client.links(s):
			return i.refuse(http.StatusBadRequest, "invalid_scope",
				fmt.Sprintf("the scope %s is not linked to %s, which fails the whole request", word, i.client.id), i.linkFix(i.client, s))
		}
	}
	return true
}

func (s *scope) takesParameter() bool {
	return flag(s.object, "is.dynamic.scope", false) || flag(s.object, "is.parameterized.scope", false)
}

func (i *issue) suggestScope(word string) string {
	var linked []string
	for s := range i.linked(i.client) {
		if s != i.client.own {
			linked = append(linked, s.name)
		}
	}
	return problem.Suggest(word, linked, "leave it out")
}

// linkFix says how a client comes to be linked to a scope.
func (m *Model) linkFix(c *client, s *scope) string {
	declared := "add " + s.name + " to scopes"
	if len(s.audiences) > 0 && !slices.ContainsFunc(s.full.rights, func(right int) bool { return m.rights[right].Scope != "" }) {
		declared = m.declareAudience(s.audiences[0])
	}
	return c.fix(declared, "add "+s.name+" to optionalClientScopes")
}

// declareAudience says what a declaration needs for its tokens to name an audience.
func (m *Model) declareAudience(audience string) string {
	if rights := m.audienceRights[audience]; len(rights) > 0 {
		return "add " + m.rights[rights[0]].Resource + " to mcp_servers or resources"
	}
	if callee := m.clientNamed[audience]; callee != nil {
		audience = callee.name()
	}
	return "add " + audience + " to a2a_calls"
}
