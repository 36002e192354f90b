package delivery

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

// configCLI is a model of keycloak-config-cli 6.5.0. Its premise: the tool patches each live object with the fields
// that the file states, replacing lists whole, and leaves what the file omits. The rest are exceptions to that.
type configCLI struct {
	job      *Workload
	document realm.Object
	stated   realm.Index
	reading  realm.Object
	known    map[string]bool // the clients that the last run saw in the file
}

func newConfigCLI(in Input) configCLI {
	return configCLI{in.Workload, in.Document, realm.NewIndex(in.Document), in.Reading, knownClients(in.Reading)}
}

// knownClients decodes the list that the tool keeps, cut into pieces, in the realm's attributes.
func knownClients(reading realm.Object) map[string]bool {
	var text strings.Builder
	for i := 0; ; i++ {
		piece := reading.Attribute("de.adorsys.keycloak.config.state-default-clients-" + strconv.Itoa(i))
		if piece == "" {
			break
		}
		text.WriteString(piece)
	}
	var ids []string
	_ = json.Unmarshal([]byte(text.String()), &ids) // no list, or an encrypted one, promises no deletion
	known := make(map[string]bool, len(ids))
	for _, id := range ids {
		known[id] = true
	}
	return known
}

// makes reports whether a run makes a change.
func (c configCLI) makes(change diff.Change) bool {
	entry, isStated := c.stated[change.Key()]
	switch {
	case change.Kind == realm.KindLocalization: // Keycloak takes these texts only with a new realm
		return false
	case change.Action == diff.Delete:
		return c.deletes(change)
	case change.Action == diff.Create:
		return isStated
	case change.Path[0] == realm.PartScopeMappings:
		return c.mapsRole(change)
	case !isStated:
		return false
	}
	return c.updates(change, entry.Object)
}

// deletable gives the IMPORT_MANAGED_ setting for a kind, and the field without which the tool skips the kind.
func deletable(kind string) (setting, field string) {
	switch kind {
	case realm.KindClient:
		return "CLIENT", "clients"
	case realm.KindClientScope:
		return "CLIENTSCOPE", "clientScopes"
	case realm.KindRole:
		return "ROLE", "roles"
	case realm.KindGroup:
		return "GROUP", "groups"
	case realm.KindIdentityProvider:
		return "IDENTITYPROVIDER", "identityProviders"
	case realm.KindFlow, realm.KindAuthenticatorConfig:
		return "AUTHENTICATIONFLOW", "authenticationFlows"
	case realm.KindRequiredAction:
		return "REQUIREDACTION", "requiredActions"
	case realm.KindComponent:
		return "COMPONENT", "components"
	case realm.KindOrganization:
		return "ORGANIZATION", "organizations"
	case realm.KindClientPolicy:
		return "", "clientPolicies"
	case realm.KindClientProfile:
		return "", "clientProfiles"
	}
	return "", ""
}

func (c configCLI) deletes(change diff.Change) bool {
	setting, field := deletable(change.Kind)
	if change.Kind == realm.KindGroup && strings.Count(change.Name, "/") > 1 {
		setting = "SUBGROUP"
	}
	if !c.document.Has(field) || !c.job.deletes(setting) {
		return false
	}
	// Of these kinds it deletes only what an earlier run saw in the file.
	switch change.Kind {
	case realm.KindClient:
		return c.reading == nil || c.known[change.Name]
	case realm.KindRole, realm.KindComponent:
		return change.Status != diff.Drift
	}
	return true
}

func (c configCLI) mapsRole(change diff.Change) bool {
	switch {
	case change.After != nil:
		return true
	case change.Path[1] == "client":
		return c.document.Has("clientScopeMappings") && c.job.deletes("CLIENTSCOPEMAPPING")
	case c.stated.Value(change.Ref, change.Path[:2]) != nil:
		return c.job.deletes("CLIENTSCOPE") // this setting, and not the next, rules a mapping that keeps other roles
	}
	return c.document.Has("scopeMappings") && c.job.deletes("SCOPEMAPPING")
}

func (c configCLI) updates(change diff.Change, stated realm.Object) bool {
	path := change.Path
	switch kind, field := change.Kind, path[0]; {
	case kind == realm.KindUser:
		return updatesUser(stated, path, change.After)
	case kind == realm.KindRole:
		return updatesRole(stated, path)
	case kind == realm.KindUserProfile, kind == realm.KindClientPolicy, kind == realm.KindClientProfile, kind == realm.KindFlow:
		return true
	case kind == realm.KindIdentityProvider && field == realm.PartMappers:
		return c.document.Has("identityProviderMappers") && (change.After != nil || len(path) > 2 || c.job.deletes("IDENTITYPROVIDERMAPPER"))
	case kind == realm.KindClient && field == realm.PartServiceAccount:
		return len(path) == 1 && stated.Has("serviceAccountsEnabled") ||
			len(path) > 1 && stated.Has(field) && updatesUser(stated.Object(field), path[1:], change.After)
	case kind == realm.KindClient && field == realm.PartRoles && len(path) > 1:
		role, isStated := c.stated.Value(change.Ref, path[:2]).(realm.Object)
		if len(path) == 2 {
			return isStated || c.job.deletes("ROLE") && change.Status != diff.Drift
		}
		return isStated && updatesRole(role, path[2:])
	case kind == realm.KindClient && field == "authenticationFlowBindingOverrides":
		return true
	case kind == realm.KindClient && change.Member && path[len(path)-1] == "service_account":
		return stated.Has(field) || stated.Has("serviceAccountsEnabled") // Keycloak links this scope itself
	case kind != realm.KindGroup && kind != realm.KindOrganization && field == "attributes" && len(path) > 1:
		return stated.Object(field).Has(path[1]) // merged key by key
	}
	return stated.Has(path[0])
}

func updatesUser(stated realm.Object, path []string, after any) bool {
	switch {
	case path[0] == "groups":
		return true
	case path[0] == "realmRoles":
		return after != nil || !strings.HasPrefix(path[len(path)-1], "default-roles-")
	case path[0] == "clientRoles" && len(path) > 1:
		builtIn := []string{"account", "account-console", "admin-cli", "broker", "realm-management", "security-admin-console"}
		return stated.Object("clientRoles").Has(path[1]) || !slices.Contains(builtIn, path[1])
	}
	return stated.Has(path[0])
}

func updatesRole(stated realm.Object, path []string) bool {
	if path[0] == "composites" && len(path) > 1 {
		return path[1] == "realm" || stated.Object("composites").Has("client")
	}
	return path[0] == "composite" || stated.Has(path[0])
}

func passwordsReset(document realm.Object) []string {
	var names []string
	for _, user := range document.Objects("users") {
		if slices.ContainsFunc(user.Objects("credentials"), func(credential realm.Object) bool {
			return credential.Text("type") == "password" && credential.Text("userLabel") != "initial"
		}) {
			names = append(names, user.Text("username"))
		}
	}
	return names
}
