package access

import (
	"cmp"
	"slices"
	"strings"

	"realmsync/pkg/realm"
)

// The mappers that shape aud and the roles.
const (
	audienceMapper   = "oidc-audience-mapper"
	resolveMapper    = "oidc-audience-resolve-mapper"
	fixedClaimMapper = "oidc-hardcoded-claim-mapper"
	fixedRoleMapper  = "oidc-hardcoded-role-mapper"
	renameRoleMapper = "oidc-role-name-mapper"
	realmRoleMapper  = "oidc-usermodel-realm-role-mapper"
	clientRoleMapper = "oidc-usermodel-client-role-mapper"
	originsMapper    = "oidc-allowed-origins-mapper"
)

type mapper struct {
	name, kind string
	config     realm.Object
	owner      *scope
}

// applies reports whether the mapper writes to access tokens. Keycloak compares these flags with "true" exactly.
func (m mapper) applies(lightweight bool) bool {
	switch {
	case m.kind == fixedRoleMapper || m.kind == renameRoleMapper || m.kind == pairwiseMapper:
		return true
	case lightweight:
		return m.config.Text("lightweight.claim") == "true"
	case (m.kind == resolveMapper || m.kind == originsMapper) && !m.config.Has("access.token.claim"):
		return true
	}
	return m.config.Text("access.token.claim") == "true"
}

// audience returns the fixed audience that the mapper gives, or "".
func (m mapper) audience() string {
	switch {
	case m.kind == audienceMapper:
		return cmp.Or(m.config.Text("included.client.audience"), m.config.Text("included.custom.audience"))
	case m.kind == fixedClaimMapper && m.config.Text("claim.name") == "aud" && m.config.Text("jsonType.label") != "JSON":
		return m.config.Text("claim.value")
	}
	return ""
}

func (m mapper) addedRole() (roleName, bool) {
	switch m.kind {
	case fixedRoleMapper:
		return mapperRole(m.config.Text("role")), true
	case renameRoleMapper:
		return mapperRole(m.config.Text("new.role.name")), true
	}
	return roleName{}, false
}

// mapperRole reads a role as mappers spell it: the last dot ends the client id.
func mapperRole(text string) roleName {
	if dot := strings.LastIndexByte(text, '.'); dot >= 0 {
		return roleName{text[:dot], text[dot+1:]}
	}
	return roleName{name: text}
}

// doubt says why the mapper's effect on azp, aud, scope or the roles cannot be told, or returns "".
func (m mapper) doubt(lightweight bool) string {
	_, makesClaim := claimMappers[m.kind]
	if !makesClaim && !slices.Contains([]string{audienceMapper, resolveMapper, fixedRoleMapper, renameRoleMapper}, m.kind) {
		return m.String() + " has the type " + m.kind + ", which realmsync does not model"
	}
	if !m.applies(lightweight) {
		return ""
	}
	if role, _ := m.addedRole(); len(realm.Placeholders(m.audience()+role.String())) > 0 {
		return m.String() + " holds a placeholder that has no value"
	}
	switch claim := m.topClaim(); claim {
	case "aud", "azp", "realm_access", "resource_access":
		if makesClaim && m.audience() == "" && !m.writesStandardRoles() {
			return m.String() + " overwrites the claim " + claim
		}
	}
	return ""
}

func (m mapper) anyDoubt() string { return cmp.Or(m.doubt(false), m.doubt(true)) }

func (m mapper) String() string { return "the mapper " + m.name + " of " + m.owner.ref.String() }

func (m mapper) cause() Cause {
	return Cause{Ref: m.owner.ref, Path: []string{"protocolMappers", m.name}}
}
