package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/realm"
)

func realmRules() []Rule {
	always := func(realm.Object) bool { return true }
	return append(settingRules(realm.KindRealm, always, []setting{
		{"ssl-not-required", Warning, "sslRequired", func(v string, _ realm.Object) bool { return strings.EqualFold(v, "none") },
			"The realm accepts passwords and tokens over plain HTTP from anywhere.", `Set sslRequired to "external" or "all".`},
		{"self-registration", Note, "registrationAllowed", isOn,
			"Anyone can register, and so gets the default roles.", "Switch registrationAllowed off, unless the realm is public."},
		{"email-unverified", Warning, "verifyEmail", func(v string, o realm.Object) bool { return o.Bool("registrationAllowed") && isOff(v, o) },
			"People who register can claim any email address.", "Switch verifyEmail on."},
		{"refresh-token-reuse", Warning, "refreshTokenMaxReuse", func(v string, o realm.Object) bool { return o.Bool("revokeRefreshToken") && v != "" && v != "0" },
			"A rotated refresh token can be used again, which hides its theft.", "Set refreshTokenMaxReuse to 0."},
	}),
		Rule{"refresh-token-rotation", Note, "A public client gets refresh tokens, and they stay valid after use.", "Switch revokeRefreshToken on.",
			stockSetting("revokeRefreshToken", func(client realm.Object) bool { return client.Bool("publicClient") && refreshes(client) })},
		Rule{"brute-force", Note, "People sign in, and nothing slows down the guessing of passwords.", "Switch bruteForceProtected on.",
			stockSetting("bruteForceProtected", signsPeopleIn)},
		Rule{"password-policy", Note, "People sign in, and any password is accepted.", `Set a passwordPolicy, such as "length(12) and notUsername".`,
			stockSetting("passwordPolicy", signsPeopleIn)},
		Rule{"password-hashing", Warning, "PBKDF2 with fewer iterations than Keycloak's default for it.",
			"Remove hashAlgorithm and hashIterations from the password policy.", findWeakHashing},
		Rule{"token-lifespan", Warning, "Access tokens of the realm or of a client live longer than ten minutes, and cannot be revoked meanwhile.",
			"Lower the lifespan, and let clients refresh.", findLongLifespans},
		Rule{"admin-by-default", Error, "Every user gets an admin role, through the default role or a default group.",
			"Take the role out of the defaults, and grant it to a group.", findAdminHolders},
		Rule{adminAccount, Error, "A service account can change the realm, so its secret can grant anything. View roles raise nothing.",
			"Grant only view roles, or add an exception for a client that administers the realm.", nil},
		Rule{"editable-claim", Warning, "A mapper puts an attribute into tokens that users can edit themselves.",
			"In the user profile, let only admin edit the attribute.", findEditableClaims},
	)
}

// stockSetting finds a setting that is off, as in every new realm, once a client of the realm's own makes it matter.
func stockSetting(field string, matters func(client realm.Object) bool) func(*scan) {
	return func(s *scan) {
		if value := s.Realm.Object.Text(field); value != "" && value != "false" {
			return
		}
		if slices.ContainsFunc(s.byKind[realm.KindClient], func(client realm.Entry) bool {
			return isEnabled(client.Object) && !client.Object.Bool("bearerOnly") && matters(client.Object) && !s.Realm.BuiltIn(client.Ref)
		}) {
			s.report(Finding{Object: s.self(), path: []string{field}, Message: asMessage(s.rules[s.running].Summary)})
		}
	}
}

var defaultIterations = map[string]int{"pbkdf2": 1_300_000, "pbkdf2-sha256": 600_000, "pbkdf2-sha512": 210_000}

func findWeakHashing(s *scan) {
	rules := passwordRules(s.Realm.Object)
	least := defaultIterations[rules["hashAlgorithm"]]
	if iterations, err := strconv.Atoi(rules["hashIterations"]); err == nil && iterations > 0 && iterations < least {
		s.report(Finding{Object: s.self(), path: []string{"passwordPolicy"}, degree: -iterations,
			Message: fmt.Sprintf("%s runs %d iterations, where Keycloak's default is %d", rules["hashAlgorithm"], iterations, least)})
	}
}

const longestLifespan = 600

func findLongLifespans(s *scan) {
	judge := func(ref realm.Ref, object realm.Object, path ...string) {
		text := realm.Text(object.At(path))
		seconds, _ := strconv.Atoi(text)
		f := Finding{Object: ref, path: path, degree: seconds,
			Message: fmt.Sprintf("access tokens live for %s seconds", s.Realm.Spelling(fieldName(path), text))}
		if seconds < 0 {
			f.degree, f.Message = math.MaxInt, "access tokens live as long as the session"
		}
		if f.degree > longestLifespan {
			s.report(f)
		}
	}
	judge(s.self(), s.Realm.Object, "accessTokenLifespan")
	for _, client := range s.byKind[realm.KindClient] {
		if isLiveOIDC(client.Object) {
			judge(client.Ref, client.Object, "attributes", "access.token.lifespan")
		}
	}
}

const adminAccount = "admin-service-account"

func findAdminHolders(s *scan) {
	accounts := map[string]string{}
	for _, client := range s.byKind[realm.KindClient] {
		if isEnabled(client.Object) && client.Object.Bool("serviceAccountsEnabled") {
			accounts[client.Object.Object(realm.PartServiceAccount).Text("username")] = client.Name
		}
	}
	held := map[realm.Ref][]string{}
	for _, role := range s.Access.AdminRoles() {
		name := role.Name[strings.LastIndexByte(role.Name, '/')+1:]
		reads := strings.HasPrefix(name, "view-") || strings.HasPrefix(name, "query-")
		for _, holding := range s.Access.HoldersOf(role) {
			client := realm.Ref{Kind: realm.KindClient, Name: accounts[holding.Holder.Name]}
			if holding.Holder.Kind == realm.KindRealm {
				held[s.self()] = append(held[s.self()], name)
			} else if holding.Holder.Kind == realm.KindUser && client.Name != "" && !reads {
				held[client] = append(held[client], name)
			}
		}
	}
	for ref, roles := range held {
		slices.Sort(roles)
		roles = slices.Compact(roles)
		f := Finding{Object: ref, degree: len(roles), path: []string{"defaultRole"}}
		if slices.Contains(roles, "realm-admin") {
			roles = []string{"realm-admin"}
		}
		f.Message = "every user gets " + strings.Join(roles, ", ")
		if ref.Kind == realm.KindClient {
			f.Code, f.path = adminAccount, []string{realm.PartServiceAccount, "clientRoles"}
			f.Message = "its service account holds " + strings.Join(roles, ", ")
		}
		s.report(f)
	}
}

// selfDescribed are the attributes of OpenID's standard claims, which are the user's own to state.
var selfDescribed = []string{
	"username", "email", "emailVerified", "firstName", "lastName", "middleName", "nickname", "profile", "picture", "website",
	"gender", "birthdate", "zoneinfo", "locale", "updatedAt", "phoneNumber", "phoneNumberVerified",
}

func findEditableClaims(s *scan) {
	profile := realm.UserProfile(s.Realm.Object)
	editable := map[string]bool{}
	for _, attribute := range profile.Objects("attributes") {
		editable[attribute.Text("name")] = slices.Contains(attribute.Object("permissions").Texts("edit"), "user")
	}
	for _, holder := range slices.Concat(s.byKind[realm.KindClient], s.byKind[realm.KindClientScope]) {
		for _, mapper := range holder.Object.Objects("protocolMappers") {
			attribute := mapper.Object("config").Text("user.attribute")
			canEdit, declared := editable[attribute]
			if !declared {
				canEdit = profile.Text("unmanagedAttributePolicy") == "ENABLED"
			}
			isMapped := strings.HasSuffix(mapper.Text("protocolMapper"), "attribute-mapper") && attribute != ""
			if isMapped && canEdit && !slices.Contains(selfDescribed, attribute) && !s.declaresClaim(holder.Name, attribute) {
				claim := cmp.Or(mapper.Object("config").Text("claim.name"), attribute)
				s.report(Finding{Object: holder.Ref, Subject: attribute, path: []string{"protocolMappers", mapper.Text("name")},
					Message: fmt.Sprintf("users can edit %s, and so choose their own claim %s", attribute, claim)})
			}
		}
	}
}

// declaresClaim reports whether a resource asks for the claim, which makes it a matter for the agent rules.
func (s *scan) declaresClaim(scopeName, attribute string) bool {
	if s.Estate == nil {
		return false
	}
	scope := s.Estate.Scope(scopeName)
	return scope != nil && slices.Contains(scope.Claims, attribute)
}
