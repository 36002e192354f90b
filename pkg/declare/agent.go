package declare

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/problem"
)

// The surfaces.
const (
	Conversational = "conversational"
	Autonomous     = "autonomous"
	Frontend       = "frontend"
	Gateway        = "gateway"
)

// everyAgent in a2a_calls stands for every other conversational or autonomous agent.
const everyAgent = "*"

// Agent is one declaration. Its lists are sorted sets.
type Agent struct {
	Name, ClientID      string
	Surfaces            []string
	Scopes              []string
	ScopeMode           string // "", "optional" or "default"
	MCPServers          []string
	Resources           []string
	A2ACalls            []string // as written, with "*"
	ServiceAccountRoles []string
	TokenLifespan       int // seconds; 0 for the realm's
	RedirectURIs        []string
	PostLogoutURIs      []string
	Public              bool
	Enabled             bool
	Framework           string
	Limits              map[string]string
	Owner, Description  string
	SecretSharedWith    []string // agents' names, client ids or outside holders: see Estate.ClientID
	Adopt               bool

	Links  []Link // compiled: its client scopes beyond the base ones, sorted
	Called bool   // compiled: another agent calls it

	places
}

// Has reports whether the agent has a surface.
func (a *Agent) Has(surface string) bool { return slices.Contains(a.Surfaces, surface) }

// Exchanges reports whether the agent's client may exchange tokens.
func (a *Agent) Exchanges() bool { return a.Called || a.Has(Conversational) || a.Has(Gateway) }

// SecretVariable names the placeholder of the agent's secret.
func (a *Agent) SecretVariable() string { return SecretVariable(a.ClientID) }

// SecretVariable gives UPPER_SNAKE(clientID)_SECRET.
func SecretVariable(clientID string) string {
	name := strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return r
		}
		return '_'
	}, clientID)
	if name != "" && name[0] <= '9' {
		name = "_" + name // a variable cannot start with a digit
	}
	return strings.ToUpper(name) + "_SECRET"
}

var agentFields = fields[Agent]{
	"name":      func(r *reader, a *Agent, n *yaml.Node) { a.Name = r.text(n, plainName) },
	"client_id": func(r *reader, a *Agent, n *yaml.Node) { a.ClientID = r.text(n, all(realmKey, atMost(maxClientID))) },
	"surfaces": func(r *reader, a *Agent, n *yaml.Node) {
		if a.Surfaces = r.texts(n, oneOf(Conversational, Autonomous, Frontend, Gateway)); len(items(n)) == 0 {
			r.fault(n, "surfaces is empty", "list conversational, autonomous, frontend or gateway; `enabled: false` retires an agent")
		}
	},
	"scopes":                func(r *reader, a *Agent, n *yaml.Node) { a.Scopes = r.texts(n, scopeName) },
	"scope_mode":            func(r *reader, a *Agent, n *yaml.Node) { a.ScopeMode = r.text(n, oneOf("optional", "default")) },
	"mcp_servers":           func(r *reader, a *Agent, n *yaml.Node) { a.MCPServers = r.texts(n, plainName) },
	"resources":             func(r *reader, a *Agent, n *yaml.Node) { a.Resources = r.texts(n, plainName) },
	"a2a_calls":             func(r *reader, a *Agent, n *yaml.Node) { a.A2ACalls = r.texts(n, callee) },
	"service_account_roles": func(r *reader, a *Agent, n *yaml.Node) { a.ServiceAccountRoles = r.texts(n, realmKey) },
	"token_lifespan":        func(r *reader, a *Agent, n *yaml.Node) { a.TokenLifespan = r.seconds(n) },
	"redirect_uris":         func(r *reader, a *Agent, n *yaml.Node) { a.RedirectURIs = r.texts(n, uri) },
	"post_logout_uris":      func(r *reader, a *Agent, n *yaml.Node) { a.PostLogoutURIs = r.texts(n, uri) },
	"public":                func(r *reader, a *Agent, n *yaml.Node) { a.Public = r.flag(n) },
	"enabled":               func(r *reader, a *Agent, n *yaml.Node) { a.Enabled = r.flag(n) },
	"framework":             func(r *reader, a *Agent, n *yaml.Node) { a.Framework = r.text(n, prose) },
	"limits":                func(r *reader, a *Agent, n *yaml.Node) { a.Limits = r.table(n, plainName, all(filled, prose)) },
	"owner":                 func(r *reader, a *Agent, n *yaml.Node) { a.Owner = r.text(n, prose) },
	"description":           func(r *reader, a *Agent, n *yaml.Node) { a.Description = r.text(n, prose) },
	"secret_shared_with":    func(r *reader, a *Agent, n *yaml.Node) { a.SecretSharedWith = r.texts(n, realmKey) },
	"adopt":                 func(r *reader, a *Agent, n *yaml.Node) { a.Adopt = r.flag(n) },
}

// readAgents returns a file's declarations, one for each document. ok is false if one could not be named.
func readAgents(source Source, problems *problem.List) (agents []*Agent, ok bool) {
	roots, ok := documents(source, problems)
	if ok && len(roots) == 0 {
		// Passing over a file that a failed save emptied would remove its client.
		problems.Add(problem.Position{File: source.Name}, "the file holds no declaration", "write `name:` and `surfaces:`, or delete the file to remove its agent")
		return nil, false
	}
	for _, root := range roots {
		r := newReader(source.Name, root, problems)
		agent := &Agent{Enabled: true, places: r.places}
		if agentFields.read(r, agent, root, "name", "surfaces"); agent.Name == "" {
			ok = false
			continue
		}
		agent.ClientID = cmp.Or(agent.ClientID, agent.Name)
		agents = append(agents, agent)
	}
	return agents, ok
}
