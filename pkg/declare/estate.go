package declare

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"realmsync/pkg/problem"
)

// Estate is a valid set of declarations, with the scopes that they ask for.
type Estate struct {
	Config *Config
	Agents []*Agent // sorted by name
	Scopes []*Scope // sorted by name

	byName, byClientID map[string]*Agent
	scopes             map[string]*Scope
	servers            map[string]*server
	problems           problem.List
}

// Parse reads the agent declarations and compiles them. Its error lists every fault, the configuration's included.
func Parse(config *Config, agents []Source) (*Estate, error) {
	e := &Estate{
		Config: config, problems: slices.Clone(config.problems),
		byName: map[string]*Agent{}, byClientID: map[string]*Agent{}, scopes: map[string]*Scope{}, servers: map[string]*server{},
	}
	var declared []*Agent
	unreadable := map[string]bool{}
	for _, source := range agents {
		found, ok := readAgents(source, &e.problems)
		if declared = append(declared, found...); !ok {
			unreadable[strings.TrimSuffix(path.Base(source.Name), path.Ext(source.Name))] = true
		}
	}
	slices.SortStableFunc(declared, func(a, b *Agent) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.file, b.file)) })
	e.register(declared)
	e.validate(unreadable)
	e.compile()
	if err := e.problems.Err(); err != nil {
		return nil, err
	}
	return e, nil
}

// register indexes the agents, and refuses two with one name, client id or secret variable.
func (e *Estate) register(declared []*Agent) {
	// Keycloak lower-cases the name of a service account, so client ids must differ by more than case.
	byLowerID, byVariable := map[string]*Agent{}, map[string]*Agent{}
	for _, agent := range declared {
		if other := e.byName[agent.Name]; other != nil {
			e.problems.Add(agent.Position("name"), fmt.Sprintf("the name %q is already declared at %s", agent.Name, other.Position("name")), "rename one, or delete the copy")
			continue
		}
		lowerID, variable := strings.ToLower(agent.ClientID), agent.SecretVariable()
		if other := byLowerID[lowerID]; other != nil {
			e.problems.Add(agent.clientIDPosition(), fmt.Sprintf("the client id %q is already taken at %s", agent.ClientID, other.clientIDPosition()), "give each agent its own client_id")
		} else if other := byVariable[variable]; other != nil && !agent.Public {
			e.problems.Add(agent.clientIDPosition(), fmt.Sprintf("the client ids %q and %q (%s) would share the secret variable %s", agent.ClientID, other.ClientID, other.clientIDPosition(), variable),
				"make them differ by more than punctuation")
		}
		if !agent.Public {
			byVariable[variable] = agent
		}
		byLowerID[lowerID], e.byName[agent.Name], e.byClientID[agent.ClientID] = agent, agent, agent
		e.Agents = append(e.Agents, agent)
	}
}

func (a *Agent) clientIDPosition() problem.Position {
	if a.ClientID == a.Name {
		return a.Position("name")
	}
	return a.Position("client_id")
}

// Agent returns the agent of that name or client id, or nil. It is safe on a nil Estate.
func (e *Estate) Agent(nameOrClientID string) *Agent {
	if e == nil {
		return nil
	}
	return cmp.Or(e.byName[nameOrClientID], e.byClientID[nameOrClientID])
}

// AgentOf returns the agent that declares a client, or nil. It is safe on a nil Estate.
func (e *Estate) AgentOf(clientID string) *Agent {
	if e == nil {
		return nil
	}
	return e.byClientID[clientID]
}

// ClientID returns the client id of a declared agent, and any other name as it is.
func (e *Estate) ClientID(name string) string {
	if agent := e.Agent(name); agent != nil {
		return agent.ClientID
	}
	return name
}

// Scope returns the client scope of that name that the declarations ask for, or nil.
func (e *Estate) Scope(name string) *Scope { return e.scopes[name] }

func (e *Estate) agentNames() []string {
	names := make([]string, len(e.Agents))
	for i, agent := range e.Agents {
		names[i] = agent.Name
	}
	return names
}
