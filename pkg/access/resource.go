package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Resource is a system that holds data. The realm alone does not say which audiences and scopes guard one.
type Resource struct {
	Name     string   `json:"name"`
	Audience string   `json:"audience"` // the value that it expects in aud
	Scopes   []string `json:"scopes"`
}

// Right is something in a token that opens data: an audience or a scope, never both.
// The audience of a client that exchanges tokens is a call, and a right only if the resource table names it.
type Right struct {
	Resource string `json:"resource,omitempty"` // "" for a scope that belongs to none
	Audience string `json:"audience,omitempty"`
	Scope    string `json:"scope,omitempty"`
}

// Name returns the scope or the audience.
func (r Right) Name() string { return cmp.Or(r.Scope, r.Audience) }

func (r Right) String() string {
	if r.Scope != "" {
		return r.Scope
	}
	return "audience " + r.Audience
}

func compareRights(a, b Right) int {
	return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Audience, b.Audience))
}

// Keycloak's own scopes and audiences describe the person or guard its consoles. They open no data of the estate.
var (
	stockScopes = []string{
		"acr", "address", "basic", "email", "microprofile-jwt", "offline_access", "openid", "organization", "phone",
		"profile", "roles", "service_account", "web-origins",
	}
	stockAudiences = []string{"account", "broker", adminClient}
)

// Resources returns the table that the model was given, the resources that generated scopes name, and one for each
// other audience that is a right.
func (m *Model) Resources() []Resource { return m.resources }

// Rights returns every right of the realm, sorted by resource.
func (m *Model) Rights() []Right { return m.rights }

func (m *Model) indexOf(right Right) int {
	i, _ := slices.BinarySearchFunc(m.rights, right, compareRights)
	return i
}

// indexRights numbers the rights, and notes which of them each scope and client stands for.
func (m *Model) indexRights(table []Resource) {
	m.resources = slices.Concat(table, m.labelledResources(table))
	m.resources = append(m.resources, m.inferResources(m.resources)...)
	listed := map[string]bool{}
	for _, resource := range m.resources {
		if resource.Audience != "" {
			m.rights = append(m.rights, Right{Resource: resource.Name, Audience: resource.Audience})
		}
		for _, name := range resource.Scopes {
			m.rights, listed[name] = append(m.rights, Right{Resource: resource.Name, Scope: name}), true
		}
	}
	for _, s := range m.scopes {
		if !listed[s.name] && s.namesCapability() {
			m.rights = append(m.rights, Right{Scope: s.name})
		}
	}
	slices.SortFunc(m.rights, compareRights)
	m.rights = slices.Compact(m.rights)
	m.audienceRights = map[string][]int{}
	for i, right := range m.rights {
		if right.Scope == "" {
			m.audienceRights[right.Audience] = append(m.audienceRights[right.Audience], i)
		} else if s := m.scopeNamed[right.Scope]; s != nil && s.inToken {
			s.full.rights, s.light.rights = append(s.full.rights, i), append(s.light.rights, i)
		}
	}
	for s := range m.scopesAndClients() {
		for _, p := range s.mappers {
			if p.applies(false) {
				m.addAudience(&s.full, p.audience())
			}
			if p.applies(true) {
				m.addAudience(&s.light, p.audience())
			}
		}
	}
}

func (m *Model) addAudience(to *yield, audience string) {
	to.rights = append(to.rights, m.audienceRights[audience]...)
	if callee := m.clientNamed[audience]; callee != nil && callee.exchanges {
		to.calls = append(to.calls, callee.index)
	}
}

// ResourceAttribute names, on a generated scope, the resources that it guards, with "##" between them.
const ResourceAttribute = "realmsync.resource"

// labelledResources reads the resources that generated scopes name, so that a realm alone has its declared ones.
// The table comes first: a label cannot move what the table has placed.
func (m *Model) labelledResources(table []Resource) []Resource {
	placed, named := map[Right]bool{}, map[string]bool{}
	for _, resource := range table {
		placed[Right{Audience: resource.Audience}], named[resource.Name] = true, true
		for _, name := range resource.Scopes {
			placed[Right{Scope: name}] = true
		}
	}
	found := map[string]Resource{}
	for _, s := range m.scopes {
		for name := range strings.SplitSeq(s.object.Attribute(ResourceAttribute), "##") {
			resource := found[name]
			switch {
			case name == "" || named[name]:
				continue
			case len(s.audiences) > 0 && resource.Audience == "" && !placed[Right{Audience: s.audiences[0]}]:
				resource.Audience = s.audiences[0]
			case s.namesCapability() && !placed[Right{Scope: s.name}]:
				resource.Scopes = append(resource.Scopes, s.name)
			default:
				continue
			}
			resource.Name = name
			found[name] = resource
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Resource) int { return cmp.Compare(a.Name, b.Name) })
}

func (m *Model) inferResources(table []Resource) []Resource {
	known := map[string]bool{}
	for _, audience := range stockAudiences {
		known[audience] = true
	}
	for _, resource := range table {
		known[resource.Audience] = true
	}
	var inferred []Resource
	infer := func(audience string) {
		if c := m.clientNamed[audience]; !known[audience] && (c == nil || !c.exchanges) {
			inferred, known[audience] = append(inferred, Resource{Name: audience, Audience: audience}), true
		}
	}
	for s := range m.scopesAndClients() {
		for _, audience := range s.audiences {
			infer(audience)
		}
		for _, role := range s.mappedRoles {
			if role.client != "" {
				infer(role.client)
			}
		}
	}
	for _, role := range m.anyone.clientRoles {
		infer(role.role.client)
	}
	slices.SortFunc(inferred, func(a, b Resource) int { return cmp.Compare(a.Name, b.Name) })
	return inferred
}

// namesCapability tells a scope such as sales:write from one that only describes the person or asks for an audience.
func (s *scope) namesCapability() bool {
	asksForAudience := len(s.audiences) > 0 && strings.Contains(s.name, "audience")
	return s.inToken && !asksForAudience && !slices.Contains(stockScopes, s.name)
}
