package keycloak

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/Nerzal/gocloak/v13"
	"github.com/go-resty/resty/v2"

	"realmsync/pkg/realm"
)

// session holds the access token, and renews it before it expires or when the server rejects it.
type session struct {
	api    *gocloak.GoCloak
	config Config
	pacer  pacer

	lock            sync.Mutex
	access, refresh string
	renewAt         time.Time
	cause           error // of the last POST, since gocloak's errors keep only text
}

func newSession(api *gocloak.GoCloak, config Config) *session {
	s := &session{api: api, config: config, access: config.AccessToken}
	s.pacer.silence = config.Timeout
	api.RestyClient().OnBeforeRequest(func(_ *resty.Client, request *resty.Request) error {
		if request.Method == http.MethodPost && config.ClientSecret != "" {
			// RFC 6749 encodes both parts and Keycloak decodes them, but gocloak would send them raw.
			request.SetBasicAuth(url.QueryEscape(config.ClientID), url.QueryEscape(config.ClientSecret))
		}
		return nil
	}).OnError(func(request *resty.Request, err error) {
		if request.Method == http.MethodPost {
			s.cause = err
		}
	})
	return s
}

func (s *session) token(ctx context.Context) (string, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.config.AccessToken != "" || time.Now().Before(s.renewAt) {
		return s.access, nil
	}
	if s.refresh != "" && s.obtain(ctx, gocloak.TokenOptions{GrantType: new("refresh_token"), RefreshToken: new(s.refresh)}) == nil {
		return s.access, nil
	}
	options := gocloak.TokenOptions{GrantType: new("client_credentials")}
	if s.config.User != "" {
		options = gocloak.TokenOptions{GrantType: new("password"), Username: &s.config.User, Password: &s.config.Password}
	}
	if err := s.obtain(ctx, options); err != nil {
		return "", final{s.explain(err)}
	}
	return s.access, nil
}

func (s *session) obtain(ctx context.Context, options gocloak.TokenOptions) error {
	options.ClientID = &s.config.ClientID
	return s.pacer.persist(ctx, func(ctx context.Context) error {
		s.cause = nil
		asked := time.Now()
		jwt, err := s.api.GetToken(ctx, url.PathEscape(s.config.LoginRealm), options)
		if wrapper, ok := errors.AsType[*url.Error](s.cause); ok {
			return wrapper.Err
		}
		if err != nil || jwt.AccessToken == "" {
			return errors.New("the answer holds no token: is --url Keycloak's own address?")
		}
		lifespan := time.Duration(cmp.Or(jwt.ExpiresIn, 60)) * time.Second
		s.access, s.refresh, s.renewAt = jwt.AccessToken, jwt.RefreshToken, asked.Add(lifespan*4/5)
		return nil
	})
}

func (s *session) explain(err error) error {
	who, variables := fmt.Sprintf("client %q", s.config.ClientID), "KEYCLOAK_CLIENT_ID and KEYCLOAK_CLIENT_SECRET, that the client has a service account"
	if s.config.User != "" {
		who, variables = fmt.Sprintf("user %q", s.config.User), "KEYCLOAK_USER and KEYCLOAK_PASSWORD"
	}
	err = fmt.Errorf("cannot log in to realm %q at %s as %s: %w", s.config.LoginRealm, s.config.URL, who, err)
	switch {
	case answered(err, http.StatusBadRequest), answered(err, http.StatusUnauthorized):
		return fmt.Errorf("%w\n  fix: check %s, and that KEYCLOAK_REALM is the account's realm", err, variables)
	case answered(err, http.StatusNotFound):
		return fmt.Errorf("%w\n  fix: check that the realm exists, and that --url is Keycloak's base URL, with /auth if it has one", err)
	}
	return err
}

// reject marks a token as no longer accepted, and reports whether there is another to try.
func (s *session) reject(token string) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.access == token {
		s.renewAt = time.Time{}
	}
	return s.config.AccessToken == ""
}

// logout ends a session. Client credentials open none, and a given token's is not ours to end.
func (s *session) logout(ctx context.Context) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.refresh != "" {
		_ = s.api.Logout(ctx, s.config.ClientID, "", url.PathEscape(s.config.LoginRealm), s.refresh)
		s.refresh, s.renewAt = "", time.Time{}
	}
}

// claims are unverified, and may be few: they serve as hints only.
func (s *session) claims() realm.Object {
	s.lock.Lock()
	defer s.lock.Unlock()
	_, rest, _ := strings.Cut(s.access, ".")
	payload, _, _ := strings.Cut(rest, ".")
	text, _ := base64.RawURLEncoding.DecodeString(payload)
	decoded, _ := realm.Decode(text)
	claims, _ := decoded.(realm.Object)
	return claims
}

// loginRealm is the realm of the account.
func (s *session) loginRealm() string {
	if _, name, ok := strings.Cut(s.claims().Text("iss"), "/realms/"); ok && s.config.AccessToken != "" {
		return name
	}
	return s.config.LoginRealm
}

// account names who reads, as realm/name.
func (s *session) account() string {
	name := cmp.Or(s.config.User, s.config.ClientID)
	if s.config.AccessToken != "" {
		claims := s.claims()
		name = cmp.Or(claims.Text("preferred_username"), claims.Text("azp"), "unknown")
	}
	return s.loginRealm() + "/" + name
}
