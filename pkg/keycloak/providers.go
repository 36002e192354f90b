package keycloak

import (
	"maps"
	"net/http"
	"slices"

	"realmsync/pkg/realm"
)

const unpaged = "first=0&max=2147483647"

func (r *reader) readIdentityProviders() {
	r.list(viewProviders, r.at("/identity-provider/instances?"+inFull+"&"+unpaged), func(providers []realm.Object) {
		r.providers = providers
		r.set("identityProviders", realm.ListOf(providers))
		for _, provider := range providers {
			r.list(viewProviders, r.at("/identity-provider/instances/%s/mappers", provider.Text("alias")), func(mappers []realm.Object) {
				for _, mapper := range mappers {
					r.reading.Realm.Append("identityProviderMappers", mapper)
				}
			})
		}
	})
}

func (r *reader) readOrganizations() {
	sortBy(r.reading.Realm.List("identityProviderMappers"), "id")
	brokers := realm.Object{}
	for _, provider := range r.providers {
		brokers.Append(provider.Text("organizationId"), realm.Object{"alias": provider["alias"]})
		delete(provider, "organizationId")
	}
	if !r.reading.Realm.Bool("organizationsEnabled") {
		return
	}
	r.list(viewOrganizations, r.at("/organizations?"+inFull+"&"+unpaged), func(organizations []realm.Object) {
		claimed := r.claimedRoles()
		// No request refuses query-organizations loudly: it gets an empty list.
		if len(organizations) == 0 && slices.Contains(claimed, "query-organizations") && !slices.ContainsFunc(claimed, showsOrganizations) {
			r.lacking[viewOrganizations] = true
		}
		r.set("organizations", realm.ListOf(organizations))
		for _, organization := range organizations {
			if linked := brokers.List(organization.Text("id")); linked != nil {
				organization["identityProviders"] = linked
			}
			r.readOrganization(organization)
		}
	}).rescue = func(err error) bool {
		tooOld := keycloakAnswered(err, http.StatusForbidden) &&
			!slices.ContainsFunc(r.roles.all, func(known *role) bool { return known.client != nil && known.name() == viewOrganizations })
		if tooOld {
			r.unavailable(realm.KindOrganization, "", "before Keycloak 26.7, only manage-realm shows organizations")
		}
		return tooOld
	}
}

func showsOrganizations(role string) bool {
	return role == viewOrganizations || role == "manage-organizations" || role == "manage-realm"
}

func (r *reader) readOrganization(organization realm.Object) {
	id := organization.Text("id")
	// An older server ignores briefRepresentation, and leaves attributes out of the list.
	if !organization.Has("attributes") {
		r.object(viewOrganizations, r.at("/organizations/%s", id), func(whole realm.Object) { maps.Copy(organization, whole) })
	}
	r.list(viewUsers, r.at("/organizations/%s/members?"+unpaged, id), func(members []realm.Object) {
		byID := map[string]realm.Object{}
		for _, member := range members {
			byID[member.Text("id")] = realm.Object{"username": member["username"], "membershipType": member["membershipType"]}
			organization.Append("members", byID[member.Text("id")])
		}
		r.list(viewOrganizations, r.at("/organizations/%s"+wholeTree, id), func(top []realm.Object) {
			if len(top) > 0 {
				organization["groups"] = realm.ListOf(top)
			}
			for _, group := range flattenGroups(nil, top) {
				r.list(viewUsers, r.at("/organizations/%s/groups/%s/members?"+inBrief+"&"+unpaged, id, group.Text("id")), func(members []realm.Object) {
					for _, member := range members {
						if known := byID[member.Text("id")]; known != nil {
							known.Append("groups", group["id"])
							sortBy(known.List("groups"), "")
						}
					}
				})
			}
		}).mayBeAbsent("HTTP 404") // there is no such path before 26.6
	})
}
