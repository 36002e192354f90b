package access

import (
	"fmt"
	"net/http"
	"slices"
)

func (i *issue) admitExchange() bool {
	c, subject := i.client, i.request.Subject
	switch {
	case !c.exchanges:
		return i.refuse(http.StatusBadRequest, "invalid_request", c.id+" has standard token exchange switched off",
			c.fix("add conversational to its surfaces", "set the attribute "+exchangeAttribute+` to "true"`))
	case subject == nil || subject.Outcome == Refused:
		return i.refuse(http.StatusBadRequest, "invalid_request", "there is no subject token", "mend the request before this one")
	case subject.Outcome == Unknown:
		return i.doubt("the subject token cannot be predicted: " + subject.Why)
	}
	i.session = subject.session
	return true
}

func (i *issue) checkDownscoping() bool {
	policy, _ := i.policyEffect(i.client, Exchange)
	if policy == "" {
		return true
	}
	for _, word := range i.request.Scope {
		if !slices.Contains(i.request.Subject.Scope, word) {
			return i.refuse(http.StatusBadRequest, "invalid_scope",
				fmt.Sprintf("the client policy %s allows only the subject token's scopes, and %s is not among them", policy, word),
				fmt.Sprintf("take %s out of that policy's conditions, or %s out of its profile", i.client.id, downscopeExecutor))
		}
	}
	return true
}

func (i *issue) admitSubject() bool {
	c, subject := i.client, i.request.Subject
	if subject.orphan {
		return i.refuse(http.StatusBadRequest, "invalid_request", "the subject token was issued with offline_access but without a refresh token, and so has no session",
			"leave offline_access out of the request for the subject token")
	}
	for _, audience := range i.request.Audience {
		if i.clientNamed[audience] == nil {
			return i.refuse(http.StatusBadRequest, "invalid_client", "audience="+audience+" names no client", i.audienceFix(audience))
		}
	}
	if c.public {
		return i.refuse(http.StatusBadRequest, "invalid_client", c.id+" is public, and only a confidential client may exchange", "make "+c.id+" confidential")
	}
	for _, audience := range i.request.Audience {
		if !isEnabled(i.clientNamed[audience].object) {
			return i.refuse(http.StatusBadRequest, "invalid_client", "audience="+audience+" names a disabled client", "set enabled: true on "+audience)
		}
	}
	if subject.Azp != c.id && !slices.Contains(subject.Audience, c.id) {
		return i.refuse(http.StatusForbidden, "access_denied",
			fmt.Sprintf("the subject token, issued to %s, does not have %s in aud", subject.Azp, c.id),
			i.howToGet(i.clientNamed[subject.Azp], c.id))
	}
	return true
}

// audienceFix says how the asker gets an audience that audience= alone does not give.
func (i *issue) audienceFix(audience string) string {
	if i.clientNamed[audience] == nil && i.sourceOf(i.client, i.anyone, Right{Audience: audience}).scope != nil {
		return "leave audience= out; " + i.howToGet(i.client, audience)
	}
	return i.howToGet(i.client, audience)
}

// howToGet says what it takes for a client's token to name an audience.
func (m *Model) howToGet(c *client, audience string) string {
	src := m.sourceOf(c, m.anyone, Right{Audience: audience})
	if src.scope == nil {
		if givers := m.givers(audience); len(givers) > 0 {
			return c.fix(m.declareAudience(audience), "add "+givers[0].name+" to optionalClientScopes")
		}
		return c.fix(m.declareAudience(audience), "add an audience mapper for "+audience)
	}
	advice := c.id + " gets the audience " + audience
	if words := m.scopesToAsk(c, Resource{Audience: audience}); len(words) > 0 {
		advice += " by asking for the scope " + list(words, "and")
	} else {
		advice += " unasked"
	}
	if gate := src.gate(); len(gate) > 0 {
		advice += ", for holders of " + list(gate, "or")
	}
	return advice
}

// checkConsent applies to an exchange, in which nobody can be asked: consent must have been given at a login.
func (i *issue) checkConsent() bool {
	c := i.client
	if !c.object.Bool("consentRequired") {
		return true
	}
	for s := range i.linked(c) {
		if !i.requested(s) || !flag(s.object, "display.on.consent.screen", s != c.own) {
			continue
		}
		if user := i.session.user; c.signsIn && !user.isServiceAccount() || user.object.Has("clientConsents") {
			return i.doubt(c.id + " requires consent, and the realm does not show what the person has consented to")
		}
		return i.refuse(http.StatusBadRequest, "invalid_scope", c.id+" requires consent, which cannot be given in an exchange",
			"set consentRequired: false on "+c.id)
	}
	return true
}

// narrow applies audience=, which can only take audiences away.
func (i *issue) narrow(audiences map[string]string) bool {
	for _, audience := range i.request.Audience {
		if _, given := audiences[audience]; !given {
			return i.refuse(http.StatusBadRequest, "invalid_request",
				"audience= only narrows, and nothing in this request gives "+audience, i.audienceFix(audience))
		}
	}
	return true
}
