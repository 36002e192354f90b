package access

import (
	"slices"

	"realmsync/pkg/realm"
)

// blame finds the first thing on the way from a client to a right that the other realm lacks.
func (k comparison) blame(c *client, how mode, src source, right Right) Cause {
	other := k.lacks.clientNamed[c.id]
	if other == nil {
		return src.cause(c, right)
	}
	otherScope := other.own
	if src.scope != c.own {
		if otherScope = k.lacks.scopeNamed[src.scope.name]; !other.links(otherScope) {
			return c.link(src.scope)
		}
	}
	otherSubject := k.lacks.subjectOf(other, how)
	switch {
	case otherSubject == nil:
		return blameMode(c, other, how)
	case right.Audience != "" && c.lightweight != other.lightweight:
		return c.setting("attributes", lightweightAttribute)
	case src.resolved:
		return k.blameResolved(c, other, how, src, right)
	case right.Scope != "" && !otherScope.inToken:
		return Cause{Ref: src.scope.ref, Path: []string{"attributes", "include.in.token.scope"}}
	case right.Audience != "" && !otherScope.gives(other, right.Audience):
		return src.scope.mapperFor(right.Audience)
	case !otherSubject.passes(otherScope):
		return k.blameAccount(c, src.scope.expanded.sorted(), src.scope.mappings())
	}
	return src.cause(c, right)
}

func blameMode(c, other *client, how mode) Cause {
	switch {
	case how == forItself && other.account != nil && !isEnabled(other.account.object):
		return c.account.at("enabled")
	case how == forItself:
		return blameSetting(c, other, []string{"serviceAccountsEnabled"})
	case c.signsIn:
		return blameSetting(c, other, signInSetting(c.object))
	}
	return blameSetting(c, other, []string{"attributes", exchangeAttribute})
}

// blameSetting points at the switch of a grant type, unless what differs is a setting that stops the whole client.
func blameSetting(c, other *client, grantSwitch []string) Cause {
	for _, field := range []string{"enabled", "bearerOnly", "protocol", "publicClient"} {
		if !realm.Equal(c.object[field], other.object[field]) {
			return c.setting(field)
		}
	}
	return c.setting(grantSwitch...)
}

func (k comparison) blameResolved(c, other *client, how mode, src source, right Right) Cause {
	if len(k.lacks.compile(other).resolves) == 0 {
		s := k.has.compile(c).resolves[0]
		if s != c.own && !other.links(k.lacks.scopeNamed[s.name]) {
			return c.link(s)
		}
		return s.mappers[slices.IndexFunc(s.mappers, func(p mapper) bool { return p.kind == resolveMapper })].cause()
	}
	switch {
	case len(src.roles) == 0:
		return src.scope.mapperFor(right.Audience)
	case c.fullScope && !other.fullScope:
		return c.setting("fullScopeAllowed")
	}
	role := slices.MinFunc(src.roles, func(a, b *holder) int { return compareHolders(a.ref, b.ref) })
	fallback := src.scope.mappings()
	if k.lacks.holders.byRef[role.ref] == nil {
		fallback = role.at()
	}
	if how == forItself {
		return k.blameAccount(c, []*holder{role}, fallback)
	}
	return fallback
}

// blameAccount points at the new step by which a client's service account holds one of the roles, if there is one.
func (k comparison) blameAccount(c *client, roles []*holder, fallback Cause) Cause {
	order, previous := walk([]*holder{c.account}, down)
	for _, h := range order {
		if !slices.Contains(roles, h) {
			continue
		}
		for ; previous[h] != nil; h = previous[h] {
			if !k.lacks.holders.includes(previous[h].ref, h.ref) {
				fallback = previous[h].inclusion(h)
			}
		}
		break
	}
	return fallback
}

func (hs holders) includes(ref, other realm.Ref) bool {
	h := hs.byRef[ref]
	return h != nil && slices.ContainsFunc(h.includes, func(included *holder) bool { return included.ref == other })
}

// inclusion points at the entry by which h includes another holder.
func (h *holder) inclusion(other *holder) Cause {
	var path []string
	switch role := other.role; {
	case h.ref.Kind == realm.KindRealm && !other.isRole():
		path = []string{"defaultGroups", other.ref.Name}
	case h.ref.Kind == realm.KindRealm:
		path = []string{"defaultRole"}
	case h.ref.Kind == realm.KindUser && !other.isRole():
		path = []string{"groups", other.ref.Name}
	case !other.isRole(): // a subgroup, which includes its parent
	case h.isRole() && role.client == "":
		path = []string{"composites", "realm", role.name}
	case h.isRole():
		path = []string{"composites", "client", role.client, role.name}
	case role.client == "":
		path = []string{"realmRoles", role.name}
	default:
		path = []string{"clientRoles", role.client, role.name}
	}
	return h.at(path...)
}

// at points into a holder. Client roles and service accounts lie in their client.
func (h *holder) at(path ...string) Cause {
	switch {
	case h.role.client != "":
		return Cause{Ref: realm.Ref{Kind: realm.KindClient, Name: h.role.client}, Path: append([]string{realm.PartRoles, h.role.name}, path...)}
	case h.isServiceAccount():
		owner := realm.Ref{Kind: realm.KindClient, Name: h.object.Text("serviceAccountClientId")}
		return Cause{Ref: owner, Path: append([]string{realm.PartServiceAccount}, path...)}
	}
	return Cause{Ref: h.ref, Path: path}
}

// mappings points at a scope's role scope mappings.
func (s *scope) mappings() Cause { return Cause{Ref: s.ref, Path: []string{realm.PartScopeMappings}} }
