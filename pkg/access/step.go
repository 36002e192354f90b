package access

import (
	"maps"
	"slices"
	"strings"
)

// steps lists what clients must send, and accept, to use their gains. Requests are listed for at most stepsShown
// callees of one client: the rest follow the same pattern.
func (m *Model) steps(gains Shift) []Step {
	const stepsShown = 10
	steps, callers := []Step{}, map[string][]string{}
	resources := map[string]Resource{}
	for _, resource := range m.resources {
		resources[resource.Name] = resource
	}
	send := func(id, target string, wanted Resource) {
		if words := m.scopesToAsk(m.clientNamed[id], wanted); len(words) > 0 {
			steps = append(steps, Step{Client: id, Target: target, Scope: "openid " + strings.Join(words, " ")})
		}
	}
	for i, grant := range gains.Direct {
		if grant.Resource == "" {
			send(grant.Client, "", Resource{Scopes: []string{grant.Scope}})
		} else if i == 0 || gains.Direct[i-1].Client != grant.Client || gains.Direct[i-1].Resource != grant.Resource {
			send(grant.Client, grant.Resource, resources[grant.Resource])
		}
	}
	for _, calls := range gains.Calls {
		for i, callee := range calls.Callees {
			if callers[callee] = append(callers[callee], calls.Client); i < stepsShown {
				send(calls.Client, callee, Resource{Audience: callee})
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(callers)) {
		steps = append(steps, Step{Client: id, Callers: callers[id]})
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return strings.Compare(a.Client, b.Client) })
	return steps
}

// scopesToAsk returns the optional scopes that a client must name to get what it may have of a resource.
func (m *Model) scopesToAsk(c *client, wanted Resource) []string {
	var words []string
	ask := func(s *scope) {
		if c.links(s) && !c.always(s) && !slices.Contains(words, s.name) {
			words = append(words, s.name)
		}
	}
	if wanted.Audience != "" {
		src := m.sourceOf(c, m.anyone, Right{Audience: wanted.Audience})
		ask(src.scope)
		if resolves := m.compile(c).resolves; src.scope != nil && src.resolved && !slices.ContainsFunc(resolves, c.always) {
			ask(resolves[0])
		}
	}
	for _, name := range wanted.Scopes {
		ask(m.scopeNamed[name])
	}
	return words
}
