package merge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

// handWrittenClientIDs includes the clients that Keycloak makes by itself.
func (m *merger) handWrittenClientIDs() []string {
	ids := slices.Clone(builtInClients)
	for _, client := range m.from.Objects("clients") {
		if !m.owns(client) {
			ids = append(ids, client.Text("clientId"))
		}
	}
	return ids
}

func (m *merger) mergeClients() {
	existing := byName(m.from.Objects("clients"), "clientId")
	wanted, staysPut := map[string]realm.Object{}, map[string]bool{}
	for _, agent := range m.estate.Agents {
		old := existing[agent.ClientID]
		m.refuseCollision(agent, old)
		client := withID(m.agentClient(agent), old)
		if agent.Adopt && old != nil {
			staysPut[agent.ClientID] = keepSecret(client, old)
		}
		wanted[agent.ClientID] = client
	}
	for _, scope := range m.estate.Scopes {
		id := m.spell(scope.Audience)
		if old := existing[id]; scope.Narrowed && wanted[id] == nil && (old == nil || m.owns(old)) && !slices.Contains(builtInClients, id) {
			wanted[id] = withID(m.bareClient(id), old)
		}
	}
	m.refuseSharedSecrets(wanted)
	removed := map[string]bool{}
	setList(m.into, "clients", mergeList(m.from.List("clients"), wanted, func(client realm.Object) (string, standing) {
		switch id := client.Text("clientId"); {
		case staysPut[id]:
			return id, pinned
		case m.owns(client):
			removed[id] = wanted[id] == nil
			return id, sorted
		case wanted[id] != nil:
			return id, dropped
		}
		return "", foreign
	}))
	m.mergeServiceAccounts(existing, wanted)
	m.removeTraces(removed)
}

func (m *merger) refuseCollision(agent *declare.Agent, old realm.Object) {
	at := m.estate.Origin(realm.Ref{Kind: realm.KindClient, Name: agent.ClientID}, "clientId")
	switch {
	case slices.Contains(builtInClients, agent.ClientID):
		m.problems.Add(at, fmt.Sprintf("%q is one of Keycloak's own clients", agent.ClientID), "choose another client_id")
	case old != nil && !m.owns(old) && !agent.Adopt:
		whose := "hand-written"
		if id := old.Attribute(realm.ManagedAttribute); id != "" {
			whose = fmt.Sprintf("managed by %q", id)
		}
		m.problems.Add(at, fmt.Sprintf("the client %q already exists at %s, %s", agent.ClientID, m.position(realm.KindClient, agent.ClientID), whose),
			"add `adopt: true` to take it over, or choose another client_id")
	}
}

// keepSecret gives an adopted client its secret as written, or none if Keycloak made it up.
// It reports whether the client differs in that from a generated one.
func keepSecret(client, old realm.Object) bool {
	generated, isConfidential := client["secret"]
	if !isConfidential {
		return true
	}
	if old.Bool("publicClient") || generated == old["secret"] {
		return false
	}
	if delete(client, "secret"); old.Has("secret") {
		client["secret"] = old["secret"]
	}
	return true
}

// refuseSharedSecrets keeps a new client from getting the secret of a hand-written or adopted one.
func (m *merger) refuseSharedSecrets(wanted map[string]realm.Object) {
	holders := map[string]string{}
	for _, client := range m.from.Objects("clients") {
		id := client.Text("clientId")
		if agent := m.estate.AgentOf(id); agent != nil && agent.Adopt || agent == nil && !m.owns(client) {
			holders[secretVariable(client)] = id
		}
	}
	for _, agent := range m.estate.Agents {
		variable := agent.SecretVariable()
		if holder, isTaken := holders[variable]; isTaken && !agent.Adopt && secretVariable(wanted[agent.ClientID]) == variable {
			m.problems.Add(m.estate.Origin(realm.Ref{Kind: realm.KindClient, Name: agent.ClientID}, "clientId"),
				fmt.Sprintf("the secret variable %s already belongs to the client %q at %s", variable, holder, m.position(realm.KindClient, holder, "secret")),
				"choose another client_id, or rename that client's variable")
		}
	}
}

func (m *merger) mergeServiceAccounts(existing, wantedClients map[string]realm.Object) {
	const link = "serviceAccountClientId"
	accounts, people := map[string]realm.Object{}, map[string]bool{}
	for _, user := range m.from.Objects("users") {
		if id := user.Text(link); id != "" {
			accounts[id] = user
		} else {
			people[strings.ToLower(user.Text("username"))] = true
		}
	}
	wanted, defaultRole := map[string]realm.Object{}, m.defaultRole()
	// Where a placeholder stands for all users, an account without roles is left for Keycloak to make.
	isPlaceholder := m.from.Text("users") != ""
	for _, agent := range m.estate.Agents {
		if !agent.Has(declare.Autonomous) || isPlaceholder && len(agent.ServiceAccountRoles) == 0 {
			continue
		}
		account := withID(m.serviceAccount(agent, defaultRole), accounts[agent.ClientID])
		if name := account.Text("username"); people[name] {
			m.problems.Add(m.position(realm.KindUser, name), fmt.Sprintf("the user %q has the name of %s's service account", name, agent.Name),
				fmt.Sprintf("rename the user, or give it %q: %q", link, agent.ClientID))
		}
		wanted[agent.ClientID] = account
	}
	setList(m.into, "users", mergeList(m.from.List("users"), wanted, func(user realm.Object) (string, standing) {
		switch id := user.Text(link); {
		case m.owns(existing[id]):
			return id, sorted
		case wantedClients[id] != nil:
			return id, dropped
		}
		return "", foreign
	}))
}

// removeTraces takes out what would fail the import once these clients are gone.
func (m *merger) removeTraces(removed map[string]bool) {
	isRemoved := func(holder realm.Ref) bool { return holder.Kind == realm.KindClient && removed[holder.Name] }
	setList(m.into, "scopeMappings", slices.DeleteFunc(slices.Clone(m.from.List("scopeMappings")), func(item any) bool {
		mapping, _ := item.(realm.Object)
		return isRemoved(realm.MappingHolder(mapping))
	}))
	dropClientRoleMappings(m.into, isRemoved)
	clientRoles := maps.Clone(m.from.Object("roles").Object("client"))
	for _, id := range clientRoles.Keys() {
		if !removed[id] {
			continue
		}
		if len(clientRoles.List(id)) > 0 {
			m.problems.Add(m.file.Position(realm.Path{"roles", "client", id}),
				fmt.Sprintf("the client %q is no longer declared, but has hand-written roles, and a scope that they gate would open to everyone", id),
				"remove those roles and what names them, or declare the agent with `enabled: false`")
		}
		delete(clientRoles, id)
		m.into["roles"] = m.into.Object("roles").With("client", clientRoles)
	}
}
