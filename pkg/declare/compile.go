package declare

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/problem"
)

// Scope is a client scope that the declarations ask for.
type Scope struct {
	Name      string
	Audience  string   // what it adds to aud; "" for a scope that only names a permission
	Callee    *Agent   // for an A2A scope
	Resources []string // the resources that it guards
	URL       string   // of the resource, on its audience scope
	Claims    []string
	Gates     []string // realm roles
	Adopt     bool
	Narrowed  bool // a gateway sends its audience as audience=, which needs a client of that id
	Position  problem.Position
}

// Link is a client scope as one agent holds it.
type Link struct {
	Scope     *Scope
	Default   bool
	Wildcard  bool   // it comes from a2a_calls: ["*"]
	Key, Item string // the list in the declaration, and the item there
}

// server is a resource that some agent names, with its audience scope.
type server struct {
	key   string // mcp_servers or resources
	first problem.Position
	scope *Scope
}

func (a *Agent) serverLists() iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		_ = yield("mcp_servers", a.MCPServers) && yield("resources", a.Resources)
	}
}

func (e *Estate) compile() {
	e.compileServers()
	callees := e.compileCallees()
	for _, resource := range e.Config.Resources {
		for _, name := range resource.Scopes {
			scope := e.permission(name, e.Config.Position("resources", resource.Name, "scopes", name))
			scope.Resources, scope.Adopt = append(scope.Resources, resource.Name), scope.Adopt || resource.Adopt
		}
	}
	for _, agent := range e.Agents {
		e.link(agent, callees)
	}
	e.Scopes = slices.SortedFunc(maps.Values(e.scopes), func(a, b *Scope) int { return cmp.Compare(a.Name, b.Name) })
	scopes := newVocabulary("scope", "give it to an agent or a resource, or remove it", slices.Collect(maps.Keys(e.scopes)))
	for _, role := range e.Config.Roles {
		for _, name := range role.Scopes {
			if scope := e.scopes[name]; scope != nil {
				scope.Gates = append(scope.Gates, role.Name)
			}
			scopes.require(&e.problems, name, e.Config.Position("roles", role.Name, name))
		}
	}
}

func (e *Estate) compileServers() {
	listed := map[string]Resource{}
	for _, resource := range e.Config.Resources {
		listed[resource.Name] = resource
	}
	for _, agent := range e.Agents {
		for key, names := range agent.serverLists() {
			for _, name := range names {
				at := agent.Position(key, name)
				if e.servers[name] == nil {
					e.servers[name] = &server{key: key, first: at, scope: e.audienceScope(listed[name], name, key, at)}
				}
				s := e.servers[name]
				if s.key != key {
					e.problems.Add(at, fmt.Sprintf("%q is under %s here, and under %s at %s: it would have two audiences", name, key, s.key, s.first), "use the same key in both")
				}
				s.scope.Narrowed = s.scope.Narrowed || agent.Has(Gateway)
			}
		}
	}
}

func defaultAudience(name, key string) string {
	if key == "resources" {
		return name
	}
	return "mcp-" + name
}

func (e *Estate) audienceScope(resource Resource, name, key string, at problem.Position) *Scope {
	if resource.Name != "" {
		at = e.Config.Position("resources", name)
	}
	audience := defaultAudience(name, key)
	return e.define(&Scope{
		Name: cmp.Or(resource.AudienceScope, audience+"-audience"), Audience: cmp.Or(resource.Audience, audience),
		Resources: []string{name}, URL: resource.URL, Claims: resource.Claims, Adopt: resource.Adopt, Position: at,
	})
}

// compileCallees returns the A2A scope of each agent that another one calls.
func (e *Estate) compileCallees() map[string]*Scope {
	var wildcards []*Agent
	for _, agent := range e.Agents {
		for _, name := range agent.A2ACalls {
			if name == everyAgent {
				wildcards = append(wildcards, agent)
			} else if target := e.byName[name]; target != nil {
				target.Called = true
			}
		}
	}
	callees := map[string]*Scope{}
	for _, agent := range e.Agents {
		if agent.inWildcard() && slices.ContainsFunc(wildcards, func(caller *Agent) bool { return caller != agent }) {
			agent.Called = true
		}
		if agent.Called {
			callees[agent.Name] = e.define(&Scope{
				Name: "a2a-" + agent.Name + "-audience", Audience: agent.ClientID, Callee: agent, Adopt: agent.Adopt, Position: agent.Position("name"),
			})
		}
	}
	return callees
}

// calleeOf returns the name in an A2A scope's name.
func calleeOf(scope string) (string, bool) {
	rest, hasPrefix := strings.CutPrefix(scope, "a2a-")
	name, hasSuffix := strings.CutSuffix(rest, "-audience")
	return name, hasPrefix && hasSuffix
}

func (a *Agent) inWildcard() bool { return a.Has(Conversational) || a.Has(Autonomous) }

// define registers a scope that gives an audience.
func (e *Estate) define(scope *Scope) *Scope {
	if other := e.scopes[scope.Name]; other != nil {
		e.problems.Add(scope.Position, fmt.Sprintf("this needs the scope %q, and so does %s", scope.Name, other.Position), "rename one, or give the resource its own audience_scope")
		return other
	}
	e.scopes[scope.Name] = scope
	return scope
}

// permission returns the scope for an item of a `scopes` list.
func (e *Estate) permission(name string, at problem.Position) *Scope {
	scope := e.scopes[name]
	if scope == nil {
		scope = &Scope{Name: name, Position: at}
		e.scopes[name] = scope
	}
	callee, isCall := calleeOf(name)
	if scope.Audience != "" || isCall && e.byName[callee] != nil {
		e.problems.Add(at, fmt.Sprintf("%q is a generated audience scope", name), "remove it here, and name its target under mcp_servers, resources or a2a_calls")
	}
	return scope
}

func (e *Estate) link(a *Agent, callees map[string]*Scope) {
	allDefault := a.ScopeMode == "default" || a.Has(Gateway)
	for _, name := range a.Scopes {
		if !slices.Contains(e.Config.BaseScopes, name) {
			a.Links = append(a.Links, Link{Scope: e.permission(name, a.Position("scopes", name)), Default: allDefault, Key: "scopes", Item: name})
		}
	}
	for key, names := range a.serverLists() {
		for _, name := range names {
			a.Links = append(a.Links, Link{Scope: e.servers[name].scope, Default: allDefault, Key: key, Item: name})
		}
	}
	call := Link{Default: allDefault || a.Has(Frontend), Key: "a2a_calls"}
	for _, name := range a.A2ACalls {
		if call.Scope, call.Item = callees[name], name; call.Scope != nil {
			a.Links = append(a.Links, call)
		}
	}
	if slices.Contains(a.A2ACalls, everyAgent) {
		call.Wildcard, call.Item = true, everyAgent
		a.Links = slices.Grow(a.Links, len(e.Agents))
		for _, target := range e.Agents {
			if _, isNamed := slices.BinarySearch(a.A2ACalls, target.Name); target != a && target.inWildcard() && !isNamed {
				call.Scope = callees[target.Name]
				a.Links = append(a.Links, call)
			}
		}
	}
	slices.SortFunc(a.Links, func(x, y Link) int { return cmp.Compare(x.Scope.Name, y.Scope.Name) })
}

// Link returns how the agent holds a client scope.
func (a *Agent) Link(scope string) (Link, bool) {
	i, found := slices.BinarySearchFunc(a.Links, scope, func(link Link, name string) int { return cmp.Compare(link.Scope.Name, name) })
	if !found {
		return Link{}, false
	}
	return a.Links[i], true
}
