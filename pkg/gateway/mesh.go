package gateway

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/problem"
)

// Mesh is a mesh7 configuration.
type Mesh struct {
	Position problem.Position
	JWT      *JWT // nil if it validates no token
	Policies []Policy

	hasPolicyDir bool // so that there are policies which were not read
}

// JWT is the block auth.jwt.
type JWT struct {
	JWKS       Setting `yaml:"jwks_url"`
	Issuer     Setting `yaml:"issuer"`
	Audience   Setting `yaml:"audience"`
	AgentClaim Setting `yaml:"agent_claim"` // sub by default
}

// Policy holds the rules for the agents whose names match a pattern.
type Policy struct {
	Agent Setting `yaml:"agent"`
	Rules []struct {
		Tools     []string  `yaml:"tools"`
		Action    string    `yaml:"action"`
		Condition *struct{} `yaml:"condition"`
	} `yaml:"rules"`
}

// meshDocument is the main configuration, or a policy on its own as a file in policy_dir holds it.
type meshDocument struct {
	Auth struct {
		JWT *JWT `yaml:"jwt"`
	} `yaml:"auth"`
	Policies  []Policy `yaml:"policies"`
	PolicyDir string   `yaml:"policy_dir"`
	Policy    `yaml:",inline"`
}

func parseMesh(source declare.Source) (*Mesh, error) {
	documents, err := decodeAll[meshDocument](source, "a mesh7 configuration")
	if err != nil {
		return nil, err
	}
	mesh := &Mesh{Position: problem.Position{File: source.Name, Line: 1}}
	for _, d := range documents {
		mesh.JWT, mesh.hasPolicyDir = cmp.Or(d.Auth.JWT, mesh.JWT), mesh.hasPolicyDir || d.PolicyDir != ""
		if mesh.Policies = append(mesh.Policies, d.Policies...); d.Agent.Text != "" {
			mesh.Policies = append(mesh.Policies, d.Policy)
		}
	}
	if j := mesh.JWT; j != nil {
		inFile(source.Name, &j.JWKS, &j.Issuer, &j.Audience, &j.AgentClaim)
	}
	for i := range mesh.Policies {
		inFile(source.Name, &mesh.Policies[i].Agent)
	}
	// mesh7 tries exact names first, then patterns, then "*".
	slices.SortStableFunc(mesh.Policies, func(a, b Policy) int { return a.breadth() - b.breadth() })
	return mesh, nil
}

func (p Policy) breadth() int {
	switch {
	case p.Agent.Text == "*":
		return 2
	case strings.ContainsAny(p.Agent.Text, "*?"):
		return 1
	}
	return 0
}

// Covers reports whether the policy is for an agent of that name.
func (p Policy) Covers(agent string) bool { return matches(p.Agent.Text, agent) }

func matches(pattern, name string) bool {
	isMatch, _ := path.Match(pattern, name) // a malformed pattern matches nothing
	return isMatch || pattern == "*" || pattern == name
}

// NamesAgentsByClient reports whether mesh7 takes a token's client id for the agent's name.
func (m *Mesh) NamesAgentsByClient() bool { return m.JWT != nil && m.JWT.AgentClaim.Text == "azp" }

const meshDenies = "deny"

// actions returns what mesh7 may do with a call. There are several when that depends on the arguments,
// and none when the configuration does not tell.
func (m *Mesh) actions(clientID, tool string) []string {
	if m == nil || m.hasPolicyDir || !m.NamesAgentsByClient() {
		return nil
	}
	var possible []string
	for _, policy := range m.Policies {
		if !policy.Covers(clientID) {
			continue
		}
		for _, rule := range policy.Rules {
			if !slices.ContainsFunc(rule.Tools, func(pattern string) bool { return matches(pattern, tool) }) {
				continue
			}
			if possible = appendNew(possible, rule.Action); rule.Condition == nil {
				return possible
			}
		}
	}
	return appendNew(possible, meshDenies)
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
