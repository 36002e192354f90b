package check

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"realmsync/pkg/realm"
)

// requiredFields are those without which Keycloak's database or code gives up, by class.
var requiredFields = map[string][]string{
	"Realm":                         {"realm"},
	"ClientScope":                   {"name"},
	"ProtocolMapper":                {"name", "protocol", "protocolMapper"},
	"User":                          {"username"},
	"IdentityProviderMapper":        {"name", "identityProviderAlias", "identityProviderMapper"},
	"AuthenticationFlow":            {"providerId", "authenticationExecutions"},
	"AuthenticationExecutionExport": {"requirement"},
	"AuthenticatorConfig":           {"alias"},
	"ComponentExport":               {"providerId"},
	"ScopeMapping":                  {"roles"},
	"Organization":                  {"name"},
	"ClientPolicyExecutor":          {"configuration"},
	"Policy":                        {"name", "type"},
}

// namingFields are those without which an object imports, and is of no use.
var namingFields = map[string]string{"Client": "clientId", "Group": "name", "Role": "name", "IdentityProvider": "alias", "AuthenticationFlow": "alias"}

func findMissingFields(s *scan) {
	require := func(n node, field string, severity Severity) {
		if !n.Has(field) || n.Object[field] == "" && field == "realm" {
			s.reportAt(n.at.Key(field), Finding{Severity: severity, Message: fmt.Sprintf("an entry of %s has no %q", fieldName(n.at), field)})
		}
	}
	for class, fields := range requiredFields {
		for _, n := range s.byClass[class] {
			for _, field := range fields {
				require(n, field, Error)
			}
		}
	}
	for _, provider := range s.top().children("identityProviders") {
		require(provider, "providerId", Error)
	}
	for class, field := range namingFields {
		for _, n := range s.byClass[class] {
			require(n, field, Warning)
		}
	}
}

// A column is the database's limit on a field, or on each value in it.
type column struct {
	class  string
	fields string
	length int
}

var columns = []column{
	{"Realm", "id", 36},
	{"Realm", "realm", 255 - len("default-roles-")},
	{"Realm", "loginTheme accountTheme adminTheme emailTheme smtpServer", 255},
	{"Realm", "passwordPolicy", 2550},
	{"Client", "id", 36},
	{"Client", "clientId name description secret rootUrl baseUrl adminUrl redirectUris webOrigins", 255},
	{"ClientScope", "id", 36},
	{"ClientScope", "name description", 255},
	{"ClientScope", "attributes", 2048},
	{"ProtocolMapper", "id", 36},
	{"ProtocolMapper", "name", 255},
	{"Role", "id", 36},
	{"Role", "name description attributes", 255},
	{"Group", "id", 36},
	{"Group", "name attributes", 255},
	{"User", "id", 36},
	{"User", "username email firstName lastName", 255},
	{"IdentityProvider", "alias displayName", 255},
	{"IdentityProviderMapper", "name", 255},
	{"AuthenticationFlow", "id", 36},
	{"AuthenticationFlow", "alias description", 255},
	{"ComponentExport", "id", 36},
	{"ComponentExport", "name", 255},
	{"Organization", "name alias", 255},
	{"Policy", "name description", 255},
	{"Resource", "name", 255},
}

// laterColumns came with a later 26.x.
var laterColumns = map[int]column{6: {"Group", "description", 255}, 7: {"Realm", "displayName", 255}}

// attributeHolders are the classes whose attributes have names of at most 255 characters.
var attributeHolders = []string{"Realm", "Client", "ClientScope", "Role", "Group", "User"}

func findLongValues(s *scan) {
	limit := func(value any, at realm.Path, length int) {
		eachScalar(value, at, func(value any, at realm.Path) {
			tooMany := func(text string) bool {
				return len(text) > length && len(utf16.Encode([]rune(text))) > length && !realm.HasVariable(text)
			}
			if holds(value, tooMany) {
				s.reportAt(at, Finding{Message: fmt.Sprintf("%s is longer than %d characters", fieldName(at), length)})
			}
		})
	}
	all := slices.Clone(columns)
	for since, c := range laterColumns {
		if since <= s.schema.minor {
			all = append(all, c)
		}
	}
	for _, class := range attributeHolders {
		for _, n := range s.byClass[class] {
			for name := range n.Object.Object("attributes") {
				if len(name) > 255 {
					limit(name, n.at.Key("attributes"), 255)
				}
			}
		}
	}
	for _, c := range all {
		for field := range strings.FieldsSeq(c.fields) {
			for _, n := range s.byClass[c.class] {
				// The import takes the default role from defaultRole, and only its composites from the list of roles.
				unread := c.class == "Role" && len(n.at) > 1 && n.at[1] == "realm" && n.Text("name") == s.File.Realm.Object("defaultRole").Text("name")
				if n.Has(field) && !unread {
					limit(n.Object[field], n.at.Key(field), c.length)
				}
			}
		}
	}
	for _, client := range s.byClass["Client"] {
		if hasServiceAccount(client.Object) && len(client.Text("clientId")) <= 255 {
			limit(client.Object["clientId"], client.at.Key("clientId"), 255-len(serviceAccountPrefix))
		}
	}
}

const serviceAccountPrefix = "service-account-"

func hasServiceAccount(client realm.Object) bool {
	return client.Bool("serviceAccountsEnabled") || client.Bool("authorizationServicesEnabled")
}

// providerFields name a provider. Without that of a strict one, the import fails.
var providerFields = []struct {
	class, field, family string
	strict               bool
}{
	{"Client", "protocol", "protocol", true},
	{"IdentityProvider", "providerId", "identity provider", true},
	{"ComponentExport", "providerId", "component", true},
	{"Policy", "type", "authorization policy", true},
	{"ClientPolicyCondition", "condition", "client policy condition", true},
	{"ClientPolicyExecutor", "executor", "client policy executor", true},
	{"ClientScope", "protocol", "protocol", false},
	{"ProtocolMapper", "protocol", "protocol", false},
	{"ProtocolMapper", "protocolMapper", "protocol mapper", false},
	{"IdentityProviderMapper", "identityProviderMapper", "identity provider mapper", false},
	{"AuthenticationExecutionExport", "authenticator", "authenticator", false},
	{"Client", "clientAuthenticatorType", "authenticator", false},
}

func findUnknownProviders(s *scan) {
	for _, p := range providerFields {
		for _, n := range s.byClass[p.class] {
			strict := p.strict && !slices.Contains(s.skipped, n.at[0]) && (p.family != "protocol" || s.schema.minor >= 7)
			s.requireProvider(p.family, n.Text(p.field), n.at.Key(p.field), strict)
		}
	}
	for name := range passwordRules(s.File.Realm) {
		s.requireProvider("password policy", name, realm.Path{"passwordPolicy", name}, true)
	}
}

func (s *scan) requireProvider(family, id string, at realm.Path, strict bool) {
	if id == "" || s.schema.provides(family, id) || realm.HasVariable(id) {
		return
	}
	f := Finding{Message: fmt.Sprintf("Keycloak 26.%d ships no %s %q", s.schema.minor, family, id)}
	f.Fix = suggest(id, strings.Fields(s.schema.Providers[family]))
	if !strict || s.schema.older {
		// Old exports name retired authenticators in their built-in flows, which the import migrates.
		if family == "authenticator" && s.File.Realm.Has("keycloakVersion") && f.Fix == "" {
			return
		}
		f.Severity = Warning
	}
	s.reportAt(at, f)
}
