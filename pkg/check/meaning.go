package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

func findDuplicateKeys(s *scan) {
	for _, twice := range s.onDisk().Duplicates() {
		s.reportAt(twice.Path, Finding{Position: twice.Again,
			Message: fmt.Sprintf("the key %q comes twice, and its value on line %d is lost", fieldName(twice.Path), twice.First.Line)})
	}
}

func findIgnoredFields(s *scan) {
	top := s.top()
	if top.Has("clientTemplates") && len(top.List("clientScopes")) > 0 {
		s.reportAt(realm.Path{"clientScopes"}, Finding{Severity: Error,
			Message: "clientTemplates replaces clientScopes, so none of these scopes is imported", Fix: "Keep all scopes under one of the two keys."})
	}
	if s.viaConfigCLI {
		return
	}
	if len(top.List("defaultGroups")) > 0 && !top.Has("groups") {
		s.fault(ignoredField, realm.Path{"defaultGroups"}, "defaultGroups is ignored in a file without groups", "Declare the groups.")
	}
	if len(top.List("defaultRoles")) > 0 && top.Has("defaultRole") {
		s.fault(ignoredField, realm.Path{"defaultRoles"}, "defaultRoles is ignored beside defaultRole",
			"List the roles as composites of the default role, under roles.realm.")
	}
	for _, client := range top.children("clients") {
		if client.Has("authorizationSettings") && !client.Bool("authorizationServicesEnabled") && !realm.HasVariable(client.Text("authorizationServicesEnabled")) {
			s.fault(ignoredField, client.at.Key("authorizationSettings"), "authorizationSettings is ignored while authorization is off",
				`Add "authorizationServicesEnabled": true, or remove the settings.`)
		}
	}
}

func findFileNameMismatch(s *scan) {
	name := s.File.Key
	if s.File.Holder == realmfile.PlainJSON {
		name = path.Base(s.File.Name)
	}
	named, ok := strings.CutSuffix(name, "-realm.json")
	if held := s.File.Realm.Text("realm"); ok && named != held && !realm.HasVariable(held) && !s.viaConfigCLI {
		s.fault(s.running, realm.Path{"realm"}, fmt.Sprintf("%s holds the realm %q, and start-up import expects %q in it", name, held, named),
			fmt.Sprintf("Name it %s-realm.json, or anything that does not end in -realm.json.", held))
	}
}

func findDroppedScopes(s *scan) {
	if len(s.Realm.Dropped) == 0 {
		return
	}
	existing := inventoryOf(s.Realm.Object).scopes
	for _, link := range s.Realm.Dropped {
		if s.Realm.BuiltIn(link.Ref) && link.Kind == realm.KindClient || realm.HasVariable(link.Scope) {
			continue
		}
		f := Finding{Object: link.Ref, Subject: link.Scope, path: []string{link.Field, link.Scope},
			Message: fmt.Sprintf("%s names %q, which is no client scope, so the import skips it", link.Field, link.Scope)}
		switch {
		case existing.has[link.Scope]:
			f.Severity, f.Message = Warning, fmt.Sprintf("the import skips %q in %s, although a scope has that name", link.Scope, link.Field)
			f.Fix = "Give the scope the client's protocol. As a realm default, it must be declared in the file."
		case link.Scope == "openid":
			f.Severity, f.Fix = Warning, "Remove it: openid needs no client scope."
		case s.stock().scopes.has[link.Scope]:
			f.Fix = "Declare the scope: a clientScopes key suppresses the built-in ones."
		default:
			f.Fix = s.suggestAmong(link.Scope, existing)
		}
		s.report(f)
	}
}

// everydayScopes are the built-in scopes whose absence shows in an ordinary token.
var everydayScopes = []string{"basic", "profile", "email", "roles", "web-origins"}

func findSuppressedScopes(s *scan) {
	if s.makesStockScopes() {
		return
	}
	missing, hasSubject := slices.Clone(everydayScopes), false
	for _, scope := range s.byKind[realm.KindClientScope] {
		missing = slices.DeleteFunc(missing, func(name string) bool { return name == scope.Name })
		hasSubject = hasSubject || givesSubject(scope.Object)
	}
	if len(missing) == 0 {
		return
	}
	f := Finding{degree: len(missing), Message: "with a clientScopes key, Keycloak does not make " + strings.Join(missing, ", ")}
	if hasSubject {
		f.Severity = Warning
	} else {
		f.Message += ", and access tokens have no sub"
	}
	if s.Baseline.HeedsStockScopesAttribute() {
		f.Fix = `Declare them, or declare none of the built-in scopes and set the realm attribute "CreateDefaultClientScopes": "true".`
	}
	s.reportAt(realm.Path{"clientScopes"}, f)
}

// givesSubject reports whether a mapper of a client or scope puts sub into access tokens.
func givesSubject(holder realm.Object) bool {
	return slices.ContainsFunc(holder.Objects("protocolMappers"), func(mapper realm.Object) bool {
		kind, config := mapper.Text("protocolMapper"), mapper.Object("config")
		return kind == "oidc-sha256-pairwise-sub-mapper" ||
			(kind == "oidc-sub-mapper" || config.Text("claim.name") == "sub") && config.Text("access.token.claim") != "false"
	})
}

func findClientsWithoutSubject(s *scan) {
	giving := map[string]bool{}
	for _, scope := range s.byKind[realm.KindClientScope] {
		giving[scope.Name] = givesSubject(scope.Object)
	}
	for _, client := range s.byKind[realm.KindClient] {
		o := client.Object
		forPeople := signsPeopleIn(o) || o.Object("attributes").Bool("standard.token.exchange.enabled")
		if !isLiveOIDC(o) || !forPeople || s.Realm.BuiltIn(client.Ref) || givesSubject(o) {
			continue
		}
		if !slices.ContainsFunc(o.Texts("defaultClientScopes"), func(name string) bool { return giving[name] }) {
			s.report(Finding{Object: client.Ref, path: []string{"defaultClientScopes"}, Message: "its access tokens have no sub, so they do not say whose they are"})
		}
	}
}

func findDeadReferences(s *scan) {
	top, known := s.top(), s.available()
	for _, mapper := range top.children("identityProviderMappers") {
		s.needEach(deadLink, "identity provider", mapper, "identityProviderAlias", known.providers, nil)
	}
	for _, mapper := range s.byClass["ProtocolMapper"] {
		if mapper.Text("protocolMapper") == "oidc-audience-mapper" {
			s.needEach(deadLink, "client", mapper.child("config"), "included.client.audience", known.clients, nil)
		}
	}
}

func findDisabledServiceAccounts(s *scan) {
	for _, user := range s.top().children("users") {
		if user.Text("serviceAccountClientId") != "" && !user.Has("enabled") {
			s.reportAt(user.at.Key("enabled"), Finding{Message: "its service account does not state enabled, and so is imported disabled"})
		}
	}
}
