package declare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// ConfigFile is the configuration's name in its folder.
const ConfigFile = "realmsync.yaml"

// Config is realmsync.yaml. Its paths are as written: relative to that file, and not yet confined.
type Config struct {
	Target
	ID           string
	Placeholders Filler
	BaseScopes   []string
	Resources    []Resource // sorted by name; nil if the file lists none
	Roles        []Role     // sorted by name
	Policy       Policy
	Ignore       []string
	Environments map[string]Target // what each overrides
	Environment  string            // the one that ForEnvironment chose

	places
	problems problem.List
	noData   []string // as this file wrote it, whatever Policy is replaced with
}

// Target holds the settings that an environment may override.
type Target struct {
	Realm    string // "" if the file holds one realm only
	Keycloak string // "" if not stated
	File     string
	Secrets  string // the Secret's manifest
	Vars     map[string]string
	Delivery Delivery
}

// Delivery says how a merged commit reaches Keycloak. Mode is "", "restart" or "config-cli".
type Delivery struct{ Mode, Workload string }

// Filler says who fills the realm file's placeholders.
type Filler string

// The values of `placeholders`.
const (
	ByKeycloak           Filler = "keycloak"
	ByFlux               Filler = "flux"
	ByKeycloakBehindFlux Filler = "keycloak-behind-flux"
	ByConfigCLI          Filler = "config-cli"
)

// ViaConfigCLI reports whether keycloak-config-cli, and not Keycloak's own import, reads the realm file.
func (c *Config) ViaConfigCLI() bool {
	return c.Placeholders == ByConfigCLI || c.Delivery.Mode == "config-cli"
}

// Form returns how a placeholder is spelled for this filler.
func (f Filler) Form() realm.Form {
	switch f {
	case ByKeycloakBehindFlux:
		return realm.Escaped
	case ByConfigCLI:
		return realm.ConfigCLI
	default:
		return realm.Braced
	}
}

// ThroughFlux reports whether Flux substitutes in the file before Keycloak reads it.
func (f Filler) ThroughFlux() bool { return f == ByFlux || f == ByKeycloakBehindFlux }

// Resource is an entry of `resources`: a system that holds data.
type Resource struct {
	Name          string
	Audience      string // "" for the default; Estate.Resources has the one in force
	AudienceScope string // "" for the default
	URL           string
	Scopes        []string
	Claims        []string
	Adopt         bool
	Kong, Mesh7   string // paths of the gateways' configuration files
}

// Role is an entry of `roles`: only its holders can delegate the scopes.
type Role struct {
	Name   string
	Scopes []string
}

// Policy is what check enforces beyond its built-in rules.
type Policy struct {
	NoData          []string // agents' names or client ids: see Estate.ClientID
	ForbiddenScopes []string
	Exceptions      []Exception
}

// Exception excuses one rule on one object, through the day Expires (UTC).
type Exception struct {
	Rule, Object, Owner, Reason string
	Expires                     time.Time
	Position                    problem.Position
}

// ParseConfig reads realmsync.yaml. With an error it still returns what it could read, if the file was YAML:
// Parse then reports those faults together with the declarations'.
func ParseConfig(source Source) (*Config, error) {
	c := &Config{Placeholders: ByKeycloak, BaseScopes: []string{"basic", "email", "profile"}}
	roots, ok := documents(source, &c.problems)
	switch {
	case !ok:
		return nil, c.problems.Err()
	case len(roots) == 0:
		return nil, problem.At(problem.Position{File: source.Name}, "the configuration is empty", "write `version: 1`, `id:` and `file:`, or run `realmsync init`")
	case len(roots) > 1:
		c.problems.Add(problem.Position{File: source.Name, Line: roots[1].Line}, "the configuration has a second document", "join the two, or use `environments:`")
	}
	r := newReader(source.Name, roots[0], &c.problems)
	configFields().read(r, c, roots[0], "id")
	c.places, c.noData = r.places, c.Policy.NoData
	if c.File == "" && !c.everyEnvironmentHasFile() {
		c.File = "configmap-realm.yaml"
	}
	c.validateDelivery(c.Delivery, "delivery")
	for _, name := range c.EnvironmentNames() {
		c.validateDelivery(c.Environments[name].Delivery, "environments", name, "delivery")
	}
	return c, c.problems.Err()
}

// validateDelivery refuses a way of delivery on which nothing fills the placeholders: their text would be the secrets.
func (c *Config) validateDelivery(delivery Delivery, path ...string) {
	remedy := ""
	switch {
	case delivery.Mode == "config-cli" && (c.Placeholders == ByKeycloak || c.Placeholders == ByKeycloakBehindFlux):
		remedy = "write `placeholders: config-cli`"
	case delivery.Mode == "restart" && c.Placeholders == ByConfigCLI:
		remedy = "write `placeholders: keycloak`, or `mode: config-cli`"
	default:
		return
	}
	c.problems.Add(c.Position(append(path, "mode")...),
		fmt.Sprintf("with delivery by %s, nothing fills %s placeholders, so each would become a guessable secret", delivery.Mode, c.Placeholders), remedy)
}

func (c *Config) everyEnvironmentHasFile() bool {
	for _, environment := range c.Environments {
		if environment.File == "" {
			return false
		}
	}
	return len(c.Environments) > 0
}

// EnvironmentNames returns the environments in sorted order.
func (c *Config) EnvironmentNames() []string { return slices.Sorted(maps.Keys(c.Environments)) }

// ForEnvironment returns the configuration with an environment's overrides. "" is the top level alone.
func (c *Config) ForEnvironment(name string) (*Config, error) {
	override, isKnown := c.Environments[name]
	if names := c.EnvironmentNames(); name != "" && !isKnown {
		remedy := "choose one of " + strings.Join(names, ", ")
		if len(names) == 0 {
			remedy = "add it under `environments:`, or leave out --env"
		}
		return nil, problem.At(c.Position("environments"), fmt.Sprintf("there is no environment %q", name), problem.Suggest(name, names, remedy))
	} else if name == "" && c.File == "" {
		return nil, problem.At(c.Position("environments"), "each environment has its own realm file", "give --env with one of "+strings.Join(names, ", "))
	}
	chosen := *c
	chosen.Environment = name
	chosen.Target = Target{
		Realm:    cmp.Or(override.Realm, c.Realm),
		Keycloak: cmp.Or(override.Keycloak, c.Keycloak),
		File:     cmp.Or(override.File, c.File),
		Secrets:  cmp.Or(override.Secrets, c.Secrets),
		Delivery: cmp.Or(override.Delivery, c.Delivery),
		Vars:     map[string]string{},
	}
	maps.Copy(chosen.Vars, c.Vars)
	maps.Copy(chosen.Vars, override.Vars)
	return &chosen, nil
}

// Position returns the line of a key or list item, such as ("resources", "sales", "claims").
// The chosen environment's override comes first.
func (c *Config) Position(path ...string) problem.Position {
	override := append([]string{"environments", c.Environment}, path...)
	if _, isOverridden := c.lines[placeKey(override)]; isOverridden && len(path) > 0 {
		path = override
	}
	return c.places.Position(path...)
}

// Fill replaces each ${NAME} that has a value in vars.
func (c *Config) Fill(text string) string {
	for _, p := range slices.Backward(realm.Placeholders(text)) {
		if value, isSet := c.Vars[p.Name]; isSet {
			text = text[:p.Start] + value + text[p.End:]
		}
	}
	return text
}
