package check

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"realmsync/pkg/realm"
)

// A urlField is a field of a client that Keycloak parses while it imports.
type urlField struct {
	path       realm.Path
	since      int  // the first 26.x that validates it
	web        bool // it must be an absolute URL, in a scheme that Java knows
	noFragment bool
	relative   bool // a leading slash is resolved first
}

var urlFields = []urlField{
	{path: realm.Path{"rootUrl"}, web: true, noFragment: true},
	{path: realm.Path{"baseUrl"}, web: true, relative: true},
	{path: realm.Path{"redirectUris"}, noFragment: true, relative: true},
	{path: realm.Path{"adminUrl"}, since: 6, web: true, relative: true},
	{path: realm.Path{"attributes", "backchannel.logout.url"}, web: true, relative: true},
	{path: realm.Path{"attributes", "frontchannel.logout.url"}, since: 6, web: true, relative: true},
	{path: realm.Path{"attributes", "post.logout.redirect.uris"}, since: 6, noFragment: true, relative: true},
	{path: realm.Path{"attributes", "jwks.url"}, since: 6, web: true, relative: true},
	{path: realm.Path{"attributes", "policyUri"}, web: true},
	{path: realm.Path{"attributes", "tosUri"}, web: true},
	{path: realm.Path{"attributes", "saml_assertion_consumer_url_post"}, web: true},
	{path: realm.Path{"attributes", "saml_assertion_consumer_url_redirect"}, web: true},
	{path: realm.Path{"attributes", "saml_single_logout_service_url_post"}, web: true},
	{path: realm.Path{"attributes", "saml_single_logout_service_url_redirect"}, web: true},
}

func (s *scan) validateClient(client node) {
	for _, field := range urlFields {
		name, value := fieldName(field.path), client.At(field.path)
		if value == nil || field.since > s.schema.minor || strings.HasPrefix(name, "saml_") && !isSAML(client.Object) || name == "adminUrl" && isSAML(client.Object) {
			continue
		}
		eachScalar(value, client.at.Key(field.path...), func(value any, at realm.Path) {
			text := realm.Text(value)
			if name == "adminUrl" {
				text = strings.ReplaceAll(text, "${application.session.host}", "localhost")
			}
			if name == "backchannel.logout.url" && strings.Count(text, "{") == strings.Count(text, "}") {
				text = strings.NewReplacer("{", "", "}", "").Replace(text)
			}
			for uri := range strings.SplitSeq(text, "##") {
				if why := field.fault(uri); why != "" && !realm.HasVariable(realm.Text(value)) {
					s.fault(invalidValue, at, name+" "+why, "")
				}
			}
		})
	}
	if isSAML(client.Object) {
		s.refuse(client, "adminUrl", "of a SAML client must be an absolute URL", func(text string) bool { return urlField{web: true}.fault(text) != "" })
	}
	attributes := client.child("attributes")
	if attributes.Bool("use.jwks.url") && attributes.Bool("use.jwks.string") {
		s.fault(invalidValue, attributes.at.Key("use.jwks.string"), "use.jwks.url and use.jwks.string are both on", "Switch one off.")
	}
	for _, limit := range [][2]string{{"client.session.idle.timeout", "ssoSessionIdleTimeout"}, {"client.session.max.lifespan", "ssoSessionMaxLifespan"}} {
		own, _ := attributes.Int(limit[0])
		most, known := s.Realm.Object.Int(limit[1])
		if remembered, _ := s.Realm.Object.Int(limit[1] + "RememberMe"); s.Realm.Object.Bool("rememberMe") {
			most = max(most, remembered)
		}
		if known && own > most && s.schema.minor >= 6 {
			s.fault(invalidValue, attributes.at.Key(limit[0]), fmt.Sprintf("%s exceeds the realm's %s", limit[0], limit[1]), "Lower it, or raise the realm's.")
		}
	}
}

// fault says why Keycloak refuses the URI in this field, or "".
func (f urlField) fault(uri string) string {
	if strings.TrimSpace(uri) == "" || uri == "${authBaseUrl}" || uri == "${authAdminUrl}" {
		return ""
	}
	if f.relative && uri[0] == '/' {
		uri = "https://localhost" + uri
	}
	scheme, ok := javaURI(uri)
	switch {
	case !ok:
		return "is not a valid URI"
	case scheme == "javascript" || scheme == "data":
		return "must not use the scheme " + scheme
	case f.noFragment && strings.Contains(uri, "#"):
		return "must not have a fragment (#)"
	case f.web && !slices.Contains([]string{"http", "https", "ftp", "file", "mailto"}, scheme):
		return "must be an http or https URL"
	}
	return ""
}

// javaURI returns a URI's scheme in lower case, and whether java.net.URI parses it. net/url differs both ways.
func javaURI(uri string) (scheme string, ok bool) {
	illegal := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune("\"<>\\^`{|}", r)
	}
	if _, err := url.PathUnescape(uri); err != nil || strings.ContainsFunc(uri, illegal) || strings.Count(uri, "#") > 1 {
		return "", false
	}
	rest := uri
	if end := strings.IndexAny(uri, ":/?#"); end >= 0 && uri[end] == ':' {
		scheme, rest = strings.ToLower(uri[:end]), uri[end+1:]
		if scheme == "" || scheme[0] < 'a' || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" || rest == "" {
			return "", false
		}
	}
	if strings.HasPrefix(rest, "//") {
		_, path, _ := strings.Cut(rest[2:], "/")
		path, _, _ = strings.Cut(strings.ReplaceAll(path, "#", "?"), "?")
		return scheme, rest != "//" && !strings.ContainsAny(path, "[]")
	}
	return scheme, true
}

var providerURLs = map[string][]string{
	"oidc":          {"authorizationUrl", "tokenUrl", "userInfoUrl", "jwksUrl", "logoutUrl"},
	"keycloak-oidc": {"authorizationUrl", "tokenUrl", "userInfoUrl", "jwksUrl", "logoutUrl"},
	"oauth2":        {"authorizationUrl", "tokenUrl", "userInfoUrl"},
	"saml":          {"singleSignOnServiceUrl", "singleLogoutServiceUrl", "metadataDescriptorUrl"},
}

// mayBePublic reports whether a host is a name that does not look like one of a cluster or of this machine.
func mayBePublic(host string) bool {
	_, err := netip.ParseAddr(host)
	ending := host[strings.LastIndexByte(host, '.')+1:]
	return err != nil && ending != host && !slices.Contains([]string{"localhost", "local", "svc", "internal"}, ending)
}

func (s *scan) validateIdentityProvider(config node, providerID string) {
	ssl := strings.ToLower(cmp.Or(s.File.Realm.Text("sslRequired"), "external"))
	for _, field := range providerURLs[providerID] {
		s.refuse(config, field, "must be an http or https URL", func(text string) bool {
			return !strings.HasPrefix(strings.ToLower(text), "http://") && !strings.HasPrefix(strings.ToLower(text), "https://")
		})
		s.refuse(config, field, "must use https, since the realm's sslRequired is "+ssl, func(text string) bool {
			parsed, err := url.Parse(text)
			if err != nil || parsed.Scheme != "http" {
				return false
			}
			// The server asks its own DNS whether a host is private, so only an address is sure.
			address, err := netip.ParseAddr(parsed.Hostname())
			return ssl == "all" || ssl == "external" && err == nil && !address.IsLoopback() && !address.IsPrivate() && !address.IsLinkLocalUnicast()
		})
		if parsed, err := url.Parse(config.Text(field)); err == nil && ssl == "external" && parsed.Scheme == "http" && mayBePublic(parsed.Hostname()) {
			s.reportAt(config.at.Key(field), Finding{Code: invalidValue, Severity: Warning, Fix: "Use https.",
				Message: field + " is plain http, which fails the import unless the server resolves its host to a private address"})
		}
	}
	if providerID == "saml" || providerURLs[providerID] == nil {
		return
	}
	if config.Bool("pkceEnabled") && !slices.Contains([]string{"S256", "plain"}, config.Text("pkceMethod")) && !realm.HasVariable(config.Text("pkceMethod")) {
		s.fault(invalidValue, config.at.Key("pkceMethod"), "pkceMethod must be S256 or plain", "")
	}
	key := "publicKeySignatureVerifier"
	if config.Bool("useJwksUrl") || realm.HasVariable(config.Text("useJwksUrl")) {
		key = "jwksUrl"
	}
	if config.Bool("validateSignature") && config.Text(key) == "" && providerID != "oauth2" && s.schema.minor >= 6 {
		s.fault(missingField, config.at.Key(key), fmt.Sprintf("validateSignature needs %q", key), "")
	}
}
