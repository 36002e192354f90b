package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

// findDataLeaks proves no_data on the access model. Reach through other agents is what such an agent is for, and is allowed.
func findDataLeaks(s *scan) {
	if s.Estate == nil {
		return
	}
	for _, name := range s.Estate.Config.Policy.NoData {
		id := s.Estate.ClientID(name)
		s.reportData(id, s.Access.DirectGrantsOf(id), "its own tokens can carry %s")
		s.reportData(id, s.Access.Received(id), "it is in the aud of tokens that carry %s")
		s.reportAdminRoles(id, id)
		for _, other := range s.secretSharers(id) {
			s.reportData(id, s.Access.DirectGrantsOf(other), "it shares a secret with a client whose tokens can carry %s")
			s.reportAdminRoles(id, other)
		}
		for _, doubt := range s.Access.Doubts(id) {
			s.report(Finding{
				Object: clientRef(id), Subject: doubt.Why, Position: s.locate(doubt.Cause.Ref, doubt.Cause.Path),
				Message: "no_data cannot be proved: " + doubt.Why, Fix: "Remove the mapper, or review it and add an exception.",
			})
		}
	}
}

// reportData makes one finding for each right, so that a further one is new and blocks.
func (s *scan) reportData(id string, grants []access.Grant, how string) {
	declared := s.declaredResources()
	for _, grant := range grants {
		if !declared[grant.Resource] && s.isHarmless(id, grant.Right) {
			continue
		}
		what := grant.String()
		if grant.Client != id {
			what += " (client " + grant.Client + ")"
		}
		s.report(Finding{
			Object: clientRef(id), Subject: fmt.Sprintf(how, what), Position: s.locate(grant.Cause.Ref, grant.Cause.Path),
			Message: "policy.no_data names it, but " + fmt.Sprintf(how, what) + givenBy(grant),
		})
	}
}

// givenBy names the scope, mapper or setting behind an audience.
func givenBy(grant access.Grant) string {
	switch path := grant.Cause.Path; {
	case grant.Audience == "" || len(path) == 0:
		return ""
	case path[0] == "protocolMappers":
		return ", by the mapper " + path[1]
	case len(path) == 2:
		return ", by the scope " + path[1]
	default:
		return ", by " + path[0]
	}
}

// isHarmless recognises an agent's name, and a base scope that the change under review did not make one.
func (s *scan) isHarmless(id string, right access.Right) bool {
	if right.Scope != "" {
		return slices.Contains(cmp.Or(s.Base, s.Estate).Config.BaseScopes, right.Scope)
	}
	return right.Audience == id || s.Estate.AgentOf(right.Audience) != nil
}

// declaredResources returns the names of the estate's resources, and of those that its base has.
func (s *scan) declaredResources() map[string]bool {
	names := map[string]bool{}
	for _, resource := range slices.Concat(s.Estate.Resources(), s.Base.Resources()) {
		names[resource.Name] = true
	}
	return names
}

func (s *scan) reportAdminRoles(id, owner string) {
	if roles := s.Access.AccountAdminRoles(owner); len(roles) > 0 {
		s.report(Finding{
			Object: clientRef(id), Subject: "admin " + owner, degree: len(roles), path: []string{realm.PartServiceAccount},
			Message: fmt.Sprintf("policy.no_data names it, but the service account of %s administers the realm (%s)", owner, roles[0]),
			Fix:     "Take the admin roles away: they show people, or other clients' secrets.",
		})
	}
}

// secretSharers returns the clients whose secret equals this one's, or that either side says is shared.
func (s *scan) secretSharers(id string) []string {
	clients := s.byKind[realm.KindClient]
	at := slices.IndexFunc(clients, func(c realm.Entry) bool { return c.Name == id })
	if at < 0 {
		return nil
	}
	names := func(c realm.Entry, other string) bool {
		return slices.Contains(strings.Split(c.Object.Attribute(declare.SecretSharedWithAttribute), declare.AttributeSeparator), other)
	}
	var ids []string
	for _, other := range clients {
		if own := clients[at]; other.Name != id && (names(own, other.Name) || names(other, id) || sameSecret(own.Object["secret"], other.Object["secret"])) {
			ids = append(ids, other.Name)
		}
	}
	return ids
}

func sameSecret(a, b any) bool {
	if secret, sealed := a.(realm.Secret); sealed {
		return !secret.Masked() && a == b
	}
	first, isPlaceholder := realm.SolePlaceholder(realm.Text(a))
	second, _ := realm.SolePlaceholder(realm.Text(b))
	return isPlaceholder && first.Name == second.Name
}

func findForbiddenScopes(s *scan) {
	if s.Estate == nil {
		return
	}
	for _, scope := range s.Estate.Config.Policy.ForbiddenScopes {
		for _, client := range s.byKind[realm.KindClient] {
			if link, linked := s.Access.Linked(client.Name, scope); linked {
				s.report(Finding{Object: client.Ref, Subject: scope, path: link.Path, Message: "it can get " + scope + ", which policy.forbidden_scopes names"})
			}
		}
		for _, field := range []string{"defaultDefaultClientScopes", "defaultOptionalClientScopes"} {
			if slices.Contains(s.Realm.Object.Texts(field), scope) {
				s.report(Finding{
					Object: s.self(), Subject: scope, path: []string{field, scope},
					Message: "every new client gets " + scope + ", which policy.forbidden_scopes names",
				})
			}
		}
	}
}

func findUndeclaredAudiences(s *scan) {
	declared := s.declaredResources()
	if s.Estate == nil || len(declared) == 0 {
		return
	}
	for _, client := range s.byKind[realm.KindClient] {
		agent := s.Estate.AgentOf(client.Name)
		for _, grant := range s.Access.DirectGrantsOf(client.Name) {
			if grant.Audience == "" || grant.Audience == client.Name || !declared[grant.Resource] || declaresAudience(agent, grant.Audience) {
				continue
			}
			finding := Finding{
				Object: client.Ref, Subject: grant.Audience, Position: s.locate(grant.Cause.Ref, grant.Cause.Path),
				Message: fmt.Sprintf("it can get the audience %s of the resource %s%s, and no declaration says so", grant.Audience, grant.Resource, givenBy(grant)),
			}
			if agent != nil && slices.Contains(s.Lagging, client.Ref) {
				finding.Severity = Warning // the next apply takes it away
			}
			if agent == nil {
				finding.Severity, finding.Fix = Warning, "Declare the client with adopt: true, add an exception, or take the audience away."
			}
			s.report(finding)
		}
	}
}

func declaresAudience(agent *declare.Agent, audience string) bool {
	return agent != nil && slices.ContainsFunc(agent.Links, func(link declare.Link) bool { return link.Scope.Audience == audience })
}
