package kctest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"realmsync/pkg/realm"
)

// Client is a client as it presents itself. A public one has no Secret, and only a login needs RedirectURI.
type Client struct{ ID, Secret, RedirectURI string }

// Token is Keycloak's answer to a token request: an access token, or a refusal.
type Token struct {
	Status      int    // of the last HTTP answer
	Error       string // the OAuth error code, or ErrorPage
	Description string
	Raw         string       // the access token; "" if refused
	Claims      realm.Object // decoded, and not verified
}

// ErrorPage stands in Token.Error when a login ends on a page of Keycloak's, and so without an OAuth error.
const ErrorPage = "error_page"

// Granted reports whether a token was issued.
func (t Token) Granted() bool { return t.Raw != "" }

// Audiences returns aud, sorted.
func (t Token) Audiences() []string { return slices.Sorted(slices.Values(t.Claims.Texts("aud"))) }

// Scopes returns the words of the scope claim, sorted.
func (t Token) Scopes() []string { return slices.Sorted(strings.FieldsSeq(t.Claims.Text("scope"))) }

// Issuer requests real tokens from one realm. A refusal is an answer; a broken connection fails the test.
type Issuer struct {
	t   testing.TB
	URL string // the value of iss
}

// Issuer returns the token endpoints of a realm.
func (s *Server) Issuer(t testing.TB, realmName string) Issuer {
	return Issuer{t: t, URL: s.URL + "/realms/" + url.PathEscape(realmName)}
}

// ClientCredentials requests a token for the client's service account.
func (i Issuer) ClientCredentials(client Client, scope string) Token {
	i.t.Helper()
	return i.Request(client, withScope(url.Values{"grant_type": {"client_credentials"}}, scope))
}

// Exchange performs a standard token exchange of the subject, a raw access token.
func (i Issuer) Exchange(client Client, subject, scope string, audiences ...string) Token {
	i.t.Helper()
	return i.Request(client, ExchangeForm(subject, scope, audiences...))
}

// ExchangeForm returns the parameters of a standard token exchange, for a test that adds its own.
func ExchangeForm(subject, scope string, audiences ...string) url.Values {
	return withScope(url.Values{
		"grant_type":         {"urn:ietf:params:oauth:grant-type:token-exchange"},
		"subject_token":      {subject},
		"subject_token_type": {"urn:ietf:params:oauth:token-type:access_token"},
		"audience":           audiences,
	}, scope)
}

func withScope(form url.Values, scope string) url.Values {
	if scope != "" {
		form.Set("scope", scope)
	}
	return form
}

// Request adds the client's credentials to a form, and posts it to the token endpoint.
func (i Issuer) Request(client Client, form url.Values) Token {
	i.t.Helper()
	form.Set("client_id", client.ID)
	if client.Secret != "" {
		form.Set("client_secret", client.Secret)
	}
	reply := i.send(i.URL+"/protocol/openid-connect/token", form, map[string]string{})
	answer := i.decode(reply.body)
	token := Token{Status: reply.status, Error: answer.Text("error"), Description: answer.Text("error_description"), Raw: answer.Text("access_token")}
	if parts := strings.Split(token.Raw, "."); len(parts) == 3 {
		payload, err := base64.RawURLEncoding.DecodeString(parts[1])
		i.check(err)
		token.Claims = i.decode(payload)
	}
	return token
}

// Login signs a person in to a client in a fresh browser.
func (i Issuer) Login(client Client, user, password, scope string) Token {
	i.t.Helper()
	return i.Browser(user, password).Login(client, scope)
}

// Browser holds one person's cookies, so that only the first login meets the form.
type Browser struct {
	issuer         Issuer
	user, password string
	cookies        map[string]string
}

// Browser returns a browser in which nobody has signed in yet.
func (i Issuer) Browser(user, password string) *Browser {
	return &Browser{issuer: i, user: user, password: password, cookies: map[string]string{}}
}

var (
	loginAction   = regexp.MustCompile(`action="([^"]*/login-actions/authenticate[^"]*)"`)
	consentAction = regexp.MustCompile(`(?s)action="[^"]*/login-actions/consent([^"]*)".*?name="code" value="([^"]*)"`)
)

// Login runs the authorization code flow with PKCE. The person consents if asked.
func (b *Browser) Login(client Client, scope string) Token {
	i := b.issuer
	i.t.Helper()
	verifier := rand.Text() + rand.Text()
	challenge := sha256.Sum256([]byte(verifier))
	query := withScope(url.Values{
		"response_type": {"code"}, "client_id": {client.ID}, "redirect_uri": {client.RedirectURI},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(challenge[:])}, "code_challenge_method": {"S256"},
	}, scope)
	reply := b.visit(i.URL+"/protocol/openid-connect/auth?"+query.Encode(), nil)
	if form := loginAction.FindSubmatch(reply.body); form != nil {
		reply = b.visit(html.UnescapeString(string(form[1])), url.Values{"username": {b.user}, "password": {b.password}})
	}
	if form := consentAction.FindSubmatch(reply.body); form != nil {
		reply = b.visit(i.URL+"/login-actions/consent"+html.UnescapeString(string(form[1])), url.Values{"code": {string(form[2])}, "accept": {"Yes"}})
	}
	if reply.location == "" {
		return Token{Status: reply.status, Error: ErrorPage}
	}
	back, err := url.Parse(reply.location)
	i.check(err)
	answer := back.Query()
	if !answer.Has("code") {
		return Token{Status: reply.status, Error: answer.Get("error"), Description: answer.Get("error_description")}
	}
	return i.Request(client, url.Values{
		"grant_type": {"authorization_code"}, "code": {answer.Get("code")},
		"redirect_uri": {client.RedirectURI}, "code_verifier": {verifier},
	})
}

// visit follows redirects within the realm only: a client's redirect URI is never dialled.
func (b *Browser) visit(address string, form url.Values) page {
	reply := b.issuer.send(address, form, b.cookies)
	for hops := 0; hops < 10 && strings.HasPrefix(reply.location, b.issuer.URL+"/login-actions/"); hops++ {
		reply = b.issuer.send(reply.location, nil, b.cookies)
	}
	return reply
}

type page struct {
	status   int
	location string
	body     []byte
}

// send makes one request, a POST if there is a form. Cookies are kept in a map, since Keycloak marks them
// Secure even on plain loopback HTTP.
func (i Issuer) send(address string, form url.Values, cookies map[string]string) page {
	i.t.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, address, strings.NewReader(form.Encode()))
	i.check(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for name, value := range cookies {
		request.AddCookie(&http.Cookie{Name: name, Value: value})
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	i.check(err)
	defer func() { _ = response.Body.Close() }()
	for _, cookie := range response.Cookies() {
		if cookies[cookie.Name] = cookie.Value; cookie.Value == "" {
			delete(cookies, cookie.Name)
		}
	}
	body, err := io.ReadAll(response.Body)
	i.check(err)
	return page{status: response.StatusCode, location: response.Header.Get("Location"), body: body}
}

func (i Issuer) decode(text []byte) realm.Object {
	i.t.Helper()
	value, err := realm.Decode(text)
	i.check(err)
	object, _ := value.(realm.Object)
	return object
}

func (i Issuer) check(err error) {
	i.t.Helper()
	if err != nil {
		i.t.Fatal(err)
	}
}
