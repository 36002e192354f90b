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
		oldAudiences, oldScopes := before.reach(p.ClientID)
		audiences, scopes := after.reach(p.ClientID)
		p.Effects.Audiences.add(oldAudiences, audiences)
		p.Effects.Scopes.add(oldScopes, scopes)
	}
	addNotices(effects, access.Compare(before.model, after.model))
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

// reach returns what the client's tokens can name for anyone, whatever roles that takes.
func (s side) reach(id string) (audiences, scopes []string) {
	audiences = slices.Clone(s.model.Callees(id))
	for _, grant := range s.model.DirectGrantsOf(id) {
		if grant.Scope != "" {
			scopes = append(scopes, grant.Scope)
		} else {
			audiences = append(audiences, grant.Audience)
		}
	}
	return audiences, scopes
}

// addNotices gives each client the requests that break.
func addNotices(effects map[string]*Effects, difference access.Difference) {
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
