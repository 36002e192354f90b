package keycloak

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// The roles of realm-management that a complete read needs.
const (
	viewRealm         = "view-realm"
	viewClients       = "view-clients"
	viewUsers         = "view-users"
	viewProviders     = "view-identity-providers"
	viewEvents        = "view-events"
	viewAuthorization = "view-authorization"
	viewOrganizations = "view-organizations"
)

const adminClient = "realm-management"

// hiddenBy returns what cannot be read without a role. Where a role is missing Keycloak often answers 200 with
// less, so each role has a request that refuses loudly, and this table says what its refusal casts doubt on.
func hiddenBy(role string) []realm.Gap {
	whole := func(kind string, path ...string) realm.Gap { return realm.Gap{Ref: realm.Ref{Kind: kind}, Path: path} }
	switch role {
	case viewUsers:
		return []realm.Gap{
			whole(realm.KindUser), whole(realm.KindGroup), whole(realm.KindClient, realm.PartServiceAccount),
			whole(realm.KindClient, "authorizationSettings", "policies"),
			whole(realm.KindRealm, "defaultGroups"), whole(realm.KindOrganization, "members"),
		}
	case viewProviders:
		return []realm.Gap{whole(realm.KindIdentityProvider), whole(realm.KindOrganization, "identityProviders")}
	case viewAuthorization:
		return []realm.Gap{whole(realm.KindClient, "authorizationSettings")}
	case viewOrganizations:
		return []realm.Gap{whole(realm.KindOrganization)}
	}
	// Without view-realm or view-clients, roles vanish from whatever names them.
	var all []realm.Gap
	for _, kind := range realm.Kinds() {
		all = append(all, whole(kind.Name))
	}
	return all
}

func (r *reader) reportLacking() {
	roles := slices.Sorted(maps.Keys(r.lacking))
	if r.lacks(viewRealm) || r.lacks(viewClients) {
		r.reading = Reading{Realm: realm.Object{"realm": r.client.config.Realm}, Version: r.reading.Version}
		r.forbid(hiddenBy(viewRealm), roles...)
		return
	}
	for _, role := range roles {
		r.forbid(hiddenBy(role), role)
	}
}

func (r *reader) forbid(gaps []realm.Gap, roles ...string) {
	for _, gap := range gaps {
		gap.Reason, gap.Detail = realm.Forbidden, r.client.lackOf(roles...)
		r.reading.Gaps = append(r.reading.Gaps, gap)
	}
}

func (c *Client) lackOf(roles ...string) string {
	names := "role " + roles[0]
	if len(roles) > 1 {
		names = "roles " + strings.Join(roles, ", ")
	}
	return fmt.Sprintf("%s lacks the %s of the client %s", c.session.account(), names, c.rolesClient())
}

// rolesClient is the client, in the account's own realm, whose roles give access to the realm that is read.
func (c *Client) rolesClient() string {
	if c.session.loginRealm() == masterRealm {
		return c.config.Realm + "-realm"
	}
	return adminClient
}

// claimedRoles are the admin roles that the token shows. It may hold more.
func (r *reader) claimedRoles() []string {
	return r.client.session.claims().Object("resource_access").Object(r.client.rolesClient()).Texts("roles")
}

func (r *reader) unavailable(kind, name, detail string, path ...string) {
	r.reading.Gaps = append(r.reading.Gaps, realm.Gap{Ref: realm.Ref{Kind: kind, Name: name}, Path: path, Reason: realm.Unavailable, Detail: detail})
}

// tally records a count. Fewer objects than the server has are a partial read.
func (r *reader) tally(kind string, read, server int) {
	r.reading.Counts = append(r.reading.Counts, Count{Kind: kind, Read: read, Server: server})
	if read < server {
		r.changed("the server counts %d of the kind %s, and listed %d", server, kind, read)
	}
}

// sortNotes removes the order in which answers arrived.
func (r *reader) sortNotes() {
	slices.SortFunc(r.reading.Counts, func(a, b Count) int { return cmp.Compare(a.Kind, b.Kind) })
	slices.SortFunc(r.reading.Gaps, func(a, b realm.Gap) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), slices.Compare(a.Path, b.Path), cmp.Compare(a.Detail, b.Detail))
	})
}
