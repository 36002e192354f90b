package keycloak

import (
	"math"

	"realmsync/pkg/realm"
)

// Who holds which role can be asked of each user or of each role, and groups likewise. The reader takes the way
// with fewer requests. It asks roles and groups only if it has listed everyone, or the answers could be huge.

func (r *reader) readMemberships() {
	p := &r.people
	if !p.listed {
		r.findAdmins()
	}
	// A directory's mappers give roles and groups that show on the user alone.
	inverse := p.listed && !p.federated
	byRole, byGroup := inverse && len(r.roles.all) < len(p.byID), inverse && len(r.groups) < len(p.byID)
	for _, found := range p.byID {
		r.askUser(found, !byRole, !byGroup)
	}
	if byRole {
		for _, held := range r.roles.all {
			r.members(r.containerPath(held.client, "/roles/%s/users?"+inBrief, held.name()), func(holder *user) { holder.roles = append(holder.roles, held) })
		}
	}
	if byGroup {
		for _, group := range r.groups {
			r.members(r.at("/groups/%s/members?"+inBrief, group.Text("id")), func(member *user) { member.object.Append("groups", group["path"]) })
		}
	}
}

// members passes over a user who is newer than the list of users.
func (r *reader) members(path string, each func(*user)) {
	r.pages(viewUsers, path, userPage, math.MaxInt, func(page []realm.Object) {
		for _, object := range page {
			if known := r.people.byID[object.Text("id")]; known != nil {
				each(known)
			}
		}
	})
}

func (r *reader) askUser(found *user, roles, groups bool) {
	if found.mapped {
		return
	}
	found.mapped = true
	id := found.object.Text("id")
	if roles {
		r.object(viewUsers, r.at("/users/%s/role-mappings", id), func(mappings realm.Object) { found.roles = r.rolesMapped(mappings) })
	}
	if groups && len(r.groups) > 0 {
		r.list(viewUsers, r.at("/users/%s/groups", id), func(groups []realm.Object) { found.object["groups"] = textsOf(groups, "path") })
	}
}

func (r *reader) findAdmins() {
	each := func(page []realm.Object) {
		for _, object := range page {
			r.askUser(r.remember(object), true, true)
		}
	}
	admin := r.adminRoles()
	for held := range admin {
		r.pages(viewUsers, r.containerPath(held.client, "/roles/%s/users?"+inFull, held.name()), userPage, math.MaxInt, each)
	}
	for _, group := range r.adminGroups(admin) {
		r.pages(viewUsers, r.at("/groups/%s/members?"+inFull, group.Text("id")), userPage, math.MaxInt, each)
	}
}
