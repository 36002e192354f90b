package kctest

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
)

// ViewRoles are the roles that a complete read needs. Older servers lack view-organizations.
var ViewRoles = []string{"view-realm", "view-clients", "view-users", "view-identity-providers", "view-events", "view-organizations"}

// RolesWithOrganizations returns ViewRoles and, before 26.7, the role that it takes to read organizations there.
func (s *Server) RolesWithOrganizations() []string {
	if s.Version < "26.7" {
		return append(slices.Clone(ViewRoles), "manage-realm")
	}
	return ViewRoles
}

// Viewer returns the credentials of a new client in master that may only view a realm, which it leaves as it is.
// The client has the given roles, or else ViewRoles, and is deleted when the test ends.
func (s *Server) Viewer(t testing.TB, realmName string, roles ...string) keycloak.Config {
	t.Helper()
	return s.mustAddViewer(t, "master", realmName, roles)
}

// ViewerInRealm is Viewer with the client in the realm itself, where a comparison finds it.
func (s *Server) ViewerInRealm(t testing.TB, realmName string, roles ...string) keycloak.Config {
	t.Helper()
	return s.mustAddViewer(t, realmName, realmName, roles)
}

func (s *Server) mustAddViewer(t testing.TB, home, realmName string, roles []string) keycloak.Config {
	t.Helper()
	config, remove, err := s.AddViewer(home, realmName, roles...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(remove)
	return config
}

// AddViewer creates, in the realm home, a client that may view the realm realmName. It is for callers outside tests.
func (s *Server) AddViewer(home, realmName string, roles ...string) (config keycloak.Config, remove func(), err error) {
	if len(roles) == 0 {
		roles = ViewRoles
	}
	config = keycloak.Config{URL: s.URL, Realm: realmName, LoginRealm: home, ClientID: "realmsync", ClientSecret: rand.Text()}
	base, rolesClient := "/"+url.PathEscape(home), "realm-management"
	if home == "master" {
		config.ClientID, rolesClient = UniqueName("realmsync"), realmName+"-realm"
	}
	// Each step does nothing once one has failed.
	call := func(method, path string, body any) (reply Reply) {
		if err == nil {
			reply, err = s.Call(method, base+path, body)
		}
		return reply
	}
	get := func(path string) realm.Object {
		answer, _ := realm.Decode(call(http.MethodGet, path, nil).Body)
		return realm.Object{"": answer}
	}
	id := call(http.MethodPost, "/clients", realm.Object{
		"clientId": config.ClientID, "secret": config.ClientSecret, "serviceAccountsEnabled": true, "standardFlowEnabled": false,
		// With these it works in a realm that has no client scopes.
		"fullScopeAllowed": true, "attributes": realm.Object{"client.use.lightweight.access.token.enabled": "true"},
	}).ID
	account := realm.Text(get("/clients/" + id + "/service-account-user").At(realm.Path{"", "id"}))
	container := realm.Text(get("/clients?clientId=" + url.QueryEscape(rolesClient)).At(realm.Path{"", "0", "id"}))
	granted := slices.DeleteFunc(get("/clients/"+container+"/roles").Objects(""), func(role realm.Object) bool {
		return !slices.Contains(roles, role.Text("name"))
	})
	call(http.MethodPost, "/users/"+account+"/role-mappings/clients/"+container, granted)
	return config, func() { _, _ = s.Try(http.MethodDelete, base+"/clients/"+id, nil) }, err
}

// Read reads a realm once, and fails the test on an error.
func Read(t testing.TB, config keycloak.Config, options keycloak.ReadOptions) *keycloak.Reading {
	t.Helper()
	client, err := keycloak.Connect(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close(t.Context())
	reading, err := client.Read(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

// Environment returns the variables that give the realmsync program these credentials.
func Environment(config keycloak.Config) []string {
	return []string{
		"KEYCLOAK_URL=" + config.URL, "KEYCLOAK_REALM=" + config.LoginRealm,
		"KEYCLOAK_CLIENT_ID=" + config.ClientID, "KEYCLOAK_CLIENT_SECRET=" + config.ClientSecret,
	}
}
