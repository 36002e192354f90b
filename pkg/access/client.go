package access

import (
	"cmp"
	"iter"

	"realmsync/pkg/realm"
)

const (
	exchangeAttribute    = "standard.token.exchange.enabled"
	lightweightAttribute = "client.use.lightweight.access.token.enabled"
)

type client struct {
	index     int
	id        string
	object    realm.Object
	own       *scope // the client's own mappers and role scope mappings, which are in each of its tokens
	defaults  bitset
	optionals bitset
	account   *holder // its service account

	managed     bool
	lightweight bool
	public      bool
	fullScope   bool
	exchanges   bool // the setting alone: see canExchange
	usable      bool // the token endpoint accepts it
	signsIn     bool // a person can get its token without an exchange

	compiled *compiledClient
	self     *subject
	calls    bitset
}

func (m *Model) newClient(object realm.Object) *client {
	id := object.Text("clientId")
	c := &client{
		index: len(m.clients), id: id, object: object,
		own:      newScope(realm.Ref{Kind: realm.KindClient, Name: id}, object),
		defaults: m.scopeSet(object.List("defaultClientScopes")), optionals: m.scopeSet(object.List("optionalClientScopes")),
		account: m.holders.accounts[id],
		public:  object.Bool("publicClient"), fullScope: object.Bool("fullScopeAllowed"),
		exchanges: flag(object, exchangeAttribute, false),
		usable:    isEnabled(object) && speaksOIDC(object) && !object.Bool("bearerOnly"),
		managed:   object.Attribute(realm.ManagedAttribute) != "", lightweight: flag(object, lightweightAttribute, false),
		signsIn: signInSetting(object) != nil,
	}
	if c.account == nil && object.Bool("serviceAccountsEnabled") {
		c.account = m.holders.newcomer(realm.Ref{Kind: realm.KindUser, Name: "service-account-" + id})
		c.account.object = realm.Object{"serviceAccountClientId": id}
	}
	return c
}

func isEnabled(object realm.Object) bool { return !object.Has("enabled") || object.Bool("enabled") }

// signInSetting returns the path of the first setting that gives the client a person's token, or nil.
func signInSetting(object realm.Object) []string {
	for _, field := range []string{"standardFlowEnabled", "implicitFlowEnabled", "directAccessGrantsEnabled"} {
		if object.Bool(field) {
			return []string{field}
		}
	}
	for _, attribute := range []string{"oauth2.device.authorization.grant.enabled", "oidc.ciba.grant.enabled", "oauth2.jwt.authorization.grant.enabled"} {
		if flag(object, attribute, false) {
			return []string{"attributes", attribute}
		}
	}
	return nil
}

func (m *Model) scopeSet(names []any) bitset {
	set := newBitset(len(m.scopes))
	for _, name := range names {
		if s := m.scopeNamed[realm.Text(name)]; s != nil {
			set.add(s.index)
		}
	}
	return set
}

func (c *client) canExchange() bool { return c.usable && c.exchanges && !c.public }

func (c *client) actsForUser() bool { return c.usable && c.signsIn || c.canExchange() }

func (c *client) actsForItself() bool {
	return c.usable && !c.public && c.object.Bool("serviceAccountsEnabled") && isEnabled(c.account.object)
}

func (c *client) links(s *scope) bool {
	return s != nil && (c.defaults.has(s.index) || c.optionals.has(s.index))
}

// always reports whether a scope applies without being asked for.
func (c *client) always(s *scope) bool { return s == c.own || c.defaults.has(s.index) }

// linked yields the client itself, its default scopes, and then its optional ones.
func (m *Model) linked(c *client) iter.Seq[*scope] {
	return func(yield func(*scope) bool) {
		if !yield(c.own) {
			return
		}
		for i := range c.defaults.all() {
			if !yield(m.scopes[i]) {
				return
			}
		}
		for i := range c.optionals.without(c.defaults) {
			if !yield(m.scopes[i]) {
				return
			}
		}
	}
}

// Client says how a client can get tokens.
type Client struct {
	ID        string `json:"client_id"`
	Name      string `json:"name"` // of its declaration, or else its id
	SignsIn   bool   `json:"signs_in"`
	Exchanges bool   `json:"exchanges"`
	Itself    bool   `json:"itself"` // it has a working service account
}

// NameAttribute holds, on a generated client, the name of its declaration.
const NameAttribute = "realmsync.name"

// name returns what people call the client.
func (c *client) name() string { return cmp.Or(c.object.Attribute(NameAttribute), c.id) }

func (c *client) summary() Client {
	return Client{ID: c.id, Name: c.name(), SignsIn: c.usable && c.signsIn, Exchanges: c.canExchange(), Itself: c.actsForItself()}
}

// Clients returns every client, sorted by id.
func (m *Model) Clients() []Client {
	clients := make([]Client, len(m.clients))
	for i, c := range m.clients {
		clients[i] = c.summary()
	}
	return clients
}

// Client finds a client by its id.
func (m *Model) Client(id string) (Client, bool) {
	if c := m.clientNamed[id]; c != nil {
		return c.summary(), true
	}
	return Client{}, false
}

// Names maps client ids to the names of their declarations, where the two differ.
type Names map[string]string

// Of returns the name to print for a client.
func (n Names) Of(id string) string { return cmp.Or(n[id], id) }

// Names returns the declared names. One that another client also answers to is left out, so that a name printed
// in a review never stands for two clients.
func (m *Model) Names() Names {
	uses := map[string]int{}
	for _, c := range m.clients {
		uses[c.name()]++
	}
	names := Names{}
	for _, c := range m.clients {
		if name := c.name(); uses[name] == 1 && m.clientNamed[name] == nil {
			names[c.id] = name
		}
	}
	return names
}
