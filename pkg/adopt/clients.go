package adopt

import (
	"cmp"
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// survey is a realm, seen for its agents.
type survey struct {
	realm    *normal.Realm
	model    *access.Model
	scopes   map[string]realm.Object
	stock    map[string]bool         // the scopes that are not the realm's own
	accounts map[string]realm.Object // service accounts, by client id
	agents   []realm.Object
	names    map[string]string // of the agents, by client id
}

func newSurvey(baseline *normal.Baseline, normalised *normal.Realm, model *access.Model) *survey {
	s := &survey{
		realm: normalised, model: model, scopes: map[string]realm.Object{}, stock: map[string]bool{"openid": true},
		accounts: map[string]realm.Object{}, names: map[string]string{},
	}
	for _, scope := range baseline.StockScopes() {
		s.stock[scope.Text("name")] = true
	}
	for _, scope := range normalised.Object.Objects("clientScopes") {
		s.scopes[scope.Text("name")] = scope
	}
	for _, user := range normalised.Object.Objects("users") {
		s.accounts[user.Text("serviceAccountClientId")] = user
	}
	for _, client := range normalised.Object.Objects("clients") {
		if s.isAgent(client) {
			s.agents = append(s.agents, client)
		}
	}
	s.nameAgents()
	return s
}

func exchanges(client realm.Object) bool {
	return client.Object("attributes").Bool("standard.token.exchange.enabled") && !client.Bool("publicClient")
}

func hasAccount(client realm.Object) bool {
	return client.Bool("serviceAccountsEnabled") && !client.Bool("publicClient")
}

func signsIn(client realm.Object) bool {
	return client.Bool("standardFlowEnabled") && len(client.List("redirectUris")) > 0
}

// isAgent reports whether a client exchanges tokens, acts for itself, or signs people in to one that exchanges.
// A resource server and an administrator's robot have service accounts too, and are no agents.
func (s *survey) isAgent(client realm.Object) bool {
	id := client.Text("clientId")
	switch {
	case client.Bool("bearerOnly") || cmp.Or(client.Text("protocol"), "openid-connect") != "openid-connect",
		s.realm.BuiltIn(realm.Ref{Kind: realm.KindClient, Name: id}):
		return false
	case exchanges(client):
		return true
	case hasAccount(client):
		return !client.Bool("authorizationServicesEnabled") && len(s.model.AccountAdminRoles(id)) == 0
	}
	return signsIn(client) && len(s.model.Callees(id)) > 0
}

// nameAgents prefers the name in a scope a2a-NAME-audience, so that callers go on asking for the same scope.
func (s *survey) nameAgents() {
	fromScopes := map[string]string{}
	for _, scope := range s.realm.Object.Objects("clientScopes") {
		if name, ok := between(scope.Text("name"), "a2a-", "-audience"); ok && len(audiencesOf(scope)) == 1 {
			fromScopes[audiencesOf(scope)[0]] = name
		}
	}
	taken := map[string]bool{}
	for _, client := range s.agents {
		id := client.Text("clientId")
		lastPart := id[strings.LastIndexByte(id, '/')+1:] // of an id such as spiffe://example.test/ns/team/sa/planner
		s.names[id] = unused(cmp.Or(plainName(fromScopes[id]), plainName(client.Attribute(declare.NameAttribute)), plainName(lastPart), plainName(id), "agent"), taken)
	}
}

func between(text, prefix, suffix string) (string, bool) {
	rest, hasPrefix := strings.CutPrefix(text, prefix)
	middle, hasSuffix := strings.CutSuffix(rest, suffix)
	return middle, hasPrefix && hasSuffix && middle != ""
}

// audiencesOf returns what the audience mappers of a client or a scope put into access tokens.
func audiencesOf(owner realm.Object) []string {
	var audiences []string
	for _, mapper := range owner.Objects("protocolMappers") {
		config := mapper.Object("config")
		audience := cmp.Or(config.Text("included.client.audience"), config.Text("included.custom.audience"))
		if mapper.Text("protocolMapper") == "oidc-audience-mapper" && config.Bool("access.token.claim") && audience != "" {
			audiences = append(audiences, audience)
		}
	}
	slices.Sort(audiences)
	return slices.Compact(audiences)
}
