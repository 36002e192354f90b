package access

import (
	"fmt"
	"slices"

	"realmsync/pkg/problem"
)

// Question asks for the token of the last of some clients, each of which exchanges the token of the one before.
type Question struct {
	Clients   []string // by id
	Resource  string   // that the last token is for, if any: a resource's name, an audience or a scope
	Person    *Person  // nil if nobody is named
	Scope     []string // for the last request, beyond what Resource takes
	Audience  []string // for the last request
	Narrowing []string // the clients that send audience=, as gateways do
}

// Hop is one request of a chain, with its answer.
type Hop struct {
	Request Request `json:"request"`
	Token   Token   `json:"token"`
}

// Chain is a series of requests. It ends at the first that fails.
type Chain struct {
	Outcome Outcome `json:"outcome"`
	Why     string  `json:"why,omitempty"`
	Fix     string  `json:"fix,omitempty"`
	Hops    []Hop   `json:"hops"`
}

func (c *Chain) add(m *Model, request Request) bool {
	if last := len(c.Hops) - 1; last >= 0 {
		subject := c.Hops[last].Token
		request.Grant, request.Subject = Exchange, &subject
	}
	request.Scope = append([]string{}, request.Scope...)
	token := m.Predict(request)
	c.Outcome, c.Why, c.Fix, c.Hops = token.Outcome, token.Why, token.Fix, append(c.Hops, Hop{request, token})
	return token.Outcome == Granted
}

// Find returns the id of the client that has an id or a declared name.
func (m *Model) Find(name string) (string, error) {
	if m.clientNamed[name] != nil {
		return name, nil
	}
	names := m.Names()
	var known []string
	for _, c := range m.clients {
		if names[c.id] == name {
			return c.id, nil
		}
		known = append(known, c.id, names.Of(c.id))
	}
	return "", problem.At(problem.Position{}, fmt.Sprintf("the realm has no client or agent named %q", name),
		problem.Suggest(name, known, "give an agent's name or a client id"))
}

// Single predicts one request as it is asked. With no subject it is a login if a person is named, and otherwise for
// client credentials. With one, it exchanges the token that the subject gets by asking for nothing but openid; a
// subject to which nobody signs in gets it by the shortest chain, and addresses it to the client.
func (m *Model) Single(q Question) Chain {
	last := len(q.Clients) - 1
	request, chain := Request{Grant: ClientCredentials, Client: q.Clients[last], Scope: q.Scope, Audience: q.Audience}, Chain{}
	switch subject := m.clientNamed[q.Clients[0]]; {
	case last == 0 && q.Person != nil:
		request.Grant, request.Person = Login, *q.Person
	case last == 0:
	case subject.takesLogins():
		if !chain.add(m, m.opening(subject, q.Person, []string{"openid"})) {
			return chain
		}
	default:
		if !m.follow(&chain, q, m.clientNamed[request.Client]) {
			return chain
		}
	}
	chain.add(m, request)
	return chain
}

// Walk predicts a chain in which each client asks for what the next step needs.
func (m *Model) Walk(q Question) (Chain, error) {
	var wanted Resource
	if q.Resource != "" {
		var err error
		if wanted, err = m.resourceNamed(q.Resource); err != nil {
			return Chain{}, err
		}
	}
	chain, c := Chain{}, m.clientNamed[q.Clients[len(q.Clients)-1]]
	if !m.follow(&chain, q, c) {
		return chain, nil
	}
	request := m.requestFor(c, wanted, q)
	request.Scope, request.Audience = append(request.Scope, q.Scope...), append(request.Audience, q.Audience...)
	if !chain.add(m, request) {
		return chain, nil
	}
	token := chain.Hops[len(chain.Hops)-1].Token
	switch {
	case wanted.Audience != "" && !slices.Contains(token.Audience, wanted.Audience):
		chain.Outcome, chain.Fix = Refused, m.howToGet(c, wanted.Audience)
		chain.Why = fmt.Sprintf("the token is issued without %s in aud, so %s refuses it", wanted.Audience, wanted.Name)
	case wanted.Audience == "" && len(wanted.Scopes) > 0 && !slices.ContainsFunc(wanted.Scopes, func(s string) bool { return slices.Contains(token.Scope, s) }):
		chain.Outcome, chain.Why = Refused, "the token is issued without "+list(wanted.Scopes, "or")
		if s := m.scopeNamed[wanted.Scopes[0]]; s != nil && s.gated() {
			chain.Fix = "give the role " + list(s.gate(), "or")
		}
	}
	return chain, nil
}

// follow adds the requests that come before the last client's.
func (m *Model) follow(chain *Chain, q Question, last *client) bool {
	var way []*client
	if first := m.clientNamed[q.Clients[0]]; q.Person != nil || !first.actsForItself() {
		way = m.wayFromLogin(first)
	}
	for _, id := range q.Clients[:len(q.Clients)-1] {
		way = append(way, m.clientNamed[id])
	}
	for i, c := range way {
		next := last
		if i+1 < len(way) {
			next = way[i+1]
		}
		wanted := Resource{Audience: next.id}
		if next == c {
			wanted = Resource{}
		}
		request := m.requestFor(c, wanted, q)
		if len(chain.Hops) == 0 {
			request.Audience = nil
		}
		if !chain.add(m, request) {
			return false
		}
	}
	return true
}

func (c *client) takesLogins() bool {
	return c.object.Bool("standardFlowEnabled") && len(c.object.List("redirectUris")) > 0
}

// wayFromLogin returns the shortest chain from a client that people sign in to, up to the caller of c.
func (m *Model) wayFromLogin(c *client) []*client {
	next := map[*client]*client{c: nil}
	for queue := []*client{c}; len(queue) > 0; queue = queue[1:] {
		if queue[0].takesLogins() {
			var way []*client
			for step := queue[0]; step != c; step = next[step] {
				way = append(way, step)
			}
			return way
		}
		for _, caller := range m.clients {
			if !m.callsOf(caller).has(queue[0].index) {
				continue
			}
			if _, seen := next[caller]; !seen {
				queue, next[caller] = append(queue, caller), queue[0]
			}
		}
	}
	return nil
}

// opening returns the request with which a client begins a chain.
func (m *Model) opening(c *client, person *Person, scope []string) Request {
	request := Request{Grant: Login, Client: c.id, Scope: scope}
	if person != nil {
		request.Person = *person
	} else if !c.takesLogins() && c.object.Bool("serviceAccountsEnabled") {
		request.Grant = ClientCredentials
	}
	return request
}

// requestFor asks for a resource. Where the client lacks the link, it still names the scope that others would use,
// so that the chain fails as the client's own code would.
func (m *Model) requestFor(c *client, wanted Resource, q Question) Request {
	words := m.scopesToAsk(c, wanted)
	switch givers := m.givers(wanted.Audience); {
	case wanted.Audience == "" && len(wanted.Scopes) == 1 && !c.links(m.scopeNamed[wanted.Scopes[0]]):
		words = wanted.Scopes
	case len(givers) > 0 && m.sourceOf(c, m.anyone, Right{Audience: wanted.Audience}).scope == nil:
		words = append([]string{givers[0].name}, words...)
	}
	request := m.opening(c, q.Person, append([]string{"openid"}, words...))
	if slices.Contains(q.Narrowing, c.id) && m.clientNamed[wanted.Audience] != nil {
		request.Audience = []string{wanted.Audience}
	}
	return request
}

// resourceNamed finds a resource by its name or audience. A scope, or any other audience, makes a resource of its own.
func (m *Model) resourceNamed(name string) (Resource, error) {
	var known []string
	for _, match := range []func(Resource) bool{
		func(r Resource) bool { return r.Name == name }, func(r Resource) bool { return r.Audience == name },
	} {
		if at := slices.IndexFunc(m.resources, match); at >= 0 {
			return m.resources[at], nil
		}
	}
	if m.scopeNamed[name] != nil {
		return Resource{Name: name, Scopes: []string{name}}, nil
	}
	if id, err := m.Find(name); err == nil {
		return Resource{Name: name, Audience: id}, nil
	}
	for _, right := range m.rights {
		known = append(known, right.Resource, right.Name())
	}
	for _, c := range m.clients {
		known = append(known, c.name())
	}
	return Resource{}, problem.At(problem.Position{}, fmt.Sprintf("the realm has no resource, scope, audience or agent named %q", name),
		problem.Suggest(name, slices.DeleteFunc(known, func(name string) bool { return name == "" }), "`realmsync explain --graph` shows those that it has"))
}
