package check

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

const (
	redirectWildcard = "redirect-wildcard"
	redirectHTTP     = "redirect-http"
	redirectMissing  = "redirect-missing"
	originInvalid    = "origin-invalid"
)

func clientRules() []Rule {
	lacksPKCE := func(public bool) func(string, realm.Object) bool {
		return func(method string, o realm.Object) bool {
			return o.Bool("standardFlowEnabled") && o.Bool("publicClient") == public && method != "S256"
		}
	}
	offline := func(list string, o realm.Object) bool {
		return refreshes(o) && slices.Contains(o.Texts(list), "offline_access")
	}
	return append(settingRules(realm.KindClient, isLiveOIDC, []setting{
		{"pkce-public", Warning, "attributes/pkce.code.challenge.method", lacksPKCE(true),
			"A public client does not require PKCE, so a stolen code gives tokens.", `Set the attribute pkce.code.challenge.method to "S256".`},
		{"pkce-confidential", Note, "attributes/pkce.code.challenge.method", lacksPKCE(false),
			"A confidential client does not require PKCE, so a code can be injected.", `Set the attribute pkce.code.challenge.method to "S256", or switch standardFlowEnabled off.`},
		{"implicit-flow", Warning, "implicitFlowEnabled", isOn,
			"The implicit flow puts tokens into URLs.", "Switch implicitFlowEnabled off, and use the code flow with PKCE."},
		{"password-grant", Warning, "directAccessGrantsEnabled", isOn,
			"The password grant shows passwords to the client, and bypasses the browser flow.", "Switch directAccessGrantsEnabled off."},
		{"offline-by-default", Warning, "defaultClientScopes", func(_ string, o realm.Object) bool { return offline("defaultClientScopes", o) },
			"Every login gives an offline token, which outlives logout.", "Make offline_access an optional scope."},
		{"offline-public", Note, "optionalClientScopes", func(_ string, o realm.Object) bool {
			return o.Bool("publicClient") && offline("optionalClientScopes", o)
		},
			"A public client can ask for offline tokens, and has no secret to guard them.", "Take offline_access out of optionalClientScopes."},
		{"full-scope", Note, "fullScopeAllowed", func(v string, o realm.Object) bool { return o.Bool("publicClient") && signsPeopleIn(o) && isOn(v, o) },
			"A public client's tokens carry every role that the person has.", "Switch fullScopeAllowed off, and map the roles that it needs."},
	}),
		Rule{"client-without-basic", Warning, "A client without the `basic` scope, or another source of `sub`.",
			"Add basic to defaultClientScopes.", findClientsWithoutSubject},
		Rule{"redirect-any-host", Error, "A redirect URI whose wildcard matches other hosts, which then receive codes or tokens.",
			"List the exact URIs.", findRedirectFaults},
		Rule{redirectWildcard, Note, "A redirect URI with a wildcard in its path or port. A warning for SAML.", "List the exact URIs.", nil},
		Rule{redirectHTTP, Warning, "A redirect URI over plain HTTP, other than to loopback.", "Use https.", nil},
		Rule{redirectMissing, Note, "A browser flow is on, with no redirect URI to use it with.", "Switch standardFlowEnabled off, or add redirectUris.", nil},
		Rule{"origin-wildcard", Warning, "The web origin `*`, which lets any site read the client's responses.", `List the origins, or use "+".`, findOriginFaults},
		Rule{originInvalid, Note, "A web origin with a path, or without a scheme. No browser ever sends it.", "Write scheme://host[:port].", nil},
		Rule{SecretGuessable, Error, "On a server: a client secret that is still the text of its placeholder, or an export's mask.",
			"Set the variable, and give the client its real secret.", findGuessableSecrets},
	)
}

func findRedirectFaults(s *scan) {
	for _, client := range s.byKind[realm.KindClient] {
		o := client.Object
		if (!isLiveOIDC(o) || !redirects(o)) && (!isSAML(o) || !isEnabled(o)) {
			continue
		}
		uris := o.Texts("redirectUris")
		if len(uris) == 0 && !isSAML(o) && !s.Realm.BuiltIn(client.Ref) {
			s.report(Finding{Code: redirectMissing, Object: client.Ref, path: []string{"standardFlowEnabled"}, Message: "a browser flow is on, with no redirect URI"})
		}
		for _, uri := range uris {
			if s.isStock(client.Ref, "redirectUris") || s.Realm.BuiltIn(client.Ref) && strings.HasPrefix(uri, "/") {
				continue
			}
			s.judgeRedirect(client, uri)
		}
	}
}

func (s *scan) judgeRedirect(client realm.Entry, uri string) {
	shown := s.shownURI("redirectUris", uri)
	report := func(code string, severity Severity, pattern string) {
		s.report(Finding{Code: code, Severity: severity, Object: client.Ref, Subject: shown, path: []string{"redirectUris", uri}, Message: fmt.Sprintf(pattern, shown)})
	}
	if strings.HasPrefix(uri, "/") {
		uri = client.Object.Text("rootUrl") + uri
	}
	// Keycloak reads a star as a wildcard only at the end of a URI without a query.
	prefix, wild := strings.CutSuffix(uri, "*")
	wild = wild && !strings.Contains(prefix, "?")
	scheme, rest, hasScheme := strings.Cut(prefix, "://")
	authority, _, hasPath := strings.Cut(rest, "/")
	isWeb := scheme == "http" || scheme == "https"
	switch {
	case !wild:
	case !hasScheme && slices.ContainsFunc([]string{"https://", "http://"}, func(scheme string) bool { return strings.HasPrefix(scheme, prefix) }),
		isWeb && !hasPath && !strings.Contains(authority, ":") && !realm.HasVariable(authority):
		report("", "", "the redirect URI %s matches other hosts")
		return
	case isSAML(client.Object):
		report(redirectWildcard, Warning, "the redirect URI %s has a wildcard")
	default:
		report(redirectWildcard, "", "the redirect URI %s has a wildcard")
	}
	if host := (&url.URL{Host: authority}).Hostname(); scheme == "http" && !isLoopback(host) && !realm.HasVariable(authority) {
		report(redirectHTTP, "", "the redirect URI %s is not encrypted")
	}
}

// shownURI returns a URI as a finding may quote it.
func (s *scan) shownURI(field, uri string) string {
	return withoutPasswords(s.Realm.Spelling(field, uri))
}

// withoutPasswords cuts from a URI the parts that may hold one.
func withoutPasswords(shown string) string {
	if address, _, hasQuery := strings.Cut(shown, "?"); hasQuery {
		shown = address + "?…"
	}
	if scheme, rest, ok := strings.Cut(shown, "://"); ok && strings.Contains(rest, "@") {
		shown = scheme + "://…" + rest[strings.LastIndexByte(rest, '@'):]
	}
	return shown
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && address.IsLoopback()
}

func findOriginFaults(s *scan) {
	for _, client := range s.byKind[realm.KindClient] {
		if !isEnabled(client.Object) || isSAML(client.Object) {
			continue
		}
		for _, origin := range client.Object.Texts("webOrigins") {
			f := Finding{Object: client.Ref, Subject: s.shownURI("webOrigins", origin), path: []string{"webOrigins", origin}}
			_, rest, hasScheme := strings.Cut(origin, "://")
			switch {
			case origin == "*":
				f.Message = "any site may read its responses"
			case origin != "+" && !realm.HasVariable(origin) && (!hasScheme || strings.Contains(rest, "/")):
				f.Code, f.Message = originInvalid, f.Subject+" is no origin, and never matches"
			default:
				continue
			}
			s.report(f)
		}
	}
}
