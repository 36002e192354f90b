package check

import (
	"strings"

	"realmsync/pkg/realm"
)

// A setting is a hygiene rule on one field, whose summary is also its message.
type setting struct {
	code     string
	severity Severity
	path     string // of the field, with a slash between its steps
	unsafe   func(value string, object realm.Object) bool
	summary  string
	fix      string
}

func isOn(value string, _ realm.Object) bool  { return strings.EqualFold(value, "true") }
func isOff(value string, _ realm.Object) bool { return !strings.EqualFold(value, "true") }

// settingRules turns a table into rules on the objects of a kind for which the condition holds.
func settingRules(kind string, condition func(realm.Object) bool, table []setting) []Rule {
	rules := make([]Rule, len(table))
	for i, row := range table {
		rules[i] = Rule{row.code, row.severity, row.summary, row.fix, func(s *scan) {
			path := strings.Split(row.path, "/")
			for _, entry := range s.byKind[kind] {
				value := realm.Text(entry.Object.At(path))
				if condition(entry.Object) && row.unsafe(value, entry.Object) && !realm.HasVariable(value) && !s.isStock(entry.Ref, path...) {
					s.report(Finding{Object: entry.Ref, path: path, Message: asMessage(row.summary)})
				}
			}
		}}
	}
	return rules
}

// isStock reports whether Keycloak itself gave a built-in object that value.
func (s *scan) isStock(ref realm.Ref, path ...string) bool {
	return ref.Kind != realm.KindRealm && s.Realm.BuiltIn(ref) && s.Realm.AtStock(ref, path...)
}

// asMessage turns a sentence of the rules' table into a finding's message.
func asMessage(summary string) string {
	summary = strings.ReplaceAll(strings.TrimSuffix(summary, "."), "`", "")
	if summary[1] >= 'a' || summary[1] == ' ' {
		return strings.ToLower(summary[:1]) + summary[1:]
	}
	return summary
}

func isEnabled(object realm.Object) bool { return object.Text("enabled") != "false" }

func isSAML(client realm.Object) bool { return client.Text("protocol") == "saml" }

// isLiveOIDC reports whether an OpenID Connect client can get tokens.
func isLiveOIDC(client realm.Object) bool {
	protocol := client.Text("protocol")
	return isEnabled(client) && !client.Bool("bearerOnly") && (protocol == "openid-connect" || protocol == "")
}

func redirects(client realm.Object) bool {
	return client.Bool("standardFlowEnabled") || client.Bool("implicitFlowEnabled")
}

func signsPeopleIn(client realm.Object) bool {
	return redirects(client) || client.Bool("directAccessGrantsEnabled") || client.Object("attributes").Bool("oauth2.device.authorization.grant.enabled")
}

func refreshes(client realm.Object) bool {
	return signsPeopleIn(client) && client.Attribute("use.refresh.tokens") != "false"
}
