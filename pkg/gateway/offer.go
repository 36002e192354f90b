package gateway

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/problem"
)

// Unlisted stands for any tool that Kong's file does not list.
const Unlisted = "*"

// Verdict is what Kong does with a tool.
type Verdict string

// The verdicts. Unknown means that the ACL reads something that the realm does not tell.
const (
	Offered Verdict = "offered"
	Refused Verdict = "refused"
	Unknown Verdict = "unknown"
)

// Offer lists the tools of one resource, as one client finds them.
type Offer struct {
	Resource string        `json:"resource"`
	Client   string        `json:"client"`
	User     string        `json:"user,omitempty"`
	Scope    []string      `json:"scope"`
	Why      string        `json:"why,omitempty"` // no tool is offered
	Tools    []ToolVerdict `json:"tools"`
}

// ToolVerdict is the fate of one tool.
type ToolVerdict struct {
	Name    string   `json:"name"`
	Verdict Verdict  `json:"verdict"`
	Why     string   `json:"why"`
	Mesh    []string `json:"mesh7,omitempty"` // its actions on a call: several if they depend on the arguments
}

// Offers predicts the token of the question's last client for each resource behind Kong, and the tools that it opens.
func Offers(gateways []Gateway, model *access.Model, question access.Question) ([]Offer, error) {
	var offers []Offer
	for _, g := range gateways {
		if len(g.Endpoints) == 0 {
			continue
		}
		question.Resource = g.Resource
		chain, err := model.Walk(question)
		if err != nil {
			return nil, err
		}
		offers = append(offers, g.offer(chain, question.Clients[len(question.Clients)-1]))
	}
	if len(offers) == 0 {
		return nil, problem.At(problem.Position{}, "no resource names a Kong file, so no tools are known", "add `kong: PATH` to a resource in realmsync.yaml")
	}
	return offers, nil
}

func (g Gateway) offer(chain access.Chain, clientID string) Offer {
	offer := Offer{Resource: g.Resource, Client: clientID, Scope: []string{}, Why: chain.Why, Tools: []ToolVerdict{}}
	if chain.Outcome != access.Granted {
		return offer
	}
	token := chain.Hops[len(chain.Hops)-1].Token
	offer.User, offer.Scope = token.User, token.Scope
	carries := func(audience string) bool { return slices.Contains(token.Audience, audience) }
	for _, endpoint := range g.Endpoints {
		if !endpoint.admits(carries) {
			offer.Why = fmt.Sprintf("Kong refuses a token without %s in aud", endpoint.Auth.Resource.Text)
			continue
		}
		for name, acl := range endpoint.acls() {
			verdict := ToolVerdict{Name: name}
			if verdict.Verdict, verdict.Why = acl.judge(endpoint.Proxy.subjects(clientID, token.Scope)); name != Unlisted {
				verdict.Mesh = g.Mesh.actions(clientID, name)
			}
			offer.Tools = append(offer.Tools, verdict)
		}
	}
	return offer
}

// admits applies Kong's own check of the audience.
func (e Endpoint) admits(carries func(audience string) bool) bool {
	return e.Auth == nil || !e.Auth.Relaxed.Is(false) || !e.Auth.Resource.Known() || carries(e.Auth.Resource.Text)
}

// acls yields each tool with the ACL in force, and last that of the unlisted ones.
func (e Endpoint) acls() iter.Seq2[string, ACL] {
	return func(yield func(string, ACL) bool) {
		if e.Proxy == nil {
			yield(Unlisted, ACL{})
			return
		}
		inherited := e.Proxy.Default()
		for _, tool := range e.Proxy.Tools {
			acl := inherited
			if tool.ACL != nil {
				acl = *tool.ACL
			}
			if !yield(tool.Label(), acl) {
				return
			}
		}
		if e.Proxy.PassesUnlisted() {
			yield(Unlisted, inherited)
		}
	}
}

// subjects returns the values that the ACLs see in a token, or nil if they are not known.
func (p *Proxy) subjects(clientID string, scopes []string) []string {
	if p == nil {
		return nil
	}
	switch p.Subject() {
	case EachScope:
		return append([]string{}, scopes...)
	case WholeScopeClaim:
		return []string{strings.Join(scopes, " ")}
	case AuthorizedParty:
		return []string{clientID}
	default:
		return nil
	}
}

func (a ACL) judge(subjects []string) (Verdict, string) {
	entries := slices.Concat(a.Deny, a.Allow)
	isHeld := func(entry Setting) bool { return slices.Contains(subjects, entry.Text) }
	denied, allowed := slices.IndexFunc(a.Deny, isHeld), slices.IndexFunc(a.Allow, isHeld)
	switch {
	case len(entries) == 0:
		return Offered, "it has no ACL"
	case denied >= 0:
		return Refused, "denied to " + a.Deny[denied].Text
	case subjects == nil:
		return Unknown, "its ACL reads a Kong consumer, or a claim other than scope and azp"
	case slices.ContainsFunc(entries, func(entry Setting) bool { return !entry.Known() }):
		return Unknown, "its ACL is filled in when the file is deployed"
	case allowed >= 0:
		return Offered, "by " + a.Allow[allowed].Text
	case len(a.Allow) == 0:
		return Offered, "it has no allow list"
	}
	needed := make([]string, len(a.Allow))
	for i, entry := range a.Allow {
		needed[i] = entry.Text
	}
	return Refused, "it needs " + strings.Join(needed, " or ")
}
