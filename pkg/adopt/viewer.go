package adopt

import (
	"slices"

	"realmsync/pkg/declare"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/splice"
)

// The client with which realmsync reads a server.
const (
	viewerID       = "realmsync"
	viewerVariable = "REALMSYNC_SECRET"
)

// Viewer is the view-only client that realmsync needs.
type Viewer struct {
	ClientID string   `json:"client_id"`
	Variable string   `json:"variable"` // that stands for its secret
	Roles    []string `json:"roles"`
	Present  bool     `json:"present"`  // the file already has a client of that id
	Language string   `json:"language"` // of Text: json or yaml, like the realm
	Text     string   `json:"text"`     // the entries to add to the realm's clients and users
}

// NewViewer describes the client for a realm file.
func NewViewer(file *realmfile.File, s Settings) Viewer {
	v := Viewer{ClientID: viewerID, Variable: viewerVariable, Roles: keycloak.ViewRoles(s.Keycloak.Value)}
	v.Present = slices.ContainsFunc(file.Realm.Objects("clients"), func(client realm.Object) bool { return client.Text("clientId") == viewerID })
	rolesClient := "realm-management"
	if s.Realm == "master" {
		rolesClient = "master-realm"
	}
	entries := realm.Object{
		"clients": []any{realm.Object{
			"clientId": viewerID, "secret": declare.Filler(s.Placeholders.Value).Form().Spell(viewerVariable),
			"serviceAccountsEnabled": true, "standardFlowEnabled": false,
			// Keycloak looks up the roles of a lightweight token, so the client needs no scope, and gets none of the realm's defaults.
			"fullScopeAllowed": true, "defaultClientScopes": []any{}, "optionalClientScopes": []any{},
			"attributes": realm.Object{"client.use.lightweight.access.token.enabled": "true"},
		}},
		"users": []any{realm.Object{
			"username": "service-account-" + viewerID, "serviceAccountClientId": viewerID, "enabled": true,
			"clientRoles": realm.Object{rolesClient: realm.ListOf(v.Roles)},
		}},
	}
	if v.Language, v.Text = "yaml", splice.FormatYAML(entries); file.IsJSON() {
		v.Language, v.Text = "json", splice.Format(entries)
	}
	return v
}
