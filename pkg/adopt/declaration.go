package adopt

import (
	"bytes"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

// declaration is a proposal's text, in the order in which it is written.
type declaration struct {
	Name                string            `yaml:"name"`
	ClientID            string            `yaml:"client_id,omitempty"`
	Adopt               bool              `yaml:"adopt"`
	Surfaces            []string          `yaml:"surfaces,flow"`
	Public              bool              `yaml:"public,omitempty"`
	Enabled             *bool             `yaml:"enabled,omitempty"`
	MCPServers          []string          `yaml:"mcp_servers,flow,omitempty"`
	Resources           []string          `yaml:"resources,flow,omitempty"`
	Scopes              []string          `yaml:"scopes,omitempty"`
	A2ACalls            []string          `yaml:"a2a_calls,flow,omitempty"`
	ScopeMode           string            `yaml:"scope_mode,omitempty"`
	ServiceAccountRoles []string          `yaml:"service_account_roles,flow,omitempty"`
	TokenLifespan       int               `yaml:"token_lifespan,omitempty"`
	RedirectURIs        []string          `yaml:"redirect_uris,omitempty"`
	PostLogoutURIs      []string          `yaml:"post_logout_uris,omitempty"`
	SecretSharedWith    []string          `yaml:"secret_shared_with,flow,omitempty"`
	Framework           string            `yaml:"framework,omitempty"`
	Limits              map[string]string `yaml:"limits,flow,omitempty"`
	Owner               string            `yaml:"owner,omitempty"`
	Description         string            `yaml:"description,omitempty"`
}

func (d *declaration) text() []byte {
	text := bytes.NewBufferString("# A proposal. Move it to agents/ to adopt the client, and read `realmsync plan` before you apply.\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	_ = encoder.Encode(d) // Strings and numbers always encode, and a buffer takes them.
	return text.Bytes()
}

// declare describes a client as closely as the keys of a declaration can.
func (s *survey) declare(client realm.Object) *declaration {
	id, attributes := client.Text("clientId"), client.Object("attributes")
	d := &declaration{Name: s.names[id], Adopt: true, Public: client.Bool("publicClient")}
	if id != d.Name {
		d.ClientID = id
	}
	if enabled := !client.Has("enabled") || client.Bool("enabled"); !enabled {
		d.Enabled = &enabled
	}
	if seconds, _ := attributes.Int("access.token.lifespan"); seconds > 0 {
		d.TokenLifespan = seconds
	}
	allDefault := s.link(d, client)
	hasData := len(d.Scopes)+len(d.MCPServers)+len(d.Resources) > 0
	switch {
	case exchanges(client) && allDefault && hasData && len(d.A2ACalls) > 0: // Only a gateway may keep both in every token.
		d.Surfaces = []string{declare.Gateway}
	case exchanges(client):
		d.Surfaces = []string{declare.Conversational}
	}
	if hasAccount(client) {
		d.Surfaces = append(d.Surfaces, declare.Autonomous)
		d.ServiceAccountRoles = slices.DeleteFunc(s.accounts[id].Texts("realmRoles"), func(role string) bool {
			return role == s.realm.Object.Object("defaultRole").Text("name")
		})
	}
	if signsIn(client) {
		d.Surfaces = append(d.Surfaces, declare.Frontend)
		d.RedirectURIs = addresses(client, client.Texts("redirectUris"))
		if logout := attributes.Text("post.logout.redirect.uris"); logout != "+" {
			d.PostLogoutURIs = addresses(client, split(logout))
		}
	}
	if callsOnly := len(d.A2ACalls) > 0 && !signsIn(client); allDefault && (hasData && len(d.A2ACalls) == 0 || !hasData && callsOnly) {
		d.ScopeMode = "default"
	}
	d.describe(client)
	return d
}

// link fills the lists of scopes and targets, and reports whether the client gets all of them without asking.
func (s *survey) link(d *declaration, client realm.Object) (allDefault bool) {
	id := client.Text("clientId")
	allDefault = true
	for _, list := range []string{"defaultClientScopes", "optionalClientScopes"} {
		for _, name := range client.Texts(list) {
			if s.stock[name] {
				continue
			}
			allDefault = allDefault && list == "defaultClientScopes"
			// A scope that has the name which realmsync would give it is declared by its target. Any other is linked as it is.
			audiences := audiencesOf(s.scopes[name])
			if len(audiences) != 1 || audiences[0] == id || name != s.scopeFor(audiences[0]) || !s.target(d, audiences[0]) {
				d.Scopes = append(d.Scopes, name)
			}
		}
	}
	for _, audience := range audiencesOf(client) {
		if audience != id {
			s.target(d, audience)
		}
	}
	for _, list := range []*[]string{&d.Scopes, &d.MCPServers, &d.Resources, &d.A2ACalls} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return allDefault
}

func (s *survey) isCallee(audience string) bool {
	client, _ := s.model.Client(audience)
	return s.names[audience] != "" && client.Exchanges
}

// scopeFor returns the name of the scope that realmsync makes for an audience.
func (s *survey) scopeFor(audience string) string {
	if s.isCallee(audience) {
		return "a2a-" + s.names[audience] + "-audience"
	}
	return audience + "-audience"
}

// target lists an audience under the key that gives it, and reports whether one can.
func (s *survey) target(d *declaration, audience string) bool {
	switch server, isMCP := strings.CutPrefix(audience, "mcp-"); {
	case s.isCallee(audience):
		d.A2ACalls = append(d.A2ACalls, s.names[audience])
	case plainName(audience) != audience:
		return false
	case isMCP:
		d.MCPServers = append(d.MCPServers, server)
	default:
		d.Resources = append(d.Resources, audience)
	}
	return true
}

// addresses makes URIs absolute, since a managed client has no root URL, and spells their placeholders as ${X}.
func addresses(client realm.Object, uris []string) []string {
	var result []string
	for _, uri := range uris {
		if strings.HasPrefix(uri, "/") {
			uri = strings.TrimSuffix(client.Text("rootUrl"), "/") + uri
		}
		for _, p := range slices.Backward(realm.Placeholders(uri)) {
			uri = uri[:p.Start] + realm.Braced.Spell(p.Name) + uri[p.End:]
		}
		result = append(result, uri)
	}
	return result
}

func split(list string) []string {
	return slices.DeleteFunc(strings.Split(list, declare.AttributeSeparator), func(item string) bool { return item == "" })
}

// describe keeps what an auditor reads, also from a client that another folder once managed.
func (d *declaration) describe(client realm.Object) {
	d.Framework, d.Owner = client.Attribute(declare.FrameworkAttribute), client.Attribute(declare.OwnerAttribute)
	d.SecretSharedWith = split(client.Attribute(declare.SecretSharedWithAttribute))
	d.Limits = map[string]string{}
	for limit := range strings.SplitSeq(client.Attribute(declare.LimitsAttribute), ", ") {
		if name, value, ok := strings.Cut(limit, "="); ok {
			d.Limits[name] = value
		}
	}
	if d.Description = client.Attribute(declare.DescriptionAttribute); d.Description == "" && !strings.Contains(client.Text("description"), "$") {
		d.Description = client.Text("description")
	}
}
