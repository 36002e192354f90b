package keycloak

import "realmsync/pkg/realm"

// wholeTree finds every group, with its roles and attributes. Paging this search would lose groups.
const wholeTree = "/groups?search=%20&briefRepresentation=false&subGroupsCount=false&populateHierarchy=true&" + unpaged

func (r *reader) readGroups() {
	r.list(viewUsers, r.at(wholeTree), func(top []realm.Object) {
		r.set("groups", realm.ListOf(top))
		r.groups = flattenGroups(nil, top)
	})
	r.object(viewUsers, r.at("/groups/count"), func(answer realm.Object) { r.groupCount, _ = answer.Int("count") })
}

// flattenGroups appends each group before its subgroups, without the fields that an export lacks.
func flattenGroups(all, groups []realm.Object) []realm.Object {
	for _, group := range groups {
		delete(group, "access")
		delete(group, "subGroupCount")
		all = flattenGroups(append(all, group), group.Objects("subGroups"))
	}
	return all
}

// adminGroups returns the groups whose members hold an admin role.
func (r *reader) adminGroups(admin map[*role]bool) []realm.Object {
	type key struct{ clientID, name string }
	isAdmin := map[key]bool{}
	for found := range admin {
		isAdmin[key{found.client.Text("clientId"), found.name()}] = true
	}
	var groups []realm.Object
	grants := map[string]bool{}
	for _, group := range r.groups {
		holds := grants[group.Text("parentId")]
		byClient := group.Object("clientRoles").With("", group["realmRoles"])
		for clientID := range byClient {
			for _, name := range byClient.Texts(clientID) {
				holds = holds || isAdmin[key{clientID, name}]
			}
		}
		if grants[group.Text("id")] = holds; holds {
			groups = append(groups, group)
		}
	}
	return groups
}
