package merge

import (
	"fmt"
	"maps"
	"slices"

	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// An import makes the built-in client scopes only if the file has no clientScopes key. Since 26.6 a realm
// attribute asks for them anyway. Before that only the legacy key adds scopes and leaves the built-in ones.
const (
	scopesKey       = "clientScopes"
	legacyScopesKey = "clientTemplates"
)

var builtInClients = []string{
	"account", "account-console", "admin-cli", "admin-permissions", "broker", "master-realm", "realm-management", "security-admin-console",
}

// stock is what Keycloak brings to this file, and where the file's own scopes must go.
type stock struct {
	scopes map[string]realm.Object

	fromKey, intoKey       string // they differ when the scopes must move for another server
	suppressed             bool   // the file goes without the built-in scopes
	hasServiceAccountScope bool
	fileMajor              int // of an export, whose import runs migrations; 0 for a hand-written file
}

func (m *merger) findStock() stock {
	baseline, err := normal.For(m.config.Keycloak)
	if err != nil {
		m.problems.Add(m.config.Position("keycloak"), err.Error(), "")
		return stock{}
	}
	s := stock{scopes: byName(baseline.StockScopes(), "name")}
	_, _ = fmt.Sscanf(m.from.Text("keycloakVersion"), "%d", &s.fileMajor) // it stays 0 if there is none
	s.fromKey, s.intoKey, s.suppressed = m.placeScopes(baseline)
	s.hasServiceAccountScope = !s.suppressed || byName(m.from.Objects(s.fromKey), "name")[serviceAccountScope] != nil
	return s
}

func (m *merger) placeScopes(baseline *normal.Baseline) (fromKey, intoKey string, suppressed bool) {
	// keycloak-config-cli adds scopes to a realm that has its built-in ones, and does not read the legacy key.
	byConfigCLI := m.config.ViaConfigCLI()
	if byConfigCLI {
		baseline = baseline.ForConfigCLI()
	}
	suppressed = !baseline.MakesStockScopes(m.from)
	allManaged := func(key string) bool {
		return !slices.ContainsFunc(m.from.Objects(key), func(scope realm.Object) bool { return !m.owns(scope) })
	}
	switch hasScopes, hasLegacy := m.from.Has(scopesKey), m.from.Has(legacyScopesKey); {
	case hasLegacy && !hasScopes && byConfigCLI && allManaged(legacyScopesKey):
		return legacyScopesKey, scopesKey, false
	case hasLegacy:
		return legacyScopesKey, legacyScopesKey, suppressed
	case baseline.HeedsStockScopesAttribute():
		return scopesKey, scopesKey, suppressed
	case !hasScopes || m.from.Object("attributes").Bool(normal.StockScopesAttribute) && allManaged(scopesKey):
		return scopesKey, legacyScopesKey, false
	}
	return scopesKey, scopesKey, true
}

// provides reports whether the import makes a scope that the file does not list.
func (s stock) provides(name string) bool {
	switch {
	case s.scopes[name] == nil:
		return false
	case name == "offline_access":
		return true
	case name == "basic" && s.fileMajor > 0 && s.fileMajor < 25:
		// A migration makes it and links it to every client, unless the file has it: then the others would lose sub.
		return true
	}
	return !s.suppressed
}

// stockScope returns a managed copy of a built-in scope, for a file that suppresses it.
func (m *merger) stockScope(name string) realm.Object {
	scope := m.stock.scopes[name].Clone()
	scope["attributes"] = scope.Object("attributes").With(realm.ManagedAttribute, m.config.ID)
	if m.config.Placeholders.ThroughFlux() {
		escapeForFlux(scope.Object("attributes"))
		for _, mapper := range scope.Objects("protocolMappers") {
			escapeForFlux(mapper.Object("config"))
		}
	}
	return scope
}

// escapeForFlux protects Keycloak's own message keys, which Flux would blank.
func escapeForFlux(settings realm.Object) {
	for key, value := range settings {
		if text, ok := value.(string); ok {
			settings[key] = respell(text, realm.Escaped)
		}
	}
}

// storeScopes writes the list of scopes so that the realm has built-in ones exactly if it had them before.
func (m *merger) storeScopes(list []any) {
	s := m.stock
	if s.suppressed {
		m.into[s.intoKey] = list
		return
	}
	if s.fromKey != s.intoKey {
		delete(m.into, s.fromKey)
	}
	setList(m.into, s.intoKey, list)
	switch had, has := m.from.Has(scopesKey), m.into.Has(scopesKey); {
	case has && !had:
		if m.config.Keycloak == "" && !m.config.ViaConfigCLI() {
			m.problems.Add(m.config.Position(), "the way to add a realm's first client scope depends on the server's version", "state it, such as `keycloak: \"26.6\"`")
		}
		m.into["attributes"] = m.from.Object("attributes").With(normal.StockScopesAttribute, "true")
	case had && !has:
		attributes := maps.Clone(m.from.Object("attributes"))
		delete(attributes, normal.StockScopesAttribute)
		if m.into["attributes"] = attributes; len(attributes) == 0 {
			delete(m.into, "attributes")
		}
	}
}
