package check

import (
	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

func agentRules() []Rule {
	return []Rule{
		{
			"no-data", Error,
			"An agent under `policy.no_data` can hold data: in its own tokens, in tokens addressed to it, through a shared secret or as an admin. A mapper that cannot be predicted counts too.",
			"Take it away, and let an agent that it calls hold the data.", findDataLeaks,
		},
		{
			"forbidden-scope", Error, "A scope under `policy.forbidden_scopes` is linked to a client, or is a default for new ones.",
			"Unlink the scope.", findForbiddenScopes,
		},
		{
			"undeclared-audience", Error,
			"A client can get a declared resource's audience, and no declaration says so. For a hand-written client this is a warning.",
			"Add the resource to the client's declaration, or take the audience away.", findUndeclaredAudiences,
		},
		{
			"broken-chain", Error, "A declared call or resource cannot be reached with the tokens that the realm issues. A disabled callee is a warning.",
			"Run `realmsync explain CALLER CALLEE` for the request that fails.", findBrokenChains,
		},
		{
			"unreachable-agent", Warning, "An agent gets tokens by exchange alone, and no login or service account leads to it.",
			"Name it in another agent's a2a_calls, or set enabled: false.", findUnreachableAgents,
		},
		{
			"ungated-write", Warning, "An agent holds a scope that changes data, such as `sales:write`, and every user can delegate it.",
			"List the scope under a role in `roles`.", findUngatedWrites,
		},
		{
			"account-lacks-role", Warning, "A service account lacks the role for a scope of its client, which then drops out of its tokens without an error.",
			"Add the role to service_account_roles, if the agent needs the scope when it runs alone.", findAccountsLackingRoles,
		},
		{
			"many-audiences", Warning, "Each token of an agent names a resource and another audience, so one receiver can replay it at the other.",
			"Link the audience scopes as optional, and ask for one at a time.", findManyAudiences,
		},
		{
			"downscoping-policy", Error, "A client policy limits an agent's exchanges to the subject token's scopes, so it cannot get its own.",
			"Take the agent out of the policy's conditions, or downscope-assertion-grant-enforcer out of its profile.", findDownscoping,
		},
		{
			"claim-missing", Warning, "A resource's claim comes from an attribute that the user profile lacks: admins can neither see nor set it.",
			"Declare the attribute in the user profile, with edit permission for admin only.", findWeakClaims,
		},
		{
			"claim-editable", Error, "A resource's claim comes from an attribute that users can edit, so each of them chooses its value.",
			"Declare the attribute in the user profile, with edit permission for admin only.", nil,
		},
	}
}

func clientRef(id string) realm.Ref { return realm.Ref{Kind: realm.KindClient, Name: id} }

// agentIDs returns the generated clients, which a live realm shows without any declaration.
func (s *scan) agentIDs() []string {
	var ids []string
	for _, client := range s.byKind[realm.KindClient] {
		if client.Object.Attribute(realm.ManagedAttribute) != "" {
			ids = append(ids, client.Name)
		}
	}
	return ids
}

// builtAgents returns the enabled declarations whose clients are in the realm. A file may lag its declarations.
func (s *scan) builtAgents() []*declare.Agent {
	if s.Estate == nil {
		return nil
	}
	var agents []*declare.Agent
	for _, id := range s.agentIDs() {
		if agent := s.Estate.AgentOf(id); agent != nil && agent.Enabled {
			agents = append(agents, agent)
		}
	}
	return agents
}
