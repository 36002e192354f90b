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
