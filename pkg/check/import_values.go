package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"realmsync/pkg/realm"
)

func findInvalidValues(s *scan) {
	top := s.top()
	s.validateRealm(top)
	s.validatePasswords(top)
	for _, client := range top.children("clients") {
		s.validateClient(client)
	}
	for _, provider := range top.children("identityProviders") {
		s.validateIdentityProvider(provider.child("config"), provider.Text("providerId"))
	}
	for _, execution := range s.byClass["AuthenticationExecutionExport"] {
		s.oneOf(execution, "requirement", "REQUIRED", "CONDITIONAL", "ALTERNATIVE", "DISABLED", "OPTIONAL")
	}
	for _, client := range top.children("clients") {
		for _, policy := range client.children("authorizationSettings", "policies") {
			if policy.Text("type") == "js" && client.Bool("authorizationServicesEnabled") {
				s.fault(invalidValue, policy.at.Key("type"), "Keycloak no longer imports a policy's script",
					"Remove the policy and the permissions that apply it, or deploy the script in a JAR.")
			}
		}
	}
}

// refuse reports the field if its text is known and bad.
func (s *scan) refuse(n node, field, why string, bad func(string) bool) {
	for i, text := range n.Texts(field) {
		if !realm.HasVariable(text) && bad(text) {
			s.fault(invalidValue, n.at.Key(field).Index(i), field+" "+why, "")
		}
	}
}

func (s *scan) oneOf(n node, field string, allowed ...string) {
	s.refuse(n, field, "must be one of "+strings.Join(allowed, ", "), func(text string) bool { return !slices.Contains(allowed, text) })
}

func containsAny(characters string) func(string) bool {
	return func(text string) bool { return strings.ContainsAny(text, characters) }
}

const reservedCharacters = `:/?#@!$&()*+,;=[]\`

var bruteForceNumbers = []string{
	"maxTemporaryLockouts", "maxFailureWaitSeconds", "minimumQuickLoginWaitSeconds", "waitIncrementSeconds",
	"quickLoginCheckMilliSeconds", "maxDeltaTimeSeconds", "failureFactor", "maxSecondaryAuthFailures",
}

func (s *scan) validateRealm(top node) {
	for _, field := range []string{"id", "realm"} {
		s.refuse(top, field, "must hold none of "+reservedCharacters, containsAny(reservedCharacters))
	}
	s.refuse(top, "supportedLocales", "must hold none of "+reservedCharacters+"{}%", containsAny(reservedCharacters+"{}%"))
	s.refuse(top, "sslRequired", "must be all, external or none", func(text string) bool {
		return !slices.Contains([]string{"all", "external", "none"}, strings.ToLower(text))
	})
	s.oneOf(top, "requiredCredentials", "password", "secret", "otp", "kerberos")
	for _, field := range bruteForceNumbers {
		s.refuse(top, field, "must not be negative", func(text string) bool { return strings.HasPrefix(text, "-") })
	}
	headers := top.child("browserSecurityHeaders")
	for _, header := range headers.Keys() {
		s.refuse(headers, header, "must be one line", containsAny("\n"))
	}
	if smtp := top.child("smtpServer"); len(smtp.Object) > 0 {
		if smtp.Text("from") == "" {
			s.fault(missingField, smtp.at.Key("from"), `smtpServer has no "from"`, "")
		}
		address := regexp.MustCompile(`^[^\s@<>,]+@[^\s@<>,]*[^\s@<>,.]$`)
		for _, field := range []string{"from", "replyTo"} {
			s.refuse(smtp, field, "must be a bare email address", func(text string) bool { return s.schema.minor >= 6 && !address.MatchString(text) })
		}
	}
	for _, organization := range top.children("organizations") {
		field := "alias"
		if organization.Text(field) == "" {
			field = "name"
		}
		s.refuse(organization, field, "becomes the alias, which must hold no space and none of "+reservedCharacters, containsAny(reservedCharacters+" \t"))
	}
}

// passwordRules parses a password policy into the argument of each of its rules.
func passwordRules(document realm.Object) map[string]string {
	rules := map[string]string{}
	for rule := range strings.SplitSeq(document.Text("passwordPolicy"), " and ") {
		if rule = strings.TrimSpace(rule); rule != "" && !realm.HasVariable(rule) {
			name, argument, _ := strings.Cut(rule, "(")
			rules[strings.TrimSpace(name)] = argument[:max(0, len(argument)-1)]
		}
	}
	return rules
}

// A passwordCount is a rule that asks for a least number of some characters.
type passwordCount struct {
	name     string
	fallback string
	counts   func(rune) bool
}

var passwordCounts = []passwordCount{
	{"length", "8", func(rune) bool { return true }},
	{"digits", "1", unicode.IsDigit},
	{"lowerCase", "1", unicode.IsLower},
	{"upperCase", "1", unicode.IsUpper},
	{"specialChars", "1", func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }},
}

var numericPasswordRules = []string{
	"length", "maxLength", "digits", "lowerCase", "upperCase", "specialChars",
	"hashIterations", "passwordHistory", "passwordAge", "forceExpiredPasswordChange", "maxAuthAge",
}

func (s *scan) validatePasswords(top node) {
	rules := passwordRules(top.Object)
	for _, name := range numericPasswordRules {
		if _, err := strconv.Atoi(cmp.Or(rules[name], "0")); err != nil {
			s.fault(invalidValue, realm.Path{"passwordPolicy", name}, name+" in the password policy needs a whole number", "")
		}
	}
	for _, user := range top.children("users") {
		for _, credential := range user.children("credentials") {
			broken := ""
			holds(credential.Object["value"], func(password string) bool {
				if password != "" && !realm.HasVariable(password) {
					broken = brokenPasswordRule(rules, password, user.Object)
				}
				return false
			})
			if broken != "" {
				s.fault(invalidValue, credential.at.Key("value"), fmt.Sprintf("the password breaks the realm's own rule %q", broken),
					"Give a password that meets the policy.")
			}
		}
	}
}

func brokenPasswordRule(rules map[string]string, password string, user realm.Object) string {
	for _, rule := range passwordCounts {
		if argument, ok := rules[rule.name]; ok {
			missing, _ := strconv.Atoi(cmp.Or(argument, rule.fallback))
			for _, unit := range utf16.Encode([]rune(password)) {
				if rule.counts(rune(unit)) {
					missing--
				}
			}
			if missing > 0 {
				return rule.name
			}
		}
	}
	longest, err := strconv.Atoi(rules["maxLength"])
	username := strings.ToLower(user.Text("username"))
	for _, rule := range []struct {
		name   string
		broken bool
	}{
		{"maxLength", err == nil && len([]rune(password)) > longest},
		{"notUsername", strings.EqualFold(password, username)},
		{"notContainsUsername", strings.Contains(strings.ToLower(password), username)},
		{"notEmail", strings.EqualFold(password, user.Text("email"))},
	} {
		if _, ok := rules[rule.name]; ok && rule.broken {
			return rule.name
		}
	}
	return ""
}
