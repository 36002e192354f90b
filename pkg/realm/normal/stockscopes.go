package normal

import (
	"slices"

	"realmsync/pkg/realm"
)

// StockScopesAttribute is the realm attribute by which a file with a clientScopes key asks for the built-in scopes too.
const StockScopesAttribute = "CreateDefaultClientScopes"

// scopeRule says when a file with a clientScopes key still gets the built-in scopes.
type scopeRule int

const (
	byServerVersion scopeRule = iota // from 26.6 on, if its attribute asks for them
	ifAsked                          // on any version, if its attribute asks for them
	always
)

// HeedsStockScopesAttribute reports whether a file can ask for the built-in scopes beside its own.
func (b *Baseline) HeedsStockScopesAttribute() bool {
	return b.scopeRule != byServerVersion || b.since(version{26, 6, 0})
}

// MakesStockScopes reports whether the import of a file makes the built-in client scopes.
func (b *Baseline) MakesStockScopes(document realm.Object) bool {
	return !document.Has("clientScopes") || b.HeedsStockScopesAttribute() && document.Object("attributes").Bool(StockScopesAttribute)
}

// keepsStockScopes also counts the built-in scopes that the live realm shows to have been there before the file.
func (b *Baseline) keepsStockScopes(document realm.Object) bool {
	return b.MakesStockScopes(document) || b.scopeRule == always && !b.listsEveryStockScope(document)
}

func (b *Baseline) listsEveryStockScope(document realm.Object) bool {
	listed := document.Objects("clientScopes")
	return !slices.ContainsFunc(b.empty.Objects("clientScopes"), func(stock realm.Object) bool {
		return !slices.ContainsFunc(listed, func(scope realm.Object) bool { return scope.Text("name") == stock.Text("name") })
	})
}
