package gateway

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"realmsync/pkg/problem"
)

// Endpoint is a route of Kong's with the MCP plugins that run on it.
type Endpoint struct {
	Service string
	Paths   []string
	Auth    *Auth  // nil without ai-mcp-oauth2
	Proxy   *Proxy // nil without ai-mcp-proxy
}

// Auth is the configuration of the plugin ai-mcp-oauth2.
type Auth struct {
	Resource      Setting   `yaml:"resource"`
	Servers       []Setting `yaml:"authorization_servers"`
	JWKS          Setting   `yaml:"jwks_endpoint"`
	Introspection Setting   `yaml:"introspection_endpoint"`
	ClientID      Setting   `yaml:"client_id"`
	Relaxed       Setting   `yaml:"insecure_relaxed_audience_validation"`
	PassesToken   Setting   `yaml:"passthrough_credentials"`

	Position problem.Position `yaml:"-"`
}

// Is reports whether a setting that is false by default is known to have a value.
func (s Setting) Is(value bool) bool {
	return (s.Text == "" || s.Known()) && slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(s.Text)) == value
}

// Proxy is the configuration of the plugin ai-mcp-proxy.
type Proxy struct {
	Mode        string  `yaml:"mode"`
	SubjectType string  `yaml:"acl_attribute_type"`
	ClaimFilter Setting `yaml:"access_token_claim_field"`
	DefaultACL  []ACL   `yaml:"default_acl"`
	Tools       []Tool  `yaml:"tools"`
	Server      struct {
		Tag string `yaml:"tag"`
	} `yaml:"server"`

	Position problem.Position `yaml:"-"`
}

// Tool is an entry of the proxy's tools.
type Tool struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	ACL         *ACL   `yaml:"acl"` // replaces the default one; nil to inherit it
}

// ACL is a pair of lists. Deny wins, and without an Allow list everyone else passes.
type ACL struct {
	Scope Setting   `yaml:"scope"` // of an entry in default_acl: what it applies to, and no OAuth scope
	Allow []Setting `yaml:"allow"`
	Deny  []Setting `yaml:"deny"`
}

// Label names the tool.
func (t Tool) Label() string { return cmp.Or(t.Name, t.Description) }

// PassesUnlisted reports whether the upstream may have tools that the file does not list.
func (p *Proxy) PassesUnlisted() bool { return p.Mode == "passthrough-listener" }

// Default returns the ACL of a tool that has none of its own.
func (p *Proxy) Default() ACL {
	var joined ACL
	for _, entry := range p.DefaultACL {
		if entry.Scope.Text == "" || entry.Scope.Text == "tools" {
			joined.Allow, joined.Deny = append(joined.Allow, entry.Allow...), append(joined.Deny, entry.Deny...)
		}
	}
	return joined
}

// Subject is what the ACLs' entries are compared with.
type Subject int

// The subjects.
const (
	OtherSubject Subject = iota // a Kong consumer, or a claim that is not modelled
	EachScope
	WholeScopeClaim // one string with spaces, which equals no single scope
	AuthorizedParty
)

// Subject reads the jq filter that picks the claim.
func (p *Proxy) Subject() Subject {
	if p.SubjectType != "oauth_access_token" {
		return OtherSubject
	}
	// Only the spaces outside the separator's quotes are free.
	filter := strings.ReplaceAll(p.ClaimFilter.Text, `" "`, "SPACE")
	switch strings.TrimPrefix(strings.Join(strings.Fields(filter), ""), ".") {
	case "scope|split(SPACE)", "scope/SPACE", "scope|split(SPACE)[]", "scope|split(SPACE)|.[]", `scope//""|split(SPACE)`:
		return EachScope
	case "scope", `scope|split(",")`, `scope|split("")`:
		return WholeScopeClaim
	case "azp":
		return AuthorizedParty
	}
	return OtherSubject
}

// endpointsOf picks a resource's routes: by its URL, else by its name, else all those of a file that is its alone.
func endpointsOf(all []Endpoint, address, name string, isOwnFile bool) []Endpoint {
	path := ""
	if parsed, err := url.Parse(address); err == nil {
		path = parsed.Path
	}
	for _, belongs := range []func(Endpoint) bool{
		func(e Endpoint) bool {
			return address != "" && (e.Auth != nil && e.Auth.Resource.Text == address || slices.Contains(e.Paths, path))
		},
		func(e Endpoint) bool { return slices.Contains([]string{name, "mcp-" + name, name + "-mcp"}, e.Service) },
		func(Endpoint) bool { return isOwnFile },
	} {
		if chosen := slices.DeleteFunc(slices.Clone(all), func(e Endpoint) bool { return !belongs(e) }); len(chosen) > 0 {
			return chosen
		}
	}
	return nil
}
