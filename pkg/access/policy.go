package access

import (
	"slices"

	"realmsync/pkg/realm"
)

const downscopeExecutor = "downscope-assertion-grant-enforcer"

// executorGrants lists Keycloak's client policy executors, with the grant types whose outcome each can change.
// A login is taken to send PKCE. An executor that is not listed can change any.
var executorGrants = map[string][]GrantType{
	"consent-required": nil, "full-scope-disabled": nil, "pkce-enforcer": nil, "registration-access-token-rotation-disabled": nil,
	"reject-implicit-grant": nil, "reject-ropc-grant": nil, "saml-avoid-redirect": nil, "saml-secure-client-uris": nil,
	"saml-signature-enforcer": nil, "secure-logout": nil, "secure-signature-algorithm": nil, "suppress-refresh-token-rotation": nil,

	"auth-flow-enforcer": {Login}, "intent-client-bind-checker": {Login}, "secure-client-uris": {Login}, "secure-par-content": {Login},
	"secure-redirect-uris-enforcer": {Login}, "secure-request-object": {Login}, "secure-response-type": {Login}, "secure-session": {Login},

	"confidential-client": {Login}, "use-lightweight-access-token": {Login, ClientCredentials, Exchange},
	downscopeExecutor: {Exchange}, "jwt-claim-enforcer": {Exchange},
}

// policy is an enabled client policy.
type policy struct {
	name       string
	strict     bool
	conditions []realm.Object
	executors  []string
}

func readPolicies(document realm.Object) []policy {
	profiles := map[string]realm.Object{}
	for _, profile := range document.Object("clientProfiles").Objects("profiles") {
		profiles[profile.Text("name")] = profile
	}
	var policies []policy
	for _, object := range document.Object("clientPolicies").Objects("policies") {
		p := policy{name: object.Text("name"), strict: object.Text("mode") == "STRICT", conditions: object.Objects("conditions")}
		for _, name := range object.Texts("profiles") {
			if profiles[name] == nil { // one of the server's global profiles, which no realm shows
				p.executors = append(p.executors, "profile "+name)
			}
			for _, executor := range profiles[name].Objects("executors") {
				p.executors = append(p.executors, executor.Text("executor"))
			}
		}
		if object.Bool("enabled") {
			policies = append(policies, p)
		}
	}
	return policies
}

// vote is a condition's answer. The order is that of precedence within a policy.
type vote int

const (
	abstain vote = iota
	yes
	unsure
	no
)

func voteOf(matches bool) vote {
	if matches {
		return yes
	}
	return no
}

func (p policy) vote(c *client, m *Model, grant GrantType) vote {
	result := abstain
	for _, condition := range p.conditions {
		v := conditionVote(condition, c, m, grant)
		if negated := condition.Object("configuration").Bool("is-negative-logic"); negated && (v == yes || v == no) {
			v = voteOf(v == no)
		}
		if v == abstain && p.strict {
			v = no
		}
		result = max(result, v)
	}
	return result
}

func conditionVote(condition realm.Object, c *client, m *Model, grant GrantType) vote {
	config := condition.Object("configuration")
	switch condition.Text("condition") {
	case "any-client":
		return yes
	case "client-updater-context", "client-updater-source-groups", "client-updater-source-host", "client-updater-source-roles":
		return abstain
	case "client-access-type":
		accessType := "confidential"
		if c.public {
			accessType = "public"
		}
		return voteOf(slices.Contains(config.Texts("type"), accessType))
	case "client-roles":
		return voteOf(slices.ContainsFunc(config.Texts("roles"), func(name string) bool { return m.holders.roles[roleName{c.id, name}] != nil }))
	case "grant-type":
		// The other grant types pass through several events, on some of which this condition abstains.
		if grant == Exchange {
			return voteOf(slices.Contains(config.Texts("grant_types"), string(Exchange)))
		}
	}
	return unsure
}

// policyEffect returns the policy that limits an exchange to the subject token's scopes, and why the outcome of a
// request cannot be told. Either may be "".
func (m *Model) policyEffect(c *client, grant GrantType) (downscoping, doubt string) {
	for _, p := range m.policies {
		v := p.vote(c, m, grant)
		if v == no || v == abstain {
			continue
		}
		for _, executor := range p.executors {
			switch grants, known := executorGrants[executor]; {
			case known && !slices.Contains(grants, grant):
			case executor == downscopeExecutor && v == yes:
				downscoping = p.name
			default:
				doubt = "the client policy " + p.name + " may apply " + executor + ", which realmsync does not model here"
			}
		}
	}
	return downscoping, doubt
}

// Downscoping returns the client policy, if any, under which a client's exchanges cannot add a scope.
func (m *Model) Downscoping(id string) (Cause, bool) {
	c := m.clientNamed[id]
	if c == nil || !c.canExchange() {
		return Cause{}, false
	}
	name, _ := m.policyEffect(c, Exchange)
	return Cause{Ref: realm.Ref{Kind: realm.KindClientPolicy, Name: name}}, name != ""
}
