package normal

import (
	"cmp"
	"strings"
	"sync"

	"realmsync/pkg/realm"
)

const uuidLength = 36

// replaceIDs puts names where one object refers to another by its id: in flow overrides and in authorization.
func (d *draft) replaceIDs() {
	flows := map[string]string{}
	for _, flow := range d.flows.all() {
		flows[flow.Text("id")] = flow.Text("alias")
	}
	delete(flows, "")
	names := sync.OnceValue(d.namesByID)
	for _, client := range d.clients.all() {
		overrides := client.Object("authenticationFlowBindingOverrides")
		for binding := range overrides {
			respellField(overrides, binding, func(id string) string { return cmp.Or(flows[id], id) })
		}
		if settings := client.Object("authorizationSettings"); settings != nil {
			replaceAuthorizationIDs(settings, names())
		}
	}
}

// namesByID returns the names by which policies refer to objects.
func (d *draft) namesByID() map[string]string {
	names := map[string]string{}
	note := func(prefix string, objects []realm.Object) {
		for _, object := range objects {
			names[cmp.Or(object.Text("id"), object.Text("_id"))] = prefix + realm.ItemName(object)
		}
	}
	for _, key := range []string{"clients", "clientScopes", "users", "organizations"} {
		note("", d.document.Objects(key))
	}
	roles := d.document.Object("roles")
	note("", roles.Objects("realm"))
	for client := range roles.Object("client") {
		note(client+"/", roles.Object("client").Objects(client))
	}
	eachGroup(d.document, "groups", "", func(group realm.Object, _, path string) { names[group.Text("id")] = path })
	for _, client := range d.clients.all() {
		for _, key := range []string{"resources", "scopes", "policies"} {
			note("", client.Object("authorizationSettings").Objects(key))
		}
	}
	delete(names, "")
	return names
}

func replaceAuthorizationIDs(settings realm.Object, names map[string]string) {
	// Admin permissions name a resource after the id of what it guards, alone or as in client.resource.ID.
	withName := func(text string) string {
		head := text[:max(0, len(text)-uuidLength)]
		if name, ok := names[text[len(head):]]; ok && len(text) >= uuidLength && (head == "" || strings.HasSuffix(head, ".")) {
			return head + name
		}
		return text
	}
	byID := func(text string) string { return withName(cmp.Or(names[text], text)) }
	for _, resource := range settings.Objects("resources") {
		respellField(resource, "name", withName)
		respellField(resource, "owner", byID)
		respellField(resource.Object("owner"), "id", byID)
	}
	for _, policy := range settings.Objects("policies") {
		respellField(policy, "name", withName)
		editPolicyLists(policy, func(key string, list realm.Object) {
			respell(list, key, byID)
			for _, item := range list.Objects(key) {
				respellField(item, "id", byID)
			}
		})
	}
}
