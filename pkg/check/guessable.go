package check

import (
	"cmp"
	"slices"

	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// SecretGuessable is the code of the one finding that drift always reports.
const SecretGuessable = "secret-guessable"

// GuessableSecrets applies that rule alone, which takes no access model. Its findings do not block.
func GuessableSecrets(live *normal.Realm) []Finding {
	rules := clientRules()
	rule := rules[slices.IndexFunc(rules, func(r Rule) bool { return r.Code == SecretGuessable })]
	findings := guessableSecrets(live)
	for i := range findings {
		findings[i].Code, findings[i].Severity, findings[i].Fix = rule.Code, cmp.Or(findings[i].Severity, rule.Severity), rule.Fix
	}
	return findings
}

func findGuessableSecrets(s *scan) {
	for _, f := range guessableSecrets(s.Realm) {
		s.report(f)
	}
}

func guessableSecrets(live *normal.Realm) []Finding {
	findings, showsSome := []Finding{}, live.ShowsSomeSecret()
	for _, client := range live.Object.Objects("clients") {
		f := Finding{Object: clientRef(client.Text("clientId"))}
		secret, _ := client["secret"].(realm.Secret)
		switch p, sole := realm.SolePlaceholder(client.Text("secret")); {
		case !live.Live || client.Bool("publicClient"):
		case sole && !p.KeycloakOwn():
			f.Message = "its secret is the unfilled placeholder itself, and that text logs in"
		case !secret.Masked() || live.MasksSecrets:
		case !showsSome:
			f.Severity, f.Message = Warning, "its secret reads as the mask. Before Keycloak 26.8, which masks them all, that text logs in"
		default:
			f.Message = "its secret is the mask from an export, and that text logs in"
		}
		if f.Message != "" {
			findings = append(findings, f)
		}
	}
	return findings
}
