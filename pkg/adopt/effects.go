package adopt

import (
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

// Effects is how a client's tokens would differ. Each is asked for with all of the realm's own scopes that the
// client may name.
type Effects struct {
	Audiences      Shift           `json:"aud"`
	Scopes         Shift           `json:"scope"`
	Roles          Shift           `json:"roles"`
	Claims         Shift           `json:"claims"`
	LifespanBefore int             `json:"lifespan_before,omitempty"` // both 0 if it stays
	LifespanAfter  int             `json:"lifespan_after,omitempty"`
	Notices        []access.Notice `json:"notices,omitempty"`  // requests that would break
	Settings       []string        `json:"settings,omitempty"` // other settings of the client that would change
	Unknown        string          `json:"unknown,omitempty"`  // why some token cannot be predicted
}

// Shift holds sorted names.
type Shift struct {
	Lost   []string `json:"lost,omitempty"`
	Gained []string `json:"gained,omitempty"`
}

func (s *Shift) add(before, after []string) {
	missing := func(names, from []string) []string {
		present := map[string]bool{}
		for _, name := range from {
			present[name] = true
		}
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return present[name] })
	}
	s.Lost, s.Gained = union(s.Lost, missing(before, after)), union(s.Gained, missing(after, before))
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func predictEffects(proposals []*Proposal, before, after side, stock map[string]bool) {
	effects := map[string]*Effects{}
	for _, p := range proposals {
		p.Effects = &Effects{}
		effects[p.ClientID] = p.Effects
		for _, grant := range []access.GrantType{access.Login, access.ClientCredentials, access.Exchange} {
			p.Effects.compare(before.token(p.ClientID, grant, stock), after.token(p.ClientID, grant, stock))
		}
	}
	addAccess(effects, access.Compare(before.model, after.model))
	for _, change := range diff.Compare(before.realm, after.realm, nil).Changes {
		onlyStated := change.Before == nil && realm.Text(change.After) == "false"
		if e := effects[change.Name]; e != nil && change.Kind == realm.KindClient && !onlyStated {
			e.Settings = union(e.Settings, settingAt(change.Path))
		}
	}
}

// token predicts the widest token that a client gets for a new user or for itself.
func (s side) token(id string, grant access.GrantType, stock map[string]bool) access.Token {
	request := access.Request{Grant: grant, Client: id}
	request.Scope = slices.DeleteFunc(s.clients[id].Texts("optionalClientScopes"), func(name string) bool { return stock[name] })
	if grant == access.Exchange {
		subject := s.model.Predict(access.Request{Grant: access.Login, Client: probeClient})
		subject.Audience = []string{id}
		request.Subject = &subject
	}
	return s.model.Predict(request)
}

func (e *Effects) compare(before, after access.Token) {
	for _, token := range []access.Token{before, after} {
		if token.Outcome == access.Unknown {
			e.Unknown = token.Why
		}
	}
	if before.Outcome != access.Granted || after.Outcome != access.Granted {
		return
	}
	e.Audiences.add(before.Audience, after.Audience)
	e.Scopes.add(before.Scope, after.Scope)
	e.Roles.add(before.Roles, after.Roles)
	e.Claims.add(slices.Concat(before.Claims, before.ClaimsIfSet), slices.Concat(after.Claims, after.ClaimsIfSet))
	if before.Lifespan != after.Lifespan {
		e.LifespanBefore, e.LifespanAfter = before.Lifespan, after.Lifespan
	}
}

// addAccess adds what only the holders of some role would see, and the requests that break.
func addAccess(effects map[string]*Effects, difference access.Difference) {
	note := func(shift access.Shift, list func(*Shift) *[]string) {
		add := func(to *Shift, names ...string) { *list(to) = union(*list(to), names) }
		for _, grant := range shift.Direct {
			if e := effects[grant.Client]; e != nil && grant.Scope != "" {
				add(&e.Scopes, grant.Scope)
			} else if e != nil {
				add(&e.Audiences, grant.Audience)
			}
		}
		for _, calls := range shift.Calls {
			if e := effects[calls.Client]; e != nil {
				add(&e.Audiences, calls.Callees...)
			}
		}
	}
	note(difference.Losses, func(s *Shift) *[]string { return &s.Lost })
	note(difference.Gains, func(s *Shift) *[]string { return &s.Gained })
	for _, notice := range difference.Notices {
		switch e := effects[notice.Object.Name]; {
		case e == nil || notice.Object.Kind != realm.KindClient:
		case notice.Code == access.ClaimsLost:
			e.Claims.Lost = union(e.Claims.Lost, notice.Items)
		default:
			e.Notices = append(e.Notices, notice)
		}
	}
}

// settingAt names the setting at a path of a client, unless its change already shows in tokens or only labels the client.
func settingAt(path []string) []string {
	switch {
	case len(path) == 0, slices.Contains([]string{"name", "description", "defaultClientScopes", "optionalClientScopes"}, path[0]):
		return nil
	case len(path) == 1, path[0] != "attributes":
		return path[:1]
	case strings.HasPrefix(path[1], "realmsync."):
		return nil
	}
	return path[1:2]
}
