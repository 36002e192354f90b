package declare

import (
	"fmt"
	"maps"
	"slices"

	"realmsync/pkg/problem"
)

// validate finds keys that contradict each other, and names that lead nowhere.
// A call to a file that could not be read is not reported again.
func (e *Estate) validate(unreadable map[string]bool) {
	agents := newVocabulary("agent", "declare it in agents/, or remove it", e.agentNames())
	for _, agent := range e.Agents {
		e.validateSurfaces(agent)
		for _, name := range agent.A2ACalls {
			switch target := e.byName[name]; {
			case name == everyAgent || target == nil && unreadable[name]:
			case target == nil && e.byClientID[name] != nil:
				e.problems.Add(agent.Position("a2a_calls", name), fmt.Sprintf("%q is a client id", name), fmt.Sprintf("use the agent's name, %q", e.byClientID[name].Name))
			case target == nil:
				agents.require(&e.problems, name, agent.Position("a2a_calls", name))
			case target == agent:
				e.problems.Add(agent.Position("a2a_calls", name), fmt.Sprintf("%s calls itself", name), "remove it: an agent may already exchange its own token")
			case target.Public:
				e.problems.Add(agent.Position("a2a_calls", name), fmt.Sprintf("%s is public, so it cannot exchange a caller's token", name), "remove the call, or `public: true` at "+target.Position("public").String())
			}
		}
	}
	e.validateResourceNames()
}

func (e *Estate) validateSurfaces(a *Agent) {
	if len(a.Surfaces) == 0 {
		return
	}
	if a.Public && !slices.Equal(a.Surfaces, []string{Frontend}) {
		e.problems.Add(a.Position("public"), "a public client has no secret, so it can only be a front end", "remove `public: true`, or write `surfaces: [frontend]`")
	}
	if a.Public && len(a.SecretSharedWith) > 0 {
		e.problems.Add(a.Position("secret_shared_with"), "a public client has no secret to share", "remove secret_shared_with")
	}
	if len(a.ServiceAccountRoles) > 0 && !a.Has(Autonomous) {
		e.problems.Add(a.Position("service_account_roles"), "only an autonomous agent has a service account", "add autonomous to surfaces, or remove service_account_roles")
	}
	hasData := len(a.Scopes)+len(a.MCPServers)+len(a.Resources) > 0
	switch {
	case a.Has(Gateway) && a.ScopeMode == "optional":
		e.problems.Add(a.Position("scope_mode"), "a gateway narrows by audience=, which needs default scopes", "remove scope_mode")
	case !a.Has(Gateway) && a.ScopeMode == "default" && hasData && len(a.A2ACalls) > 0:
		e.problems.Add(a.Position("scope_mode"), fmt.Sprintf("with scope_mode: default, the data audiences of %s would travel in every A2A token", a.Name),
			"remove scope_mode and name the scopes in each request, or split the agent in two")
	}
}

// validateResourceNames takes a listed `resources` as the whole vocabulary of servers and scopes.
func (e *Estate) validateResourceNames() {
	c := e.Config
	var serverNames, scopeNames []string
	for _, resource := range c.Resources {
		serverNames, scopeNames = append(serverNames, resource.Name), append(scopeNames, resource.Scopes...)
	}
	if c.Resources == nil {
		return
	}
	servers := newVocabulary("resource", "list it under `resources:` in "+c.file, serverNames)
	scopes := newVocabulary("scope", "list it among a resource's scopes in "+c.file, append(scopeNames, c.BaseScopes...))
	for _, agent := range e.Agents {
		for key, names := range agent.serverLists() {
			for _, name := range names {
				servers.require(&e.problems, name, agent.Position(key, name))
			}
		}
		for _, name := range agent.Scopes {
			if !isIdentityScope(name) {
				scopes.require(&e.problems, name, agent.Position("scopes", name))
			}
		}
	}
}

// OutsideNames are the names that only the realm file can vouch for.
type OutsideNames struct{ Clients, Roles []string }

// Resolve reports the names that lead neither to a declaration nor to something in the realm file.
func (e *Estate) Resolve(outside OutsideNames) problem.List {
	var problems problem.List
	roleNames := slices.Clone(outside.Roles)
	for _, role := range e.Config.Roles {
		roleNames = append(roleNames, role.Name)
	}
	roles := newVocabulary("role", "list it under `roles:` in "+e.Config.file+", or add it to the realm file's realm roles", roleNames)
	clients := newVocabulary("agent or client", "declare it in agents/, or remove it",
		slices.Concat(e.agentNames(), slices.Collect(maps.Keys(e.byClientID)), outside.Clients))
	for _, name := range e.Config.noData {
		clients.require(&problems, name, e.Config.Position("policy", "no_data", name))
	}
	for _, agent := range e.Agents {
		for _, name := range agent.ServiceAccountRoles {
			roles.require(&problems, name, agent.Position("service_account_roles", name))
		}
		// A holder may be a system with no client. A near miss is a typo, which would hide the sharing from no_data.
		for _, name := range agent.SecretSharedWith {
			if !clients.known[name] && len(name) > 3 && clients.closest(name) != "" {
				clients.require(&problems, name, agent.Position("secret_shared_with", name))
			}
		}
	}
	return problems
}

// vocabulary is the set of names of one kind.
type vocabulary struct {
	kind, remedy string
	names        []string
	known        map[string]bool
	nearest      map[string]string
}

func newVocabulary(kind, remedy string, names []string) vocabulary {
	v := vocabulary{kind: kind, remedy: remedy, names: names, known: map[string]bool{}, nearest: map[string]string{}}
	for _, name := range names {
		v.known[name] = true
	}
	return v
}

// maxSuggestions bounds the search for near names, each of which reads the whole vocabulary.
const maxSuggestions = 200

func (v vocabulary) closest(name string) string {
	if _, isSearched := v.nearest[name]; !isSearched && len(v.nearest) < maxSuggestions {
		v.nearest[name] = problem.Closest(name, v.names)
	}
	return v.nearest[name]
}

func (v vocabulary) require(problems *problem.List, name string, at problem.Position) {
	if v.known[name] {
		return
	}
	remedy := v.remedy
	if near := v.closest(name); near != "" {
		remedy = fmt.Sprintf("did you mean %q? Otherwise %s", near, v.remedy)
	}
	problems.Add(at, fmt.Sprintf("unknown %s %q", v.kind, name), remedy)
}
