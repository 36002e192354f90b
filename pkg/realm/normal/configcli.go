package normal

import (
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// configCLIPrefix begins the attributes in which keycloak-config-cli keeps its state.
const configCLIPrefix = "de.adorsys.keycloak.config."

func hasConfigCLITraces(document realm.Object) bool {
	return slices.ContainsFunc(document.Object("attributes").Keys(), func(name string) bool { return strings.HasPrefix(name, configCLIPrefix) })
}

// scopeRule says when a file with a clientScopes key still gets the built-in scopes.
type scopeRule int

const (
	byServerVersion scopeRule = iota // from 26.6 on, if its attribute asks for them
	ifAsked                          // on any version, if its attribute asks for them
	always
)

// ForConfigCLI returns the baseline for a file that keycloak-config-cli delivers. That tool makes a realm without
// its scopes and adds them afterwards, so a file that asks for the built-in ones has them on any version.
func (b *Baseline) ForConfigCLI() *Baseline {
	other := *b
	other.scopeRule = ifAsked
	return &other
}

// ForServer returns the baseline for a file that a live realm came from. Where keycloak-config-cli keeps that realm
// and it has every built-in scope, the file's clientScopes key has not suppressed them.
func (b *Baseline) ForServer(reading realm.Object) *Baseline {
	if !hasConfigCLITraces(reading) || !b.listsEveryStockScope(reading) {
		return b
	}
	other := *b
	other.scopeRule = always
	return &other
}

func (b *Baseline) listsEveryStockScope(document realm.Object) bool {
	listed := document.Objects("clientScopes")
	return !slices.ContainsFunc(b.empty.Objects("clientScopes"), func(stock realm.Object) bool {
		return !slices.ContainsFunc(listed, func(scope realm.Object) bool { return scope.Text("name") == stock.Text("name") })
	})
}

// keepsStockScopes reports whether a file with a clientScopes key gets the built-in scopes as well.
func (b *Baseline) keepsStockScopes(document realm.Object) bool {
	asks := document.Object("attributes").Bool(createStockScopes)
	switch b.scopeRule {
	case always:
		return asks || !b.listsEveryStockScope(document)
	case ifAsked:
		return asks
	default:
		return asks && b.since(version{26, 6, 0})
	}
}
