// Package keycloak reads a live realm into the shape of a realm export. It needs view roles only, and cannot write.
package keycloak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/Nerzal/gocloak/v13"
)

// The defaults of Config.
const (
	DefaultConcurrency = 48
	DefaultTimeout     = 20 * time.Second
)

const userAgent = "realmsync"

// Config says where the server is, and who reads. The first of AccessToken, User and ClientID that is set logs in.
type Config struct {
	URL        string
	Realm      string
	LoginRealm string // default: Realm for a client, master for a user

	ClientID, ClientSecret string
	User, Password         string
	AccessToken            string

	CAFile, CertFile, KeyFile string

	Concurrency int           // requests in flight
	Timeout     time.Duration // how long the server may stay silent on a request; a second try gets twice as long
	Progress    func(done int)
	Trace       io.Writer // gets a line for each request, without headers or bodies
}

// Client is a logged-in reader of one realm. It runs one Read or Events at a time.
type Client struct {
	config    Config
	api       *gocloak.GoCloak
	transport *transport
	session   *session
}

// Connect logs in.
func Connect(ctx context.Context, config Config) (*Client, error) {
	config, err := config.completed()
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(config)
	if err != nil {
		return nil, err
	}
	api := gocloak.NewClient(config.URL)
	api.RestyClient().SetTransport(transport).SetCookieJar(nil).SetDisableWarn(true).SetHeader("User-Agent", userAgent)
	client := &Client{config: config, api: api, transport: transport, session: newSession(api, config)}
	if _, err := client.session.token(ctx); err != nil {
		return nil, err
	}
	return client, nil
}

// Close ends the session that Connect began, if the server answers soon.
func (c *Client) Close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	c.session.logout(ctx)
	c.transport.next.CloseIdleConnections()
}

// completed checks a configuration and fills in its defaults.
func (c Config) completed() (Config, error) {
	address, err := url.Parse(strings.TrimSpace(c.URL))
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return c, errors.New("the server's address must look like https://keycloak.example.test: set --url or KEYCLOAK_URL")
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return c, errors.New("the server's address may hold no credentials, query or fragment: give Keycloak's base URL")
	case c.Realm == "":
		return c, errors.New("no realm to read: give --realm")
	case c.Concurrency < 0:
		return c, fmt.Errorf("--concurrency must be 1 or more, not %d", c.Concurrency)
	case c.AccessToken != "":
	case c.User != "" && c.Password == "":
		return c, errors.New("KEYCLOAK_USER is set, but KEYCLOAK_PASSWORD is not")
	case c.User != "":
		c.ClientID, c.LoginRealm = cmp.Or(c.ClientID, "admin-cli"), cmp.Or(c.LoginRealm, masterRealm)
	case c.ClientID == "" || c.ClientSecret == "" && c.CertFile == "":
		return c, errors.New("no credentials for the server: set KEYCLOAK_CLIENT_ID and KEYCLOAK_CLIENT_SECRET, " +
			"or KEYCLOAK_USER and KEYCLOAK_PASSWORD, or KEYCLOAK_ACCESS_TOKEN")
	}
	c.URL = strings.TrimRight(address.String(), "/")
	c.AccessToken = strings.TrimSpace(c.AccessToken)
	c.LoginRealm = cmp.Or(c.LoginRealm, c.Realm)
	c.Concurrency = cmp.Or(c.Concurrency, DefaultConcurrency)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	return c, nil
}
