package access

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// reasonsShown limits the optional scopes that are explained one by one as not asked for.
const reasonsShown = 20

// build makes the token of a request that was admitted.
func (i *issue) build() bool {
	i.held = expand([]*holder{i.session.user})
	i.applyScopes()
	visible := i.visibleRoles()
	if i.offline && i.issuesRefreshToken() {
		if !visible[i.holders.roles[roleName{name: "offline_access"}]] {
			return i.refuse(http.StatusBadRequest, "not_allowed", "an offline token needs the role offline_access", "give the role, or leave the scope out")
		}
		i.session.offline = true
	}
	if !i.gatherMappers() || !i.mapRoles(visible) || !i.mapAudiences() {
		return false
	}
	i.mapClaims()
	i.token.User, i.token.session = i.session.user.ref.Name, i.session
	i.token.transient = i.sessionIsTransient()
	i.token.orphan = i.offline && !i.session.offline && !i.token.transient
	slices.SortStableFunc(i.token.Reasons, func(a, b Reason) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return i.setLifespan()
}

func (i *issue) requested(s *scope) bool {
	return i.client.always(s) || slices.Contains(i.request.Scope, s.name)
}

func (i *issue) explain(kind, name string, present bool, why string) {
	i.token.Reasons = append(i.token.Reasons, Reason{Kind: kind, Name: name, Present: present, Why: why})
}

func (i *issue) applyScopes() {
	c, unasked := i.client, 0
	downscoping, _ := i.policyEffect(c, i.request.Grant)
	if i.wantsOpenID() {
		i.token.Scope = append(i.token.Scope, "openid")
	}
	for s := range i.linked(c) {
		i.offline = i.offline || s != c.own && s.name == "offline_access" && i.requested(s)
		switch {
		case s == c.own && downscoping != "" && !slices.Contains(i.request.Subject.Scope, c.object.Text("name")):
			// The policy takes the client for one more scope, which the subject token lacks.
			for _, audience := range s.audiences {
				i.explain("audience", audience, false, "the client policy "+downscoping+" drops the client's own mappers")
			}
		case s == c.own:
			i.scopes = append(i.scopes, s)
		case !i.requested(s):
			if !slices.Contains(stockScopes, s.name) {
				if unasked++; unasked <= reasonsShown {
					i.withhold(s, "optional, and not asked for")
				}
			}
		case downscoping != "" && !slices.Contains(i.request.Subject.Scope, s.name) && (s.inToken || !c.always(s)):
			i.withhold(s, "not in the subject token, which the client policy "+downscoping+" requires")
		case s.gated() && !i.held.meets(s.expanded):
			i.withhold(s, "needs the role "+list(s.gate(), "or"))
		case s.gated() && i.passedBy(s) == nil:
			i.withhold(s, "needs a role of a client that audience= leaves out")
		default:
			i.apply(s)
		}
	}
	slices.Sort(i.token.Scope)
}

// passedBy returns the role by which the user passes a gate. Under audience=, other clients' roles do not count.
func (i *issue) passedBy(s *scope) *holder {
	for _, role := range s.expanded.sorted() {
		if owner := role.role.client; i.held[role] && (owner == "" || len(i.request.Audience) == 0 || slices.Contains(i.request.Audience, owner)) {
			return role
		}
	}
	return nil
}

func (i *issue) withhold(s *scope, why string) {
	i.explain("scope", s.name, false, why)
	for _, audience := range s.audiences {
		i.explain("audience", audience, false, "comes with the scope "+s.name)
	}
}

func (i *issue) apply(s *scope) {
	i.scopes = append(i.scopes, s)
	why := "asked for"
	if i.client.always(s) {
		why = "a default scope"
	}
	if s.gated() {
		why += "; " + i.howHeld(i.passedBy(s))
	}
	if s.inToken {
		i.token.Scope = append(i.token.Scope, s.name)
		i.explain("scope", s.name, true, why)
	} else if !slices.Contains(stockScopes, s.name) {
		i.explain("scope", s.name, false, why+"; it applies, but include.in.token.scope is off")
	}
}

func (i *issue) howHeld(role *holder) string {
	_, previous := walk([]*holder{i.session.user}, down)
	via, _ := trace(role, previous)
	text := cmp.Or(i.session.user.ref.Name, "the person") + " holds " + role.ref.Name
	for _, step := range via {
		text += " through " + step.String()
	}
	return text
}

// visibleRoles returns the user's roles that the client may see.
func (i *issue) visibleRoles() roleSet {
	if i.client.fullScope {
		return i.held
	}
	allowed := slices.Clone(i.holders.ofClient[i.client.id])
	for _, s := range i.scopes {
		allowed = append(allowed, s.roles...)
	}
	visible := expand(allowed)
	maps.DeleteFunc(visible, func(role *holder, _ bool) bool { return !i.held[role] })
	return visible
}

func (i *issue) gatherMappers() bool {
	lightweight := i.client.lightweight
	for _, s := range i.scopes {
		for _, m := range s.mappers {
			if why := m.doubt(lightweight); why != "" {
				return i.doubt(why)
			}
			if m.applies(lightweight) {
				i.mappers = append(i.mappers, m)
			}
		}
	}
	return true
}

// mapRoles renames roles and then adds the hard-coded ones. Mappers of one type run in no fixed order.
func (i *issue) mapRoles(visible roleSet) bool {
	i.roles = make(map[roleName]bool, len(visible))
	for role := range visible {
		i.roles[role.role] = true
	}
	renamed, added := map[roleName]roleName{}, map[roleName]bool{}
	for _, m := range i.mappers {
		to, adds := m.addedRole()
		if from := mapperRole(m.config.Text("role")); m.kind == renameRoleMapper {
			if other, twice := renamed[from]; twice && other != to {
				return i.doubt("two mappers rename the role " + from.String() + ", in no fixed order")
			}
			renamed[from] = to
			added[to] = added[to] || i.roles[from]
		} else if adds {
			added[to] = true
		}
	}
	for from, to := range renamed {
		if _, again := renamed[to]; again && from != to {
			return i.doubt("one mapper renames a role to the name that another renames, in no fixed order")
		}
		delete(i.roles, from)
	}
	maps.DeleteFunc(added, func(_ roleName, is bool) bool { return !is })
	maps.Copy(i.roles, added)
	return true
}

func (i *issue) mapAudiences() bool {
	given, resolved := map[string]string{}, map[string]string{}
	var replacing *mapper
	for _, m := range i.mappers {
		if audience := m.audience(); audience != "" {
			given[audience] = cmp.Or(given[audience], "given by "+m.String())
			if m.kind == fixedClaimMapper {
				replacing = &m
			}
		}
		if m.kind != resolveMapper {
			continue
		}
		for _, role := range slices.SortedFunc(maps.Keys(i.roles), func(a, b roleName) int { return cmp.Compare(b.name, a.name) }) {
			if role.client != "" && role.client != i.client.id {
				resolved[role.client] = fmt.Sprintf("the role %s is in the token, and so %s adds its client", role, m)
			}
		}
	}
	if replacing != nil && len(given) > 1 {
		return i.doubt(replacing.String() + " replaces aud, and other mappers add to it, in no fixed order")
	}
	maps.Copy(resolved, given)
	if !i.narrow(resolved) {
		return false
	}
	i.token.Reasons = slices.DeleteFunc(i.token.Reasons, func(r Reason) bool { return r.Kind == "audience" && resolved[r.Name] != "" })
	for _, audience := range slices.Sorted(maps.Keys(resolved)) {
		if len(i.request.Audience) > 0 && !slices.Contains(i.request.Audience, audience) {
			i.explain("audience", audience, false, "left out by audience=")
			continue
		}
		i.token.Audience = append(i.token.Audience, audience)
		i.explain("audience", audience, true, resolved[audience])
	}
	return true
}

func (i *issue) mapClaims() {
	claims := map[string]presence{}
	if i.sessionIsTransient() {
		claims["sub"] = present
	}
	for _, m := range i.mappers {
		if claim := m.topClaim(); claim != "" && claim != "aud" {
			claims[claim] = max(claims[claim], claimMappers[m.kind].presence(i, m))
		}
		if m.writesStandardRoles() {
			for _, role := range i.rolesWrittenBy(m) {
				if narrowed := i.request.Audience; role.client == "" || len(narrowed) == 0 || slices.Contains(narrowed, role.client) {
					i.token.Roles = append(i.token.Roles, role.String())
				}
			}
		}
	}
	slices.Sort(i.token.Roles)
	i.token.Roles = slices.Compact(i.token.Roles)
	for _, claim := range slices.Sorted(maps.Keys(claims)) {
		switch claims[claim] {
		case present:
			i.token.Claims = append(i.token.Claims, claim)
		case ifSet:
			i.token.ClaimsIfSet = append(i.token.ClaimsIfSet, claim)
		}
	}
}

// list joins names for a sentence, and counts those past the first few.
func list(names []string, conjunction string) string {
	const shown = 4
	if len(names) > shown+1 {
		names = append(slices.Clone(names[:shown]), fmt.Sprintf("%d more", len(names)-shown))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " " + conjunction + " " + names[len(names)-1]
}
