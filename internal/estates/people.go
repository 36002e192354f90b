package estates

import (
	"fmt"
	"math/rand/v2"

	"realmsync/pkg/realm"
)

// handWritten returns the realm before any declaration: alice, and the roles, groups and users that were asked for.
func (o Options) handWritten(random *rand.Rand) realm.Object {
	roleName := func(i int) string { return fmt.Sprintf("role-%05d", i) }
	anyGate := func() string { return domainName(random.IntN(o.domains())) + "-writer" }
	anyRole := func() string {
		if o.Roles == 0 || random.IntN(10) == 0 {
			return anyGate()
		}
		return roleName(random.IntN(o.Roles))
	}
	document := realm.Object{"realm": o.Realm, "enabled": true, "bruteForceProtected": true}

	var roles []any
	for i := range o.Roles {
		role := realm.Object{"name": roleName(i)}
		if i > 0 && i%5 == 0 {
			role["composite"], role["composites"] = true, realm.Object{"realm": []any{roleName(random.IntN(i))}}
		}
		roles = append(roles, role)
	}
	if roles != nil {
		document["roles"] = realm.Object{"realm": roles}
	}

	var paths []string
	var parent realm.Object
	for i := range o.Groups {
		name := fmt.Sprintf("group-%05d", i)
		group := realm.Object{"name": name, "realmRoles": []any{anyRole()}}
		if i%o.GroupDepth == 0 {
			document["groups"], paths = append(document.List("groups"), group), append(paths, "/"+name)
		} else {
			parent["subGroups"], paths = []any{group}, append(paths, paths[i-1]+"/"+name)
		}
		parent = group
	}

	users := []any{person("alice", domainName(0)+"-writer")}
	for i := range o.Users {
		user := person(fmt.Sprintf("user-%05d", i), anyRole())
		if len(paths) > 0 {
			user["groups"] = []any{paths[random.IntN(len(paths))]}
		}
		users = append(users, user)
	}
	document["users"] = users
	return document
}

func person(name, role string) realm.Object {
	return realm.Object{
		"username": name, "enabled": true, "email": name + "@example.test", "firstName": name, "lastName": "Example", "realmRoles": []any{role},
	}
}
