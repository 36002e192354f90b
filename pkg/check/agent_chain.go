package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

func findBrokenChains(s *scan) {
	for _, agent := range s.builtAgents() {
		held := map[string]bool{}
		for _, grant := range s.Access.DirectGrantsOf(agent.ClientID) {
			held[grant.Name()] = true
		}
		for _, link := range agent.Links {
			if link.Key == "a2a_calls" && s.Access.CanCall(agent.ClientID, link.Scope.Audience) {
				continue
			}
			if _, linked := s.Access.Linked(agent.ClientID, link.Scope.Name); linked {
				s.reportBrokenLink(agent, link, held)
			}
		}
	}
}

func (s *scan) reportBrokenLink(agent *declare.Agent, link declare.Link, held map[string]bool) {
	scope := link.Scope
	finding := Finding{Object: clientRef(agent.ClientID), Subject: scope.Name, Position: agent.Position(link.Key, link.Item)}
	switch callee, _ := s.Access.Client(scope.Audience); {
	case link.Key != "a2a_calls" && (held[scope.Audience] || scope.Audience == "" && held[scope.Name]):
		return
	case scope.Callee != nil && !scope.Callee.Enabled:
		if link.Wildcard {
			return
		}
		finding.Severity, finding.Message, finding.Fix = Warning, "It calls ."+scope.Callee.Name+", which is disabled", "Take it out of a2a_calls."
	case link.Key == "a2a_calls" && !callee.Exchanges:
		finding.Message = "it calls " + scope.Audience + ", which cannot exchange a token"
		finding.Fix = "Make the callee an enabled, confidential client with standard token exchange."
	case scope.Audience == "":
		finding.Message = "none of its tokens can carry the declared scope " + scope.Name
		finding.Fix = "Switch include.in.token.scope on for the scope, or give its service account the scope's role."
	default:
		finding.Message = fmt.Sprintf("the scope %s does not put %s in the aud of its tokens", scope.Name, scope.Audience)
	}
	// A gate that only stops the service account has a rule of its own.
	if !slices.ContainsFunc(s.Access.WithheldFromAccount(agent.ClientID), func(g access.Grant) bool { return g.Cause.Path[1] == scope.Name }) {
		s.report(finding)
	}
}

func findUnreachableAgents(s *scan) {
	unreachable := s.Access.Unreachable()
	for _, id := range s.agentIDs() {
		if _, is := slices.BinarySearch(unreachable, id); is {
			s.report(Finding{Object: clientRef(id), Message: "no front end or autonomous agent leads to it, so it never gets a token"})
		}
	}
}

func findUngatedWrites(s *scan) {
	changesData := regexp.MustCompile(`(?i)(^|[^a-z])(write|create|update|delete|manage|admin)($|[^a-z])`)
	reported := map[string]bool{}
	for _, id := range s.agentIDs() {
		for _, grant := range s.Access.DirectGrantsOf(id) {
			if scope := grant.Scope; grant.User && len(grant.Gate) == 0 && !reported[scope] && changesData.MatchString(scope) {
				reported[scope] = true
				s.report(Finding{
					Object:  realm.Ref{Kind: realm.KindClientScope, Name: scope},
					Message: "no role gates it, so " + id + " gets it for any user",
				})
			}
		}
	}
}

func findAccountsLackingRoles(s *scan) {
	for _, id := range s.agentIDs() {
		for _, grant := range s.Access.WithheldFromAccount(id) {
			s.report(Finding{
				Object: clientRef(id), Subject: grant.Name(), path: grant.Cause.Path,
				Message: fmt.Sprintf("its service account does not get %s, which needs the role %s", grant.Right, strings.Join(grant.Gate, " or ")),
			})
		}
	}
}

func findManyAudiences(s *scan) {
	for _, client := range s.Access.Clients() {
		// A gateway narrows each token with audience=.
		agent := s.Estate.AgentOf(client.ID)
		if agent != nil && agent.Has(declare.Gateway) || agent == nil && !client.Exchanges {
			continue
		}
		if resources, callees := s.Access.UnaskedAudiences(client.ID); len(resources) > 0 && len(resources)+len(callees) > 1 {
			all := slices.Concat(resources, callees)
			s.report(Finding{
				Object: clientRef(client.ID), degree: len(all), path: []string{"defaultClientScopes"},
				Message: fmt.Sprintf("each of its tokens has %d audiences, among them %s and %s", len(all), all[0], all[1]),
			})
		}
	}
}

func findDownscoping(s *scan) {
	for _, id := range s.agentIDs() {
		policy, applies := s.Access.Downscoping(id)
		if applies && len(s.Access.DirectGrantsOf(id))+len(s.Access.Callees(id)) > 0 {
			s.report(Finding{
				Object: clientRef(id), Subject: policy.Name, Position: s.locate(policy.Ref, nil),
				Message: "under the client policy " + policy.Name + ", its exchanges cannot add a scope that the subject token lacks",
			})
		}
	}
}

func findWeakClaims(s *scan) {
	if s.Estate == nil {
		return
	}
	profile := realm.UserProfile(s.Realm.Object)
	attributes := map[string]realm.Object{}
	for _, attribute := range profile.Objects("attributes") {
		attributes[attribute.Text("name")] = attribute
	}
	unmanaged := profile.Text("unmanagedAttributePolicy")
	for _, resource := range s.Estate.Config.Resources {
		for _, claim := range resource.Claims {
			finding := Finding{
				Object: realm.Ref{Kind: realm.KindUserProfile, Name: s.self().Name}, Subject: resource.Name + " " + claim,
				Position: s.Estate.Config.Position("resources", resource.Name, "claims", claim),
			}
			attribute := attributes[claim]
			switch editors := attribute.Object("permissions").Texts("edit"); {
			case claim == "username" && !s.Realm.Object.Bool("editUsernameAllowed"):
				continue
			case slices.Contains(editors, "user") || attribute == nil && unmanaged == "ENABLED":
				finding.Code, finding.Message = "claim-editable", fmt.Sprintf("users can edit %s, a claim that %s relies on", claim, resource.Name)
			case attribute == nil && unmanaged != "ADMIN_EDIT":
				finding.Message = fmt.Sprintf("it lacks %s, a claim that %s relies on", claim, resource.Name)
			default:
				continue
			}
			s.report(finding)
		}
	}
}
