package access

import (
	"slices"

	"realmsync/pkg/realm"
)

// Received returns the rights of other clients that travel in tokens addressed to this one. A sender's right counts
// unless it can leave the right out of such a token and also leave this client out of a token with the right.
func (m *Model) Received(id string) []Grant {
	var received []Grant
	for _, sender := range m.senders(id) {
		inEveryToken := m.newHoldings()
		alwaysAddressed := false
		for _, how := range modes {
			if s := m.subjectOf(sender, how); s != nil {
				if src := m.sourceOf(sender, s, Right{Audience: id}); src.scope != nil {
					inEveryToken.add(src.scope.yieldTo(sender))
					// The roles that address one client can address others too.
					alwaysAddressed = alwaysAddressed || src.resolved || sender.always(src.scope)
				}
			}
		}
		for s := range m.linked(sender) {
			if sender.always(s) {
				inEveryToken.add(s.yieldTo(sender))
				if s.resolves {
					m.addResolved(inEveryToken, sender, m.anyone)
				}
			}
		}
		wanted := inEveryToken.rights
		if alwaysAddressed {
			wanted = nil
		}
		received = append(received, m.grants(sender, m.direct, wanted)...)
	}
	return received
}

// senders returns the other clients whose tokens can have this one in aud, whether or not it exchanges them.
func (m *Model) senders(id string) []*client {
	var senders []*client
	for _, c := range m.clients {
		if c.id != id && slices.ContainsFunc(modes, func(how mode) bool {
			s := m.subjectOf(c, how)
			return s != nil && m.sourceOf(c, s, Right{Audience: id}).scope != nil
		}) {
			senders = append(senders, c)
		}
	}
	return senders
}

// Doubt is a mapper whose effect the model cannot tell.
type Doubt struct {
	Why   string
	Cause Cause
}

// Doubts returns the doubtful mappers in a client's tokens, and in those that are addressed to it.
func (m *Model) Doubts(id string) []Doubt {
	if m.clientNamed[id] == nil {
		return nil
	}
	var doubts []Doubt
	seen := map[*scope]bool{}
	for _, c := range append(m.senders(id), m.clientNamed[id]) {
		for s := range m.linked(c) {
			if len(s.doubtful) == 0 || seen[s] {
				continue
			}
			seen[s] = true
			for _, p := range s.doubtful {
				doubts = append(doubts, Doubt{Why: p.anyDoubt(), Cause: p.cause()})
			}
		}
	}
	return doubts
}

// AccountAdminRoles returns the admin roles of a client's service account, if it has a working one.
func (m *Model) AccountAdminRoles(id string) []string {
	c := m.clientNamed[id]
	if c == nil || !c.actsForItself() {
		return nil
	}
	held := expand([]*holder{c.account})
	return roleNames(slices.DeleteFunc(m.adminRoles(), func(role *holder) bool { return !held[role] }))
}

// CanCall reports whether one client can get a token that another may exchange.
func (m *Model) CanCall(caller, callee string) bool {
	to := m.clientNamed[callee]
	return to != nil && m.callsOf(m.clientNamed[caller]).has(to.index)
}

// Unreachable returns the clients that get tokens by exchange alone, and to which no login or service account leads.
func (m *Model) Unreachable() []string {
	reached := newBitset(len(m.clients))
	var queue []*client
	for _, c := range m.clients {
		if c.usable && c.signsIn || c.actsForItself() {
			queue = append(queue, c)
			reached.add(c.index)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for i := range m.callsOf(queue[0]).without(reached) {
			queue = append(queue, m.clients[i])
			reached.add(i)
		}
	}
	var ids []string
	for _, c := range m.clients {
		if c.canExchange() && !reached.has(c.index) {
			ids = append(ids, c.id)
		}
	}
	return ids
}

// UnaskedAudiences returns the resources and the callees that mappers put in each of a client's tokens.
func (m *Model) UnaskedAudiences(id string) (resources, callees []string) {
	c, unasked := m.clientNamed[id], m.newHoldings()
	if c == nil || !c.getsTokens() {
		return nil, nil
	}
	unasked.add(c.own.yieldTo(c))
	for i := range c.defaults.all() {
		unasked.add(m.scopes[i].yieldTo(c))
	}
	for i := range unasked.rights.all() {
		if audience := m.rights[i].Audience; audience != "" && audience != id {
			resources = append(resources, audience)
		}
	}
	for i := range unasked.calls.all() {
		if callee := m.clients[i].id; callee != id && !slices.Contains(resources, callee) {
			callees = append(callees, callee)
		}
	}
	return resources, callees
}

// Linked returns the link between a client and a scope, if there is one.
func (m *Model) Linked(id, scopeName string) (Cause, bool) {
	c, s := m.clientNamed[id], m.scopeNamed[scopeName]
	if c == nil || !c.links(s) {
		return Cause{Ref: realm.Ref{Kind: realm.KindClient, Name: id}}, false
	}
	return c.link(s), true
}

// WithheldFromAccount returns the rights behind a role gate that a client's service account does not pass.
func (m *Model) WithheldFromAccount(id string) []Grant {
	c := m.clientNamed[id]
	self := m.subjectOf(c, forItself)
	if self == nil {
		return nil
	}
	var withheld []Grant
	held := m.direct(c, self).rights
	for _, s := range m.compile(c).gated {
		for _, i := range s.yieldTo(c).rights {
			if !held.has(i) {
				withheld = append(withheld, Grant{Client: id, Right: m.rights[i], Gate: s.gate(), Cause: c.link(s)})
			}
		}
	}
	return withheld
}
