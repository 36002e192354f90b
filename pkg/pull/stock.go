package pull

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// What an import needs stated together, beyond what the next round would show.

const (
	umaAuthorization = "uma_authorization"
	offlineAccess    = "offline_access"
)

func (e *editor) addCompanions(ref realm.Ref) {
	switch {
	case ref.Name == offlineAccess && (ref.Kind == realm.KindRole || ref.Kind == realm.KindClientScope):
		// Unless the file has both, the import makes its own.
		e.state(realm.Ref{Kind: realm.KindRole, Name: offlineAccess})
		e.state(realm.Ref{Kind: realm.KindClientScope, Name: offlineAccess})
	case ref.Kind == realm.KindRole && ref.Name == e.current.Object.Object("defaultRole").Text("name") && !e.document.Has("defaultRole"):
		e.document["defaultRole"] = e.written(e.current.Object["defaultRole"])
	case ref.Kind == realm.KindClient && ref.Name == "account-console":
		// The import makes a second one along with an account client of its own.
		e.state(realm.Ref{Kind: realm.KindClient, Name: "account"})
	case ref.Kind == realm.KindFlow || ref.Kind == realm.KindAuthenticatorConfig:
		e.stateFlowTree(ref)
	}
}

// stateFlowTree states what a flow leads to and what leads to it: the import makes a built-in flow whole or not at all.
func (e *editor) stateFlowTree(ref realm.Ref) {
	for _, flow := range e.current.Object.Objects("authenticationFlows") {
		self := realm.Ref{Kind: realm.KindFlow, Name: flow.Text("alias")}
		for _, step := range flow.Objects(executions) {
			for _, next := range []realm.Ref{
				{Kind: realm.KindFlow, Name: step.Text("flowAlias")}, {Kind: realm.KindAuthenticatorConfig, Name: step.Text("authenticatorConfig")},
			} {
				if self == ref {
					e.state(next)
				} else if next == ref {
					e.state(self)
				}
			}
		}
	}
}

// scopesKey returns where a scope is to be listed. One of the realm's own must not cost it the built-in ones.
func (e *editor) scopesKey(ref realm.Ref) string {
	switch {
	case e.current.BuiltIn(ref):
		e.spellOutScopes()
	case e.document.Has("clientTemplates"):
		return "clientTemplates"
	case e.document.Has("clientScopes"):
	case e.Form != realm.ConfigCLI && !e.Baseline.HeedsStockScopesAttribute():
		return "clientTemplates"
	default:
		e.document.Child("attributes")[normal.StockScopesAttribute] = "true"
	}
	return "clientScopes"
}

// spellOutScopes stops the import from making the built-in scopes, which the next rounds then state.
func (e *editor) spellOutScopes() {
	if e.document.Has("clientTemplates") {
		e.document["clientScopes"] = e.document["clientTemplates"]
		delete(e.document, "clientTemplates")
	}
	e.document["clientScopes"] = append([]any{}, e.document.List("clientScopes")...)
	if attributes := e.document.Object("attributes"); attributes.Has(normal.StockScopesAttribute) {
		if delete(attributes, normal.StockScopesAttribute); len(attributes) == 0 {
			delete(e.document, "attributes")
		}
	}
}

// leaveOutBuiltIn states the siblings of a built-in object, where the import then does not make it.
func (e *editor) leaveOutBuiltIn(ref realm.Ref) {
	switch ref.Kind {
	case realm.KindClientScope:
		e.spellOutScopes()
	case realm.KindComponent, realm.KindRequiredAction:
		at := e.implied[ref].At
		for _, entry := range realm.Entries(e.current.Object) {
			if entry.Kind == ref.Kind && entry.Ref != ref && len(at) > 0 && slices.Equal(entry.At[:len(at)-1], at[:len(at)-1]) {
				e.state(entry.Ref)
			}
		}
	}
}

// prepare does what must come before an update, and reports whether that is all for this round.
func (e *editor) prepare(t task) bool {
	field, last := t.Path[0], t.Path[len(t.Path)-1]
	switch {
	case t.Kind == realm.KindRealm && (field == "defaultDefaultClientScopes" || field == "defaultOptionalClientScopes"):
		// These lists speak only of the scopes that the file states.
		return e.state(realm.Ref{Kind: realm.KindClientScope, Name: last})
	case t.Kind == realm.KindRealm && strings.HasPrefix(field, "otpPolicy") && !e.document.Has("otpPolicyType"):
		e.document["otpPolicyType"] = e.current.Object["otpPolicyType"]
	case t.Kind == realm.KindRealm && field == "defaultRole":
		e.state(realm.Ref{Kind: realm.KindRole, Name: e.current.Object.Object(field).Text("name")})
	case t.Kind == realm.KindRealm && field != "attributes":
		e.dropMirrors(t)
	case t.Kind == realm.KindRole && field == "composites" && t.After == nil && len(t.Path) > 2:
		// The import puts built-in roles into the default role when it makes them.
		if t.Name == e.current.Object.Object("defaultRole").Text("name") {
			e.state(realm.Ref{Kind: map[string]string{"realm": realm.KindRole, "client": realm.KindClient}[t.Path[1]], Name: t.Path[2]})
		}
	case t.Kind == realm.KindClient && field == "authenticationFlowBindingOverrides" && t.After != nil && e.Form != realm.ConfigCLI:
		if !e.state(t.Ref) {
			t.After = e.flowID(realm.Text(t.After))
			e.edit(e.stated[t.Ref], nil, t.Path, t)
		}
		return true
	}
	return false
}

// dropMirrors removes the realm attribute that would win over a setting. Most bear the setting's name.
// Any other is known by its value, once setting the field has proved not to be enough.
func (e *editor) dropMirrors(t task) {
	attributes := e.document.Object("attributes")
	for name, value := range attributes {
		suspect := strings.HasSuffix(name, t.Path[len(t.Path)-1]) || t.try > 0 && realm.Text(value) == realm.Text(t.Before)
		if suspect && name != normal.StockScopesAttribute && value != "" && !e.current.Object.Object("attributes").Has(name) {
			if delete(attributes, name); anyText(value, realm.HasVariable) {
				e.refusal = holdsPlaceholder
			}
		}
	}
}

// flowID returns the id by which a client names a flow. A flow without one gets an id that follows from its name.
func (e *editor) flowID(alias string) string {
	ref := realm.Ref{Kind: realm.KindFlow, Name: alias}
	e.state(ref)
	flow := e.stated[ref]
	if flow != nil && !flow.Has("id") {
		sum := sha256.Sum256([]byte(e.Live.Object.Text("realm") + "/" + alias))
		flow["id"] = fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	}
	return flow.Text("id")
}

// stateIncludedRoles states the built-in roles that the file's composites name, where the import would make them
// too late: uma_authorization, and those of a built-in client that the file states.
func (e *editor) stateIncludedRoles() {
	roles := e.document.Object("roles")
	stated := map[string]bool{}
	all := roles.Objects("realm")
	for _, role := range all {
		stated["/"+role.Text("name")] = true
	}
	for _, id := range roles.Object("client").Keys() {
		for _, role := range roles.Object("client").Objects(id) {
			stated[id+"/"+role.Text("name")], all = true, append(all, role)
		}
	}
	statesClient := func(id string) bool {
		return slices.ContainsFunc(e.document.Objects("clients"), func(client realm.Object) bool { return client.Text("clientId") == id })
	}
	for _, role := range all {
		composites := role.Object("composites")
		if !stated["/"+umaAuthorization] && slices.Contains(composites.Texts("realm"), umaAuthorization) {
			stated["/"+umaAuthorization] = true
			roles.Append("realm", realm.Object{"name": umaAuthorization})
		}
		for _, id := range composites.Object("client").Keys() {
			for _, name := range composites.Object("client").Texts(id) {
				if !stated[id+"/"+name] && e.current.BuiltIn(realm.Ref{Kind: realm.KindClient, Name: id}) && statesClient(id) {
					stated[id+"/"+name] = true
					roles.Child("client").Append(id, realm.Object{"name": name})
				}
			}
		}
	}
}

// stateEmptyConfigurations gives each executor one: the normal form leaves an empty one out, and the import fails without it.
func (e *editor) stateEmptyConfigurations() {
	for _, profile := range e.document.Object("clientProfiles").Objects("profiles") {
		for _, executor := range profile.Objects("executors") {
			executor.Child("configuration")
		}
	}
}
