package access

import (
	"cmp"
	"maps"
	"slices"

	"realmsync/pkg/realm"
)

func notices(before, after *Model, gains Shift) []Notice {
	list := append(gateNotices(before, after), newCallees(before, gains)...)
	renamed, successors := renames(before, after), make([]*scope, len(before.scopes))
	for i, s := range before.scopes {
		successors[i] = after.scopeNamed[s.name]
	}
	for _, old := range before.clients {
		c := after.clientNamed[old.id]
		if successor := renamed[old]; successor != nil {
			list = append(list, Notice{Effect: Breaks, Code: ClientRenamed, Object: old.own.ref, Items: []string{successor.id}, Cause: successor.setting("clientId")})
		} else if lost := lostGrantTypes(old, c); len(lost) > 0 {
			list = append(list, Notice{Effect: Breaks, Code: ClientStopped, Object: old.own.ref, Items: lost, Cause: old.setting(), Removal: true})
		}
		if old.object.Bool("serviceAccountsEnabled") && (c == nil || !c.object.Bool("serviceAccountsEnabled")) {
			list = append(list, Notice{
				Effect: Irreversible, Code: AccountRemoved, Object: old.own.ref, Items: []string{old.account.ref.Name},
				Cause: old.setting("serviceAccountsEnabled"), Removal: true,
			})
		}
		if c != nil && old.getsTokens() && c.getsTokens() {
			list = append(list, brokenRequests(before, after, old, c, successors)...)
		}
	}
	list = append(append(list, newDownscoping(before, after)...), newDoubts(before, after)...)
	order := []Effect{SideEffect, Breaks, Irreversible}
	slices.SortStableFunc(list, func(a, b Notice) int {
		return cmp.Compare(slices.Index(order, a.Effect), slices.Index(order, b.Effect))
	})
	return list
}

func (c *client) getsTokens() bool { return c.actsForUser() || c.actsForItself() }

func gateNotices(before, after *Model) []Notice {
	list := []Notice{}
	for _, s := range after.scopes {
		switch old := before.scopeNamed[s.name]; {
		case old == nil || old.gated() == s.gated():
		case old.gated():
			list = append(list, Notice{Effect: SideEffect, Code: ScopeOpened, Object: s.ref, Items: old.gate(), Cause: old.mappings(), Removal: true})
		default:
			list = append(list, Notice{Effect: SideEffect, Code: ScopeGated, Object: s.ref, Items: s.gate(), Cause: s.mappings()})
		}
	}
	return list
}

// newCallees finds the new clients that are called by older ones which call every agent, as "*" does unasked.
func newCallees(before *Model, gains Shift) []Notice {
	agents := 0
	for _, c := range before.clients {
		if c.isAgent() {
			agents++
		}
	}
	callers := map[string][]string{}
	for _, calls := range gains.Calls {
		old := before.clientNamed[calls.Client]
		if old == nil || !before.callsEveryAgent(old, agents) {
			continue
		}
		for _, callee := range calls.Callees {
			if before.clientNamed[callee] == nil {
				callers[callee] = append(callers[callee], old.id)
			}
		}
	}
	var list []Notice
	for _, id := range slices.Sorted(maps.Keys(callers)) {
		ref := realm.Ref{Kind: realm.KindClient, Name: id}
		list = append(list, Notice{Effect: SideEffect, Code: CalledByMany, Object: ref, Items: callers[id], Cause: Cause{Ref: ref}})
	}
	return list
}

func (c *client) isAgent() bool {
	return c.canExchange() && c.managed
}

func (m *Model) callsEveryAgent(c *client, agents int) bool {
	called := 0
	for i := range m.callsOf(c).all() {
		if m.clients[i].isAgent() {
			called++
		}
	}
	if c.isAgent() {
		agents--
	}
	return called > 1 && called == agents
}

// renames pairs each removed client with the added one that has its declaration's name.
func renames(before, after *Model) map[*client]*client {
	added := map[string]*client{}
	for _, c := range after.clients {
		if before.clientNamed[c.id] == nil {
			added[c.name()] = c
		}
	}
	renamed := map[*client]*client{}
	for _, old := range before.clients {
		if after.clientNamed[old.id] == nil {
			renamed[old] = added[old.name()]
		}
	}
	return renamed
}

func lostGrantTypes(old, c *client) []string {
	var has Client
	if c != nil {
		has = c.summary()
	}
	var lost []string
	had := old.summary()
	if had.SignsIn && !has.SignsIn {
		lost = append(lost, "sign-in")
	}
	if had.Itself && !has.Itself {
		lost = append(lost, "client credentials")
	}
	if had.Exchanges && !has.Exchanges {
		lost = append(lost, "token exchange")
	}
	return lost
}

// brokenRequests finds what changes for code that goes on sending the same requests.
func brokenRequests(before, after *Model, old, c *client, successors []*scope) []Notice {
	var list []Notice
	add := func(code NoticeCode, item string, cause Cause) {
		at := slices.IndexFunc(list, func(n Notice) bool { return n.Code == code })
		if at < 0 {
			at, list = len(list), append(list, Notice{Effect: Breaks, Code: code, Object: c.own.ref, Cause: cause, Removal: true})
		}
		list[at].Items = append(list[at].Items, item)
	}
	for i := range old.optionals.without(old.defaults) {
		if s := before.scopes[i]; !c.links(successors[i]) {
			add(ScopeRevoked, s.name, old.link(s))
		}
	}
	for i := range old.defaults.all() {
		if s := successors[i]; c.links(s) && !c.always(s) {
			add(ScopeNowAsked, s.name, old.link(before.scopes[i]))
		}
	}
	had, has := before.claimsOf(old), after.claimsOf(c)
	for _, claim := range slices.Sorted(maps.Keys(had)) {
		if _, kept := has[claim]; !kept {
			add(ClaimsLost, claim, had[claim].cause())
		}
	}
	return list
}

// claimsOf returns the claims that a client's tokens can carry without a scope being asked for, or by asking for one
// that is not Keycloak's own, each with a mapper that gives it.
func (m *Model) claimsOf(c *client) map[string]mapper {
	claims, lightweight := map[string]mapper{}, c.lightweight
	for s := range m.linked(c) {
		if !s.makesClaims || !c.always(s) && slices.Contains(stockScopes, s.name) {
			continue
		}
		for _, p := range s.mappers {
			if claim := p.topClaim(); claim != "" && claim != "aud" && p.applies(lightweight) {
				claims[claim] = p
			}
		}
	}
	return claims
}

func newDownscoping(before, after *Model) []Notice {
	notice := Notice{Effect: Breaks, Code: Downscoped, Object: after.holders.everyone.ref}
	for _, c := range after.clients {
		if cause, is := after.Downscoping(c.id); is {
			if _, was := before.Downscoping(c.id); !was && before.clientNamed[c.id] != nil {
				notice.Items, notice.Cause = append(notice.Items, c.id), cause
			}
		}
	}
	if len(notice.Items) == 0 {
		return nil
	}
	return []Notice{notice}
}

// newDoubts finds the mappers that can change access in ways that the model cannot tell, if they are new or edited.
func newDoubts(before, after *Model) []Notice {
	known := map[string]mapper{}
	for s := range before.scopesAndClients() {
		for _, p := range s.doubtful {
			known[p.String()] = p
		}
	}
	var list []Notice
	for s := range after.scopesAndClients() {
		for _, p := range s.doubtful {
			if old, ok := known[p.String()]; !ok || old.kind != p.kind || !realm.Equal(old.config, p.config) {
				list = append(list, Notice{Effect: SideEffect, Code: NotPredictable, Object: s.ref, Items: []string{p.anyDoubt()}, Cause: p.cause()})
			}
		}
	}
	return list
}
