package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

const (
	undeclaredVariable = "placeholder-undeclared"
	serverVariable     = "placeholder-server-variable"
	unfilledVariable   = "placeholder-unfilled"
	missingSecret      = "secret-missing"
	maskedSecret       = "secret-masked"
	fluxAlters         = "flux-alters"
)

func placeholderRules() []Rule {
	return []Rule{
		{undeclaredVariable, Error, "A placeholder outside a secret field whose name is not in `vars`. It could copy the server's environment into the realm. Only a warning without `realmsync.yaml`.",
			"Add the name to vars in realmsync.yaml, in a pull request of its own.", findPlaceholderFaults},
		{serverVariable, Error, "A placeholder, in any field, for one of Keycloak's own credentials, such as `KC_DB_PASSWORD`.",
			"Use a variable of its own for this value.", nil},
		{unfilledVariable, Error, "A placeholder in a form that the configured filler does not read. It stays as text, and as a secret that text logs in.",
			"Respell it, or correct placeholders in realmsync.yaml.", nil},
		{missingSecret, Error, "A secret's placeholder that the manifest named by `secrets` has no key for. An unset variable becomes a guessable secret.",
			"Add the key to the Secret.", nil},
		{"secret-literal", Error, "A secret or private key in the file, as a value or as a placeholder's default. Only a warning for a user's credential.",
			"Put a placeholder in its place, and rotate the secret: git keeps it.", findSecretsInFile},
		{maskedSecret, Error, "The mask `**********` from an export, which the import takes for the secret itself.",
			"Put a placeholder in its place.", nil},
		{"flux-rejects", Error, "Text that Flux's variable substitution cannot parse, such as `${vault.x}`. The whole Kustomization fails.",
			"Double the dollar sign: $${…}.", findFluxFaults},
		{fluxAlters, Error, "Text that Flux would blank or change: `${authBaseUrl}`, `${X:default}`, `pa$$word`.",
			"Double the dollar sign: $${…}.", nil},
	}
}

// filler returns who fills the placeholders. Without a configuration, only keycloak-config-cli can be told.
func (s *scan) filler() declare.Filler {
	if s.Estate != nil {
		return s.Estate.Config.Placeholders
	}
	if slices.ContainsFunc(s.File.Placeholders(), func(p realmfile.Occurrence) bool { return p.Form == realm.ConfigCLI }) {
		return declare.ByConfigCLI
	}
	return ""
}

// serverVariables begin the names under which a Keycloak container holds its own credentials.
var serverVariables = []string{
	"KC_DB_", "KCRAW_", "KC_BOOTSTRAP_ADMIN_", "KC_HTTPS_", "KC_VAULT_", "KC_SPI_", "KC_CACHE_", "KC_TRUSTSTORE_",
}

func findPlaceholderFaults(s *scan) {
	declared := s.trustedVariables()
	for _, p := range s.File.Placeholders() {
		s.judgePlaceholder(p, declared)
	}
	// Keycloak also reads ${A,B} as "A, or else B".
	eachScalar(s.File.Realm, nil, func(value any, at realm.Path) {
		if holds(value, hasAlternatives) {
			s.reportUndeclared(at, Finding{Message: fieldName(at) + " has a placeholder that lists several variables", Fix: "Name one variable."})
		}
	})
}

func hasAlternatives(text string) bool {
	for found := true; found; {
		_, text, found = strings.Cut(text, "${")
		if end := strings.IndexAny(text, ",:}$"); found && end >= 0 && text[end] == ',' {
			return true
		}
	}
	return false
}

func (s *scan) judgePlaceholder(p realmfile.Occurrence, declared map[string]bool) {
	for _, nested := range realm.Placeholders(p.Default) {
		inner := p
		inner.Placeholder = nested
		s.judgePlaceholder(inner, declared)
	}
	if p.KeycloakOwn() {
		return
	}
	name := strings.TrimPrefix(p.Name, "env.")
	shown, field := p.Form.Spell(p.Name), fieldName(p.Path)
	if p.Form == realm.ConfigCLI {
		shown = "$(" + p.Lookup + ":" + p.Name + ")"
	}
	if _, sealed := s.File.Realm.At(p.Path).(realm.Secret); sealed && !p.HasDefault {
		return // part of a literal secret, which is reported as that and never quoted
	}
	f := Finding{Subject: name}
	_, provided := s.SecretKeys[name]
	switch {
	case name == "KEYCLOAK_ADMIN_PASSWORD" || slices.ContainsFunc(serverVariables, func(start string) bool { return strings.HasPrefix(name, start) }):
		f.Code, f.Message = serverVariable, fmt.Sprintf("%s copies the server's own %s into the realm", field, shown)
	case isLabel(p):
		f.Code, f.Severity = undeclaredVariable, Note
		f.Message, f.Fix = fmt.Sprintf("%s is taken for a message key", shown), "See that the server has no variable of that name."
	case !s.fills(p.Form):
		f.Code, f.Message = unfilledVariable, fmt.Sprintf("%s stays as text in %s, since nothing here fills that form", shown, field)
		f.Fix = "Write " + s.effectiveFiller().Form().Spell(name) + ", or correct placeholders in realmsync.yaml."
	case p.InSecret && s.SecretKeys != nil && !provided && cmp.Or(p.Lookup, "env") == "env":
		f.Code, f.Message = missingSecret, fmt.Sprintf("%s has no key %s, so %s would be guessable", s.secretsName(), name, field)
	case !p.InSecret && !declared[name]:
		f.Message = fmt.Sprintf("%s takes %s from the server's environment, and vars does not name it", field, shown)
		if _, proposed := variablesOf(s.proposed)[name]; proposed {
			f.Message += " on the base branch"
		}
		s.reportUndeclared(p.Path, f)
		return
	default:
		return
	}
	s.reportAt(p.Path, f)
}

func (s *scan) secretsName() string {
	if s.Estate == nil || s.Estate.Config.Secrets == "" {
		return "the Secret"
	}
	return s.Estate.Config.Secrets
}

func (s *scan) reportUndeclared(at realm.Path, f Finding) {
	f.Code = undeclaredVariable
	if s.Estate == nil {
		f.Severity, f.softened = Warning, true
	}
	s.reportAt(at, f)
}

// isLabel reports whether a placeholder looks like a message key, in a field that a login page translates.
func isLabel(p realmfile.Occurrence) bool {
	translated := slices.Contains(p.Path, realm.UserProfileKey) || slices.Contains(p.Path, "userProfile") ||
		slices.Contains([]string{"consent.screen.text", "consentText"}, fieldName(p.Path))
	return translated && p.Form != realm.ConfigCLI && p.Name[0] >= 'a' && !strings.Contains(p.Name, "_") && !strings.HasPrefix(p.Name, "env.")
}

// fills reports whether a placeholder of that form is replaced on its way into the realm.
func (s *scan) fills(form realm.Form) bool {
	filler := s.effectiveFiller()
	return s.Estate == nil || form == filler.Form() || filler.ThroughFlux() && form != realm.ConfigCLI
}

// effectiveFiller takes Flux out where the manifest has switched its substitution off.
func (s *scan) effectiveFiller() declare.Filler {
	const substitute = "kustomize.toolkit.fluxcd.io/substitute"
	if s.Estate == nil {
		return ""
	}
	filler, metadata := s.filler(), s.File.Metadata
	if filler.ThroughFlux() && (metadata.Annotations[substitute] == "disabled" || metadata.Labels[substitute] == "disabled") {
		return declare.ByKeycloak
	}
	return filler
}

func findSecretsInFile(s *scan) {
	eachScalar(s.File.Realm, nil, func(value any, at realm.Path) {
		secret, ok := value.(realm.Secret)
		if !ok {
			return
		}
		holder, _ := s.File.Realm.At(at[:len(at)-1]).(realm.Object)
		f := Finding{Message: fieldName(at) + " is written in the file"}
		switch {
		case secret.Masked() && holder.Bool("publicClient"):
			return
		case secret.Masked():
			f = Finding{Code: maskedSecret, Message: fieldName(at) + " is an export's mask, and would be imported as the secret"}
		case secret.Satisfies(func(text string) bool { _, sole := realm.SolePlaceholder(text); return sole }):
			f.Message, f.Fix = fieldName(at)+" falls back to a default that is written in the file", "Remove the placeholder's default."
		}
		if slices.Contains(at, "credentials") && !secret.Masked() {
			f.Severity, f.Message = Warning, "a credential is written in the file"
		}
		s.reportAt(at, f)
	})
}
