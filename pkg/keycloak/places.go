package keycloak

import (
	"cmp"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// place is an object, or a part of one.
type place struct {
	realm.Ref
	part []string
}

func (p place) in(steps ...string) place { return place{p.Ref, slices.Concat(p.part, steps)} }

// places turns the admin API paths of events into the objects that they wrote.
type places struct {
	realmName string
	byID      map[string]place
	gone      map[string]string // by id, the names that events' bodies gave
}

// anyRoles stands for realmRoles and clientRoles alike.
const anyRoles = "roleMappings"

// ownEndpoints are the parts of an object that saving the object does not write.
var ownEndpoints = []string{
	realm.PartRoles, realm.PartScopeMappings, realm.PartMappers, "composites", "defaultClientScopes", "optionalClientScopes",
	"realmRoles", "clientRoles", "groups", "members", "defaultDefaultClientScopes", "defaultOptionalClientScopes",
}

func newPlaces(document realm.Object) *places {
	p := &places{realmName: document.Text("realm"), byID: map[string]place{}, gone: map[string]string{}}
	var note func(at place, object realm.Object)
	note = func(at place, object realm.Object) {
		p.byID[object.Text("id")] = at
		for _, field := range []string{realm.PartRoles, "protocolMappers", realm.PartMappers} {
			for _, item := range object.Objects(field) {
				note(at.in(field, item.Text("name")), item)
			}
		}
		if account := object.Object(realm.PartServiceAccount); account != nil {
			note(at.in(realm.PartServiceAccount), account)
		}
		for providerType := range object.Object("subComponents") {
			for _, component := range object.Object("subComponents").Objects(providerType) {
				p.byID[component.Text("id")] = place{at.Ref, []string{"subComponents"}}
			}
		}
	}
	for _, entry := range realm.Entries(document) {
		note(place{Ref: entry.Ref}, entry.Object)
	}
	delete(p.byID, "")
	return p
}

// learn takes from an event's body the name of its object, and nothing else.
func (p *places) learn(event realm.Object) {
	path := event.Text("resourcePath")
	id := path[strings.LastIndexByte(path, '/')+1:]
	if _, known := p.byID[id]; known || p.gone[id] != "" {
		return
	}
	decoded, _ := realm.Decode([]byte(event.Text("representation")))
	body, _ := decoded.(realm.Object)
	p.gone[id] = cmp.Or(body.Text("clientId"), body.Text("username"), body.Text("alias"), body.Text("path"), body.Text("name"))
}

// collections are the first steps of paths that go on with an object's id.
var collections = map[string]string{
	"clients": realm.KindClient, "client-scopes": realm.KindClientScope, "client-templates": realm.KindClientScope,
	"roles-by-id": realm.KindRole, "groups": realm.KindGroup, "users": realm.KindUser,
	"components": realm.KindComponent, "organizations": realm.KindOrganization,
}

// partNames are the steps after an object's id, as a change names them.
var partNames = map[string]string{
	"default-client-scopes": "defaultClientScopes", "optional-client-scopes": "optionalClientScopes",
	"protocol-mappers": "protocolMappers", "scope-mappings": realm.PartScopeMappings, "authz": "authorizationSettings",
	"client-secret": "secret", "identity-providers": "identityProviders", "federated-identity": "federatedIdentities",
	"default-default-client-scopes": "defaultDefaultClientScopes", "default-optional-client-scopes": "defaultOptionalClientScopes",
	"default-groups": "defaultGroups",
}

// resolve returns a place without a kind for what is no part of a realm's configuration, such as a session.
func (p *places) resolve(event realm.Object) place {
	path := event.Text("resourcePath")
	steps := append(strings.Split(path, "/"), "", "", "", "")
	named := func(kind, name string) place { return place{Ref: realm.Ref{Kind: kind, Name: name}} }
	switch first := steps[0]; {
	case path == "users/profile":
		return named(realm.KindUserProfile, p.realmName)
	case collections[first] != "":
		return p.below(p.object(collections[first], steps[1]), steps[2:])
	case first == "roles":
		return p.below(named(realm.KindRole, steps[1]), steps[2:])
	case first == "identity-provider":
		return p.below(named(realm.KindIdentityProvider, steps[2]), steps[3:])
	case first == "localization":
		return named(realm.KindLocalization, steps[1])
	case first == "authentication":
		return p.authentication(steps[1:])
	case strings.HasPrefix(first, "default-"):
		return named(realm.KindRealm, p.realmName).in(partNames[first], p.object("", steps[1]).Name)
	case first == "" || first == "events" || first == "ui-ext" && steps[1] == "":
		return named(realm.KindRealm, p.realmName)
	case first == "ui-ext" && steps[1] == "role-mapping-delete":
		return p.unmapped(p.object("", steps[3]))
	}
	return place{}
}

func (p *places) object(kind, id string) place {
	if known, ok := p.byID[id]; ok {
		return known
	}
	return place{Ref: realm.Ref{Kind: kind, Name: p.gone[id]}}
}

func (p *places) below(owner place, steps []string) place {
	switch first := steps[0]; first {
	case "":
		return owner
	case "children":
		return place{Ref: realm.Ref{Kind: realm.KindGroup}}
	case "role-mappings":
		if steps[1] == "realm" {
			return owner.in("realmRoles")
		}
		return owner.in("clientRoles")
	case "default-client-scopes", "optional-client-scopes":
		return owner.in(partNames[first], p.object("", steps[1]).Name)
	case realm.PartRoles:
		return owner.in(first, steps[1])
	case "protocol-mappers", realm.PartMappers:
		if mapper, ok := p.byID[cmp.Or(steps[2], steps[1])]; ok {
			return mapper
		}
	}
	return owner.in(cmp.Or(partNames[steps[0]], steps[0]))
}

// unmapped is where the console's own endpoint for taking roles away has written.
func (p *places) unmapped(owner place) place {
	switch {
	case owner.Kind == realm.KindRole || slices.Contains(owner.part, realm.PartRoles):
		return owner.in("composites")
	case owner.Kind == realm.KindClientScope || owner.Kind == realm.KindClient && len(owner.part) == 0:
		return owner.in(realm.PartScopeMappings)
	}
	return owner.in(anyRoles)
}

func (p *places) authentication(steps []string) place {
	switch {
	case steps[0] == "required-actions":
		return place{Ref: realm.Ref{Kind: realm.KindRequiredAction, Name: steps[1]}}
	case steps[0] == "register-required-action":
		return place{Ref: realm.Ref{Kind: realm.KindRequiredAction}}
	case steps[0] == "config":
		return p.object(realm.KindAuthenticatorConfig, steps[1])
	case steps[0] == "executions" && steps[2] == "config":
		return p.object(realm.KindAuthenticatorConfig, steps[3])
	case steps[0] == "flows" && steps[2] == "executions":
		return place{realm.Ref{Kind: realm.KindFlow, Name: steps[1]}, []string{"authenticationExecutions"}}
	}
	return p.object(realm.KindFlow, steps[1])
}
