package keycloak

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

const (
	masterRealm = "master"
	maxCrawls   = 3
)

var errNoRealm = errors.New("there is no realm")

// ReadOptions say which users to read, beside service accounts and those who hold an admin role.
type ReadOptions struct {
	Users    []string // by user name; one that does not exist is left out
	AllUsers bool
}

// Reading is a live realm.
type Reading struct {
	Realm    realm.Object // in the shape of an export, with secrets sealed
	Version  string       // "" if the server does not tell this account
	Account  string       // who read, as realm/name
	Gaps     []realm.Gap
	Requests int // since Connect, the login and repeats included
	Counts   []Count
}

// Count sets the number of objects that were read beside the number that the server says it has.
type Count struct {
	Kind   string `json:"kind"`
	Read   int    `json:"read"`
	Server int    `json:"server"`
}

// reader is one pass over a realm. Its methods queue requests, whose callbacks fill its fields.
type reader struct {
	*crawl
	options ReadOptions
	reading Reading

	clients   []realm.Object
	roles     roleIndex
	groups    []realm.Object // at every depth
	providers []realm.Object // identity providers
	scopes    scopeMappings
	people    people

	groupCount int // the server's
}

// Read reads the whole realm. What the account may not see is in Gaps; any other failure is an error.
func (c *Client) Read(ctx context.Context, options ReadOptions) (*Reading, error) {
	for crawls := 1; ; crawls++ {
		r := &reader{crawl: c.newCrawl(ctx), options: options, reading: Reading{Realm: realm.Object{}}}
		r.roles.byID, r.people.byID = map[string]*role{}, map[string]*user{}
		err := r.read()
		r.stop()
		if err == nil {
			r.reading.Account, r.reading.Requests = c.session.account(), int(c.transport.requests.Load())
			return &r.reading, nil
		}
		if answer, ok := errors.AsType[*statusError](err); ok && answer.code == "Realm not found." {
			return nil, fmt.Errorf("%w %q at %s: check --realm and --url", errNoRealm, c.config.Realm, c.config.URL)
		}
		if !errors.Is(err, errChanged) || crawls == maxCrawls {
			return nil, fmt.Errorf("cannot read realm %q at %s: %w", c.config.Realm, c.config.URL, err)
		}
	}
}

func (r *reader) read() error {
	r.readClientScopes()
	r.readClients()
	r.readComponents()
	r.readFlows()
	r.readSettings()
	r.readRoles(nil)
	r.readGroups()
	r.probeUsers()
	r.readIdentityProviders()
	r.readLocalization()
	r.readVersion()
	if r.wait() == nil && !r.lacks(viewRealm) && !r.lacks(viewClients) {
		r.readRelations()
	}
	r.reportLacking()
	r.sortNotes()
	realm.Seal(r.reading.Realm, make(realm.Path, 0, 16))
	return r.err
}

// readRelations reads who holds what. It chooses its requests by the objects that were found.
func (r *reader) readRelations() {
	r.checkFlows()
	r.nameComposites()
	r.resolveScopeMappings()
	r.readOrganizations()
	if !r.lacks(viewUsers) {
		r.checkUsers()
		r.linkAccounts()
		r.readMemberships()
		r.readFederatedIdentities()
	}
	if r.wait() == nil {
		r.storeRoles()
		r.storeScopeMappings()
		r.storeUsers()
	}
}

func (r *reader) set(field string, value any) { r.reading.Realm[field] = value }

func (r *reader) readSettings() {
	r.object(viewRealm, r.at(""), func(settings realm.Object) {
		if settings.Text("realm") == "" {
			r.changed("the server's answer names no realm")
		}
		maps.Copy(r.reading.Realm, settings)
	})
	for field, path := range map[string]string{
		"defaultDefaultClientScopes": "/default-default-client-scopes", "defaultOptionalClientScopes": "/default-optional-client-scopes",
	} {
		r.list(viewClients, r.at(path), func(scopes []realm.Object) { r.set(field, textsOf(scopes, "name")) })
	}
}

func (r *reader) readLocalization() {
	texts := realm.Object{}
	r.set("localizationTexts", texts)
	ask(r.crawl, viewRealm, r.at("/localization"), func(locales []any) {
		for _, item := range locales {
			locale := realm.Text(item)
			r.object(viewRealm, r.at("/localization/%s", locale), func(messages realm.Object) { texts[locale] = messages })
		}
	})
}

// readVersion asks only for an account that may be told, since the answer is large and slow.
func (r *reader) readVersion() {
	if r.client.session.loginRealm() != masterRealm && !slices.Contains(r.claimedRoles(), "manage-realm") {
		return
	}
	r.object("", "serverinfo", func(info realm.Object) {
		r.reading.Version = info.Object("systemInfo").Text("version")
	}).rescue = func(error) bool { return true }
}

// textsOf returns one field of each object, as a JSON list.
func textsOf(objects []realm.Object, field string) []any {
	texts := make([]any, len(objects))
	for i, object := range objects {
		texts[i] = object.Text(field)
	}
	return texts
}

// sortBy sorts a JSON list by a field of its objects, or for "" by its texts.
func sortBy(list []any, field string) {
	key := func(item any) string {
		if object, ok := item.(realm.Object); ok {
			return object.Text(field)
		}
		return realm.Text(item)
	}
	slices.SortStableFunc(list, func(a, b any) int { return strings.Compare(key(a), key(b)) })
}
