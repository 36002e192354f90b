package access_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"realmsync/pkg/realm"
)

type (
	object = realm.Object
	list   = []any
)

const (
	password    = "pw"
	redirectURI = "https://app.example.test/back"
)

// dice makes seeded random realms and requests.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 1))} }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func pick[T any](d dice, items ...T) T { return items[d.IntN(len(items))] }

func (d dice) some(percent int, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(string) bool { return !d.chance(percent) })
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

// randomRealm is a realm file, with the names that requests choose from.
type randomRealm struct {
	dice
	document                              object
	clients, scopes, roles, users, groups []string
	clientRoles                           map[string][]string
	renames                               bool
}

type realmOptions struct {
	stockScopesKey string // the key under which scopes keep Keycloak's own; "" for a realm without those
	downscoping    bool
}

func (d dice) realm(name string, options realmOptions) *randomRealm {
	r := &randomRealm{
		dice: d, clients: numbered("c", 11), scopes: numbered("s", 12), roles: numbered("r", 6), users: numbered("u", 6),
		groups: []string{"/g0", "/g0/g1", "/g0/g1/g2", "/g3"}, clientRoles: map[string][]string{},
	}
	r.clients[1] = "c1.dotted"
	for _, id := range r.clients[:5] {
		r.clientRoles[id] = numbered("cr", 1+d.IntN(2))
	}
	r.document = object{
		"realm": name, "enabled": true, "passwordPolicy": "hashAlgorithm(pbkdf2-sha256) and hashIterations(1)",
		"accessTokenLifespan": pick(d, "600", "1500"), "ssoSessionMaxLifespan": pick(d, "36000", "3000"),
		"clientSessionMaxLifespan": pick(d, "0", "0", "2100"), "offlineSessionMaxLifespanEnabled": d.chance(50), "offlineSessionMaxLifespan": "4200",
		"defaultRole": object{"name": "default-roles-" + name}, "defaultGroups": realm.ListOf(d.some(25, r.groups)),
		"clientScopeMappings": object{},
	}
	r.addRoles("default-roles-" + name)
	r.addScopes(options.stockScopesKey)
	for _, id := range r.clients {
		r.addClient(id)
	}
	r.addPeople("default-roles-" + name)
	if options.downscoping {
		r.addDownscoping()
	}
	return r
}

func (r *randomRealm) add(key string, item object) {
	r.document[key] = append(r.document.List(key), item)
}

func (r *randomRealm) someClientRoles(percent int) object {
	byClient := object{}
	for _, id := range r.clients {
		if names := r.some(percent, r.clientRoles[id]); len(names) > 0 {
			byClient[id] = realm.ListOf(names)
		}
	}
	return byClient
}

func (r *randomRealm) addRoles(defaultRole string) {
	role := func(name string, percent int, further ...string) object {
		others := slices.DeleteFunc(r.some(percent, r.roles), func(other string) bool { return other == name })
		composites := object{"realm": realm.ListOf(append(others, further...)), "client": r.someClientRoles(percent / 2)}
		return object{"name": name, "composite": true, "composites": composites}
	}
	realmRoles, byClient := list{role(defaultRole, 15, "offline_access"), object{"name": "offline_access"}}, object{}
	for _, name := range r.roles {
		realmRoles = append(realmRoles, role(name, 12))
	}
	for _, id := range r.clients {
		for _, name := range r.clientRoles[id] {
			byClient[id] = append(byClient.List(id), role(name, 8))
		}
	}
	r.document["roles"] = object{"realm": realmRoles, "client": byClient}
}

func (r *randomRealm) mapRoles(holder object, percent int) {
	if names := r.some(percent, r.roles); len(names) > 0 {
		r.add("scopeMappings", holder.With("roles", realm.ListOf(names)))
	}
	byClient := r.document.Object("clientScopeMappings")
	for id, names := range r.someClientRoles(percent / 2) {
		byClient[id] = append(byClient.List(id), holder.With("roles", names))
	}
}

func mapper(name, kind string, config ...string) object {
	settings := object{"access.token.claim": "true"}
	for i := 0; i < len(config); i += 2 {
		settings[config[i]] = config[i+1]
	}
	return object{"name": name, "protocol": "openid-connect", "protocolMapper": "oidc-" + kind + "-mapper", "config": settings}
}

func (r *randomRealm) mappers(count int) list {
	mappers := list{}
	for _, name := range numbered("m", count) {
		m := r.mapper(name)
		if r.chance(8) {
			m.Object("config")["access.token.claim"] = "false"
		}
		if r.chance(50) {
			m.Object("config")["lightweight.claim"] = "true"
		}
		mappers = append(mappers, m)
	}
	return mappers
}

func (r *randomRealm) mapper(name string) object {
	claim := pick(r.dice, "tenant", "org.unit", `with\.dot`, "scope")
	switch n := r.IntN(100); {
	case n < 50:
		return mapper(name, "audience", "included.client.audience", pick(r.dice, r.clients...))
	case n < 65:
		return mapper(name, "audience", "included.custom.audience", pick(r.dice, "api0", "api1", "c2"))
	case n < 70:
		return mapper(name, "audience-resolve")
	case n < 77:
		return mapper(name, "hardcoded-role", "role", pick(r.dice, "r0", "made-up", "c0.cr0", "c1.dotted.cr0", "api0.reader"))
	case n < 82 && !r.renames:
		r.renames = true
		return mapper(name, "role-name", "role", pick(r.dice, "r1", "c2.cr0"), "new.role.name", pick(r.dice, "renamed", "c7.renamed"))
	case n < 88:
		return mapper(name, "hardcoded-claim", "claim.name", claim, "claim.value", "x", "jsonType.label", "String")
	case n < 93:
		return mapper(name, "usermodel-attribute", "claim.name", "employeeNumber", "user.attribute", "employeeNumber")
	case n < 96:
		return mapper(name, "group-membership", "claim.name", "teams")
	}
	return mapper(name, "usermodel-realm-role", "claim.name", "flat_roles", "multivalued", "true")
}

func (r *randomRealm) addScopes(stockScopesKey string) {
	key := stockScopesKey
	add := func(name, inToken string, mappers ...any) {
		r.add(key, object{"name": name, "protocol": "openid-connect", "attributes": object{"include.in.token.scope": inToken}, "protocolMappers": mappers})
	}
	if key == "" {
		key = "clientScopes"
		add("basic", "false", mapper("sub", "sub"))
		add("profile", "true", mapper("name", "full-name"), mapper("mail", "usermodel-property", "claim.name", "email", "user.attribute", "email"))
		add("roles", "false", mapper("resolve", "audience-resolve"),
			mapper("realm", "usermodel-realm-role", "claim.name", "realm_access.roles", "multivalued", "true"),
			mapper("client", "usermodel-client-role", "claim.name", "resource_access.${client_id}.roles", "multivalued", "true"))
	} else {
		r.document["attributes"] = object{"CreateDefaultClientScopes": "true"}
	}
	for _, name := range r.scopes {
		add(name, pick(r.dice, "true", "true", "true", "false"), r.mappers(r.IntN(4))...)
		if r.chance(45) {
			r.mapRoles(object{"clientScope": name}, 20)
		}
	}
}

func (r *randomRealm) addClient(id string) {
	signsIn, exchanges := r.chance(50), r.chance(90)
	attributes := object{"standard.token.exchange.enabled": fmt.Sprint(exchanges)}
	for _, setting := range []struct {
		percent     int
		name, value string
	}{
		{25, "access.token.lifespan", pick(r.dice, "900", "7200", "-1")}, {10, "client.session.max.lifespan", "1200"},
		{8, "client.use.lightweight.access.token.enabled", "true"}, {15, "client_credentials.use_refresh_token", "true"}, {10, "use.refresh.tokens", "false"},
	} {
		if r.chance(setting.percent) {
			attributes[setting.name] = setting.value
		}
	}
	defaults := append(r.some(22, r.scopes), r.some(75, []string{"basic", "profile", "roles"})...)
	optionals := slices.DeleteFunc(append(r.some(50, r.scopes), "offline_access"), func(name string) bool { return slices.Contains(defaults, name) })
	client := object{
		"clientId": id, "secret": id, "protocol": "openid-connect", "enabled": r.chance(94), "publicClient": r.chance(8), "bearerOnly": r.chance(3),
		"standardFlowEnabled": signsIn, "directAccessGrantsEnabled": false, "fullScopeAllowed": r.chance(35), "redirectUris": list{redirectURI},
		"consentRequired": r.chance(10) && (!signsIn || !exchanges), // what a person once consented to is not in the realm
		"attributes":      attributes, "protocolMappers": r.mappers(r.IntN(4)), "webOrigins": pick(r.dice, list{}, list{"+"}),
		"defaultClientScopes": realm.ListOf(defaults), "optionalClientScopes": realm.ListOf(optionals),
	}
	client["serviceAccountsEnabled"] = r.chance(65) && !client.Bool("publicClient") && !client.Bool("bearerOnly")
	r.add("clients", client)
	if r.chance(50) {
		r.mapRoles(object{"client": id}, 30)
	}
	if client.Bool("serviceAccountsEnabled") && r.chance(80) {
		r.add("users", r.member(object{"username": "service-account-" + id, "serviceAccountClientId": id}))
	}
}

func (r *randomRealm) member(user object) object {
	user["enabled"], user["groups"] = r.chance(95), realm.ListOf(r.some(20, r.groups))
	return r.withRoles(user, 20)
}

func (r *randomRealm) withRoles(holder object, percent int) object {
	holder["realmRoles"], holder["clientRoles"] = realm.ListOf(r.some(percent, r.roles)), r.someClientRoles(percent)
	if r.chance(30) {
		holder["attributes"] = object{"employeeNumber": list{"7"}}
	}
	return holder
}

func (r *randomRealm) addPeople(defaultRole string) {
	group := func(name string, subGroups ...any) object {
		return r.withRoles(object{"name": name, "subGroups": append(list{}, subGroups...)}, 12)
	}
	r.document["groups"] = list{group("g0", group("g1", group("g2"))), group("g3")}
	for _, name := range r.users {
		user := r.member(object{
			"username": name, "email": name + "@example.test", "firstName": "A", "lastName": "B",
			"credentials": list{object{"type": "password", "value": password}},
		})
		if r.chance(60) {
			user["realmRoles"] = append(user.List("realmRoles"), defaultRole)
		}
		r.add("users", user)
	}
}

func (r *randomRealm) addDownscoping() {
	condition := func(name string, config object) object { return object{"condition": name, "configuration": config} }
	conditions := list{
		condition("client-roles", object{"roles": list{"cr1"}, "is-negative-logic": r.chance(30)}),
		pick(r.dice, condition("any-client", object{}), condition("client-access-type", object{"type": list{"confidential"}}),
			condition("grant-type", object{"grant_types": list{"urn:ietf:params:oauth:grant-type:token-exchange"}})),
	}
	executor := object{"executor": "downscope-assertion-grant-enforcer", "configuration": object{}}
	r.document["clientProfiles"] = object{"profiles": list{object{"name": "down", "executors": list{executor}}}}
	r.document["clientPolicies"] = object{"policies": list{object{"name": "down", "enabled": true, "profiles": list{"down"}, "conditions": conditions}}}
}
