// Package adopt starts a project from a realm that exists: its settings, and a declaration for each client
// that looks like an agent. It does no I/O.
package adopt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/delivery"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

// Known is what the command line or a server says. Every field may be empty.
type Known struct {
	Keycloak     Setting
	Placeholders declare.Filler
	Delivery     string
}

// Setting is a value, and how it is known.
type Setting struct {
	Value string `json:"value,omitempty"`
	From  string `json:"from,omitempty"` // "" if nothing shows it: then Value is a default, or empty
}

// Settings are the content of a new realmsync.yaml.
type Settings struct {
	ID           string   `json:"id"`
	Realm        string   `json:"realm,omitempty"` // "" if a placeholder stands for the name
	File         string   `json:"file"`
	Keycloak     Setting  `json:"keycloak"`
	Placeholders Setting  `json:"placeholders"`
	Delivery     string   `json:"delivery,omitempty"`
	Workload     string   `json:"workload,omitempty"`
	Variables    []string `json:"variables,omitempty"` // that have no default and are no secret
}

// Infer reads the settings off a file. The caller sets File and Workload.
func Infer(file *realmfile.File, known Known) (Settings, error) {
	all := file.Placeholders()
	s := Settings{ID: freeID(file.Realm), Realm: file.Realm.Text("realm"), Keycloak: known.Keycloak, Delivery: known.Delivery}
	if len(realm.Placeholders(s.Realm)) > 0 {
		s.Realm = ""
	}
	if s.Keycloak.Value == "" {
		s.Keycloak = versionIn(file)
	}
	switch {
	case known.Placeholders != "":
		s.Placeholders = Setting{Value: string(known.Placeholders), From: "--placeholders"}
	case known.Delivery == delivery.ConfigCLI:
		s.Placeholders = Setting{Value: string(declare.ByConfigCLI), From: "--delivery"}
	default:
		s.Placeholders = fillerIn(file, all)
	}
	for _, p := range all {
		if isVariable(p) && !p.InSecret && !p.HasDefault {
			s.Variables = append(s.Variables, p.Name)
		}
	}
	slices.Sort(s.Variables)
	s.Variables = slices.Compact(s.Variables)
	return s, refuseUnfilledSecrets(s, all)
}

func isVariable(p realmfile.Occurrence) bool {
	return !p.KeycloakOwn() && (p.Form != realm.ConfigCLI || p.Lookup == "env" || p.Lookup == "sys")
}

// freeID returns an id that no object carries yet, so that the new folder starts by owning nothing.
func freeID(document realm.Object) string {
	taken := map[string]bool{}
	for _, object := range slices.Concat(document.Objects("clients"), document.Objects("clientScopes"),
		document.Objects("clientTemplates"), document.Object("roles").Objects("realm")) {
		taken[object.Attribute(realm.ManagedAttribute)] = true
	}
	name := document.Text("realm")
	if len(realm.Placeholders(name)) > 0 {
		name = ""
	}
	return unused(cmp.Or(plainName(name), "agents"), taken)
}

// versionIn prefers the server's image, where the file also deploys it, to the version that wrote an export.
func versionIn(file *realmfile.File) Setting {
	candidates := []Setting{{Value: file.Realm.Text("keycloakVersion"), From: "the keycloakVersion of the export"}}
	if text := string(file.Bytes()); strings.Contains(text, "image:") {
		if image := regexp.MustCompile(`image:\s*["']?\S*\bkeycloak(?:-rhel\d+)?:(\d+\.\d+)`).FindStringSubmatch(text); image != nil {
			candidates = slices.Insert(candidates, 0, Setting{Value: image[1], From: "the server's image in the file"})
		}
	}
	for _, candidate := range candidates {
		// A version that realmsync does not support says only where the file came from.
		if _, err := normal.For(candidate.Value); err == nil && candidate.Value != "" {
			return Setting{Value: Minor(candidate.Value), From: candidate.From}
		}
	}
	return Setting{}
}

// Minor cuts a version such as 26.6.4 to 26.6, which stays true through patch releases.
func Minor(version string) string {
	parts := strings.Split(strings.TrimPrefix(version, "v"), ".")
	return strings.Join(parts[:min(2, len(parts))], ".")
}

// FillerOf tells who fills a file's placeholders, where no configuration says.
func FillerOf(file *realmfile.File) declare.Filler {
	return declare.Filler(fillerIn(file, file.Placeholders()).Value)
}

// fillerIn tells from the spelling of a file's placeholders who fills them.
func fillerIn(file *realmfile.File, all []realmfile.Occurrence) Setting {
	first := func(matches func(realmfile.Occurrence) bool) *realmfile.Occurrence {
		if i := slices.IndexFunc(all, matches); i >= 0 {
			return &all[i]
		}
		return nil
	}
	shownBy := func(filler declare.Filler, p *realmfile.Occurrence) Setting {
		spelled := strings.Replace(p.Form.Spell(p.Name), "$(env:", "$("+p.Lookup+":", 1)
		return Setting{Value: string(filler), From: fmt.Sprintf("%s on line %d", spelled, p.Position.Line)}
	}
	variable := func(form realm.Form) *realmfile.Occurrence {
		return first(func(p realmfile.Occurrence) bool { return p.Form == form && isVariable(p) })
	}
	own := func(form realm.Form) *realmfile.Occurrence {
		return first(func(p realmfile.Occurrence) bool { return p.Form == form && p.KeycloakOwn() })
	}
	const substitute = "kustomize.toolkit.fluxcd.io/substitute"
	switch braced, escapedKey := variable(realm.Braced), own(realm.Escaped); {
	case variable(realm.ConfigCLI) != nil:
		return shownBy(declare.ByConfigCLI, variable(realm.ConfigCLI))
	case variable(realm.Escaped) != nil:
		return shownBy(declare.ByKeycloakBehindFlux, variable(realm.Escaped))
	case escapedKey != nil && braced != nil:
		return shownBy(declare.ByFlux, escapedKey)
	case escapedKey != nil:
		return shownBy(declare.ByKeycloakBehindFlux, escapedKey)
	case file.Holder == realmfile.PlainYAML:
		return Setting{Value: string(declare.ByConfigCLI), From: "the file being plain YAML, which Keycloak itself cannot import"}
	case file.Metadata.Annotations[substitute] == "disabled" || file.Metadata.Labels[substitute] == "disabled":
		return Setting{Value: string(declare.ByKeycloak), From: "Flux's substitution being disabled"}
	case braced != nil && (file.Holder == realmfile.PlainJSON || own(realm.Braced) != nil): // Flux would blank Keycloak's own.
		return shownBy(declare.ByKeycloak, braced)
	}
	return Setting{Value: string(declare.ByKeycloak)}
}

// refuseUnfilledSecrets stops a Job that would store a placeholder's own text as a secret.
func refuseUnfilledSecrets(s Settings, all []realmfile.Occurrence) error {
	if s.Delivery != delivery.ConfigCLI {
		return nil
	}
	var problems problem.List
	for _, p := range all {
		filled := p.Form == realm.ConfigCLI || p.Form == realm.Braced && s.Placeholders.Value == string(declare.ByFlux)
		if p.InSecret && isVariable(p) && !filled {
			problems.Add(p.Position, fmt.Sprintf("keycloak-config-cli does not fill %s, and would store that text as the secret", p.Form.Spell(p.Name)),
				"write "+realm.ConfigCLI.Spell(p.Name)+", or give --placeholders flux if Flux fills it")
		}
	}
	return problems.Err()
}
