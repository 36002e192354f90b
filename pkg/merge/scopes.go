package merge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

func scopeName(scope realm.Object) string { return realm.ScopeName(scope.Text("name")) }

func (m *merger) mergeScopes() {
	existing := map[string]realm.Object{}
	for _, scope := range m.from.Objects(m.stock.fromKey) {
		existing[scopeName(scope)] = scope
	}
	statedGates := gatesIn(m.from)
	wanted, gates := map[string]realm.Object{}, map[string][]string{}
	for _, scope := range m.estate.Scopes {
		switch old := existing[scope.Name]; {
		case m.stock.provides(scope.Name) && (old == nil || m.owns(old)):
			m.checkHandWritten(scope, m.stock.scopes[scope.Name], statedGates[scope.Name])
		case old != nil && !m.owns(old) && !scope.Adopt:
			m.checkHandWritten(scope, old, statedGates[scope.Name])
		case m.stock.scopes[scope.Name] != nil:
			wanted[scope.Name], gates[scope.Name] = withID(m.stockScope(scope.Name), old), scope.Gates
		default:
			wanted[scope.Name], gates[scope.Name] = withID(m.clientScope(scope), old), scope.Gates
		}
	}
	m.addBaseScopes(existing, wanted)
	declared := maps.Clone(wanted)
	for _, name := range m.stillNamed(existing, wanted) {
		wanted[name], gates[name] = existing[name], statedGates[name]
		m.kept = append(m.kept, realm.Ref{Kind: realm.KindClientScope, Name: name})
	}
	standingOf := func(name string) (string, standing) {
		switch {
		case m.owns(existing[name]):
			return name, sorted
		case wanted[name] != nil:
			return name, dropped
		}
		return "", foreign
	}
	m.storeScopes(mergeList(m.from.List(m.stock.fromKey), wanted, func(scope realm.Object) (string, standing) { return standingOf(scopeName(scope)) }))
	m.mergeGates(gates, standingOf)
	dropClientRoleMappings(m.into, func(holder realm.Ref) bool {
		return holder.Kind == realm.KindClientScope && (declared[holder.Name] != nil || m.owns(existing[holder.Name]) && wanted[holder.Name] == nil)
	})
}

func (m *merger) addBaseScopes(existing, wanted map[string]realm.Object) {
	for _, name := range m.config.BaseScopes {
		switch old := existing[name]; {
		case wanted[name] != nil || old != nil && !m.owns(old) || m.stock.provides(name):
		case m.stock.scopes[name] != nil:
			wanted[name] = withID(m.stockScope(name), old)
		case old == nil:
			known := slices.Concat(slices.Collect(maps.Keys(m.stock.scopes)), slices.Collect(maps.Keys(existing)))
			m.problems.Add(m.config.Position("base_scopes", name), fmt.Sprintf("the base scope %q is neither built in nor in %s", name, m.file.Name),
				problem.Suggest(name, known, "add it to the realm file, or remove it here"))
		}
	}
}

// gatesIn returns the realm roles that a realm maps to each client scope.
func gatesIn(document realm.Object) map[string][]string {
	gates := map[string][]string{}
	for _, mapping := range document.Objects("scopeMappings") {
		if holder := realm.MappingHolder(mapping); holder.Kind == realm.KindClientScope {
			gates[holder.Name] = append(gates[holder.Name], mapping.Texts("roles")...)
		}
	}
	return gates
}

func (m *merger) mergeGates(gates map[string][]string, standingOf func(scope string) (string, standing)) {
	wanted := map[string]realm.Object{}
	for name, roles := range gates {
		if len(roles) > 0 {
			wanted[name] = realm.Object{"clientScope": name, "roles": realm.ListOf(roles)}
		}
	}
	setList(m.into, "scopeMappings", mergeList(m.into.List("scopeMappings"), wanted, func(mapping realm.Object) (string, standing) {
		if holder := realm.MappingHolder(mapping); holder.Kind == realm.KindClientScope {
			return standingOf(holder.Name)
		}
		return "", foreign
	}))
}

// checkHandWritten reports what a scope that realmsync may not rewrite lacks of its declaration.
func (m *merger) checkHandWritten(scope *declare.Scope, written realm.Object, gates []string) {
	ref := realm.Ref{Kind: realm.KindClientScope, Name: scope.Name}
	lacks := func(what string, path ...string) {
		where, remedy := "built-in scope "+scope.Name, "add that to the realm file by hand, or remove it here"
		if !m.stock.provides(scope.Name) {
			where, remedy = fmt.Sprintf("hand-written scope %s (%s)", scope.Name, m.position(ref.Kind, ref.Name)), "add that by hand, or "+adoption(scope)
		}
		m.problems.Add(m.estate.Origin(ref, path...), fmt.Sprintf("the %s lacks %s", where, what), remedy)
	}
	if written.Text("protocol") == "saml" {
		lacks("the protocol " + openIDConnect)
	}
	if scope.Audience == "" && len(scope.Resources) > 0 && strings.EqualFold(written.Attribute(inTokenScope), "false") {
		lacks(inTokenScope + ", so no token would name it")
	}
	audiences, claims := accessTokenContent(written)
	if scope.Audience != "" && !audiences[m.spell(scope.Audience)] {
		lacks(fmt.Sprintf("a mapper for the audience %q", scope.Audience))
	}
	for _, claim := range scope.Claims {
		if !claims[claimName(claim)] {
			lacks(fmt.Sprintf("a mapper for the claim %q", claim), "protocolMappers", claim)
		}
	}
	for _, role := range scope.Gates {
		if !slices.Contains(gates, role) {
			lacks(fmt.Sprintf("the role gate %q", role), realm.PartScopeMappings, "realm", role)
		}
	}
}

func adoption(scope *declare.Scope) string {
	switch {
	case scope.Callee != nil:
		return fmt.Sprintf("give the agent %s `adopt: true`", scope.Callee.Name)
	case len(scope.Resources) > 0:
		return fmt.Sprintf("give the resource %s `adopt: true` in %s", scope.Resources[0], declare.ConfigFile)
	}
	return "list the scope under a resource with `adopt: true` in " + declare.ConfigFile
}

func accessTokenContent(scope realm.Object) (audiences, claims map[string]bool) {
	audiences, claims = map[string]bool{}, map[string]bool{}
	for _, mapper := range scope.Objects("protocolMappers") {
		config := mapper.Object("config")
		switch {
		case !config.Bool("access.token.claim"):
		case mapper.Text("protocolMapper") != audienceMapper:
			claims[config.Text("claim.name")] = true
		case config.Text("included.client.audience") != "":
			audiences[config.Text("included.client.audience")] = true
		default:
			audiences[config.Text("included.custom.audience")] = true
		}
	}
	return audiences, claims
}

// stillNamed returns the managed scopes that are no longer declared, but whose name the merged realm still holds:
// in a client's links, the realm's default scopes, a client policy, a consent, or any place that a later Keycloak adds.
func (m *merger) stillNamed(existing, wanted map[string]realm.Object) []string {
	isNamed := map[string]bool{}
	for name, scope := range existing {
		if m.owns(scope) && wanted[name] == nil && !m.stock.provides(name) {
			isNamed[name] = false
		}
	}
	if len(isNamed) == 0 {
		return nil
	}
	for key, value := range m.into {
		if !slices.Contains([]string{scopesKey, legacyScopesKey, "scopeMappings", "clientScopeMappings"}, key) {
			m.markNames(value, isNamed)
		}
	}
	maps.DeleteFunc(isNamed, func(_ string, named bool) bool { return !named })
	return slices.Sorted(maps.Keys(isNamed))
}

func (m *merger) markNames(value any, isNamed map[string]bool) {
	switch v := value.(type) {
	case realm.Object:
		if m.owns(v) && v.Has("clientId") {
			m.markNames(v["defaultClientScopes"], isNamed) // its optional scopes are all declared
			return
		}
		for _, child := range v {
			m.markNames(child, isNamed)
		}
	case []any:
		for _, item := range v {
			m.markNames(item, isNamed)
		}
	case string:
		// Splitting at quotes finds the names in JSON that is held as text, such as an authorization policy's.
		for part := range strings.SplitSeq(v, `"`) {
			if _, isCandidate := isNamed[part]; isCandidate {
				isNamed[part] = true
			}
		}
	}
}
