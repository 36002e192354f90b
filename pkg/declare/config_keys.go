package declare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

func configFields() fields[Config] {
	keys := fields[Config]{
		"version": func(r *reader, _ *Config, n *yaml.Node) { r.text(n, formatVersion) },
		"id":      func(r *reader, c *Config, n *yaml.Node) { c.ID = r.text(n, plainName) },
		"placeholders": func(r *reader, c *Config, n *yaml.Node) {
			c.Placeholders = Filler(r.text(n, oneOf(string(ByKeycloak), string(ByFlux), string(ByKeycloakBehindFlux), string(ByConfigCLI))))
		},
		"base_scopes":  func(r *reader, c *Config, n *yaml.Node) { c.BaseScopes = r.texts(n, scopeName) },
		"ignore":       func(r *reader, c *Config, n *yaml.Node) { c.Ignore = r.texts(n, filled) },
		"policy":       func(r *reader, c *Config, n *yaml.Node) { policyFields.read(r, &c.Policy, n) },
		"resources":    readResources,
		"roles":        readRoles,
		"environments": readEnvironments,
	}
	for key, read := range targetFields {
		keys[key] = func(r *reader, c *Config, n *yaml.Node) { read(r, &c.Target, n) }
	}
	return keys
}

var targetFields = fields[Target]{
	"realm":    func(r *reader, t *Target, n *yaml.Node) { t.Realm = r.text(n, filled) },
	"keycloak": func(r *reader, t *Target, n *yaml.Node) { t.Keycloak = r.text(n, keycloakVersion) },
	"file":     func(r *reader, t *Target, n *yaml.Node) { t.File = r.text(n, filled) },
	"secrets":  func(r *reader, t *Target, n *yaml.Node) { t.Secrets = r.text(n, filled) },
	"vars":     func(r *reader, t *Target, n *yaml.Node) { t.Vars = r.table(n, variableName, anything) },
	"delivery": func(r *reader, t *Target, n *yaml.Node) { deliveryFields.read(r, &t.Delivery, n, "mode") },
}

var deliveryFields = fields[Delivery]{
	"mode":     func(r *reader, d *Delivery, n *yaml.Node) { d.Mode = r.text(n, oneOf("restart", "config-cli")) },
	"workload": func(r *reader, d *Delivery, n *yaml.Node) { d.Workload = r.text(n, filled) },
}

var resourceFields = fields[Resource]{
	"audience":       func(r *reader, s *Resource, n *yaml.Node) { s.Audience = r.text(n, uri) },
	"audience_scope": func(r *reader, s *Resource, n *yaml.Node) { s.AudienceScope = r.text(n, scopeName) },
	"url":            func(r *reader, s *Resource, n *yaml.Node) { s.URL = r.text(n, uri) },
	"scopes":         func(r *reader, s *Resource, n *yaml.Node) { s.Scopes = r.texts(n, scopeName) },
	"claims":         func(r *reader, s *Resource, n *yaml.Node) { s.Claims = r.texts(n, all(plainName, freeClaim)) },
	"adopt":          func(r *reader, s *Resource, n *yaml.Node) { s.Adopt = r.flag(n) },
	"kong":           func(r *reader, s *Resource, n *yaml.Node) { s.Kong = r.text(n, filled) },
	"mesh7":          func(r *reader, s *Resource, n *yaml.Node) { s.Mesh7 = r.text(n, filled) },
}

var policyFields = fields[Policy]{
	"no_data":          func(r *reader, p *Policy, n *yaml.Node) { p.NoData = r.texts(n, realmKey) },
	"forbidden_scopes": func(r *reader, p *Policy, n *yaml.Node) { p.ForbiddenScopes = r.texts(n, scopeName) },
	"exceptions": func(r *reader, p *Policy, n *yaml.Node) {
		for _, item := range items(n) {
			exception := Exception{Position: r.at(item)}
			exceptionFields.read(r, &exception, item, "rule", "object", "owner", "reason", "expires")
			p.Exceptions = append(p.Exceptions, exception)
		}
	},
}

var exceptionFields = fields[Exception]{
	"rule":    func(r *reader, e *Exception, n *yaml.Node) { e.Rule = r.text(n, filled) },
	"object":  func(r *reader, e *Exception, n *yaml.Node) { e.Object = r.text(n, filled) },
	"owner":   func(r *reader, e *Exception, n *yaml.Node) { e.Owner = r.text(n, filled) },
	"reason":  func(r *reader, e *Exception, n *yaml.Node) { e.Reason = r.text(n, filled) },
	"expires": func(r *reader, e *Exception, n *yaml.Node) { e.Expires = r.date(n) },
}

func readResources(r *reader, c *Config, node *yaml.Node) {
	r.pairs(node, func(key, value *yaml.Node) {
		resource := Resource{Name: r.text(key, plainName)}
		if resourceFields.read(r, &resource, value); resource.Name != "" {
			c.Resources = append(c.Resources, resource)
		}
	})
	slices.SortFunc(c.Resources, func(a, b Resource) int { return cmp.Compare(a.Name, b.Name) })
}

func readRoles(r *reader, c *Config, node *yaml.Node) {
	r.pairs(node, func(key, value *yaml.Node) {
		if role := (Role{Name: r.text(key, realmKey), Scopes: r.texts(value, scopeName)}); role.Name != "" {
			c.Roles = append(c.Roles, role)
		}
	})
	slices.SortFunc(c.Roles, func(a, b Role) int { return cmp.Compare(a.Name, b.Name) })
}

func readEnvironments(r *reader, c *Config, node *yaml.Node) {
	c.Environments = map[string]Target{}
	r.pairs(node, func(key, value *yaml.Node) {
		var override Target
		targetFields.read(r, &override, value)
		if name := r.text(key, plainName); name != "" {
			c.Environments[name] = override
		}
	})
}

func formatVersion(text string) (string, string) {
	if text != "1" {
		return fmt.Sprintf("this realmsync does not read version %q", text), "write `version: 1`, or upgrade realmsync; the server's version goes in `keycloak:`"
	}
	return "", ""
}

// freeClaim keeps a user attribute from standing in for a claim that gateways decide on.
func freeClaim(text string) (string, string) {
	if slices.Contains(strings.Fields("sub aud azp iss exp iat nbf jti typ sid act scope client_id realm_access resource_access"), strings.Split(text, ".")[0]) {
		return fmt.Sprintf("Keycloak sets the claim %q itself", text), "name a user attribute, such as employeeNumber"
	}
	return "", ""
}
