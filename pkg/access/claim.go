package access

import (
	"slices"
	"strings"
)

const pairwiseMapper = "oidc-sha256-pairwise-sub-mapper"

// presence says whether a mapper's claim is in a token.
type presence int

const (
	absent presence = iota
	ifSet           // it depends on data that the realm does not show
	present
)

// claimMapper describes a type of mapper that only writes a claim.
type claimMapper struct {
	claim    string // "" if the mapper's configuration names it
	presence func(*issue, mapper) presence
}

var claimMappers = map[string]claimMapper{
	"oidc-acr-mapper":                           {"acr", fixed(present)},
	"oidc-address-mapper":                       {"address", fixed(ifSet)},
	"oidc-amr-mapper":                           {"amr", fixed(ifSet)},
	"oidc-claims-param-token-mapper":            {"", fixed(absent)},
	"oidc-claims-param-value-idtoken-mapper":    {"", fixed(absent)},
	"oidc-full-name-mapper":                     {"name", fullNamePresence},
	"oidc-group-membership-mapper":              {"", groupsPresence},
	"oidc-nonce-backwards-compatible-mapper":    {"", fixed(absent)},
	"oidc-organization-membership-mapper":       {"", fixed(ifSet)},
	"oidc-organization-group-membership-mapper": {"", fixed(ifSet)},
	"oidc-session-state-mapper":                 {"session_state", fixed(ifSet)},
	"oidc-sub-mapper":                           {"sub", fixed(present)},
	"oidc-usermodel-attribute-mapper":           {"", attributePresence},
	"oidc-usermodel-property-mapper":            {"", propertyPresence},
	"oidc-usersessionmodel-note-mapper":         {"", notePresence},
	clientRoleMapper:                            {"", rolesPresence},
	fixedClaimMapper:                            {"", func(_ *issue, m mapper) presence { return when(m.config.Has("claim.value")) }},
	originsMapper:                               {"allowed-origins", func(i *issue, _ mapper) presence { return when(len(i.client.object.List("webOrigins")) > 0) }},
	pairwiseMapper:                              {"sub", fixed(present)},
	realmRoleMapper:                             {"", rolesPresence},
}

// reservedClaims are set by the server, which ignores a mapper that names one.
var reservedClaims = []string{"exp", "iat", "iss", "jti", "nonce", "scope", "session_state", "typ"}

// topClaim returns the top-level claim that a mapper writes, or "". A dot starts a nested claim unless it is escaped.
func (m mapper) topClaim() string {
	kind, known := claimMappers[m.kind]
	if !known || kind.claim != "" {
		return kind.claim
	}
	top, _, _ := strings.Cut(strings.ReplaceAll(m.config.Text("claim.name"), `\.`, "\x00"), ".")
	if slices.Contains(reservedClaims, top) {
		return ""
	}
	return strings.ReplaceAll(top, "\x00", ".")
}

// writesStandardRoles reports whether the mapper fills realm_access or resource_access as the stock ones do.
func (m mapper) writesStandardRoles() bool {
	claim, plain := m.config.Text("claim.name"), m.config.Bool("multivalued")
	return plain && (m.kind == realmRoleMapper && claim == "realm_access.roles" ||
		m.kind == clientRoleMapper && claim == "resource_access.${client_id}.roles")
}

func fixed(p presence) func(*issue, mapper) presence {
	return func(*issue, mapper) presence { return p }
}

func when(is bool) presence {
	if is {
		return present
	}
	return absent
}

// userPresence says whether the user has a value under a key. Nothing is known of a user who is not in the realm.
func (i *issue) userPresence(key string) presence {
	switch user := i.session.user; {
	case key == "username" || key == "id" || key == "emailVerified" || key == "enabled":
		return present
	case user.object == nil || !slices.Contains([]string{"email", "firstName", "lastName"}, key):
		return ifSet
	default:
		return when(user.object.Text(key) != "")
	}
}

func propertyPresence(i *issue, m mapper) presence {
	return i.userPresence(m.config.Text("user.attribute"))
}

func fullNamePresence(i *issue, _ mapper) presence {
	return max(i.userPresence("firstName"), i.userPresence("lastName"))
}

// attributePresence looks at the user and then at their groups.
func attributePresence(i *issue, m mapper) presence {
	name := m.config.Text("user.attribute")
	if i.session.user.object == nil || slices.Contains([]string{"username", "email", "firstName", "lastName"}, name) {
		return i.userPresence(name)
	}
	order, _ := walk([]*holder{i.session.user}, down)
	return when(slices.ContainsFunc(order, func(h *holder) bool { return h.object.Attribute(name) != "" }))
}

func groupsPresence(i *issue, _ mapper) presence {
	if i.session.user.object == nil {
		return ifSet
	}
	return when(len(i.session.user.object.List("groups")) > 0)
}

func notePresence(i *issue, m mapper) presence {
	switch m.config.Text("user.session.note") {
	case "AUTH_TIME":
		return when(i.session.grant == Login)
	case "client_id", "clientId", "clientHost", "clientAddress":
		if i.request.Grant == Exchange && i.session.grant == ClientCredentials {
			return ifSet // only if the subject token's session was stored
		}
		return when(i.request.Grant == ClientCredentials)
	}
	return ifSet
}

func rolesPresence(i *issue, m mapper) presence { return when(len(i.rolesWrittenBy(m)) > 0) }

func (i *issue) rolesWrittenBy(m mapper) []roleName {
	var written []roleName
	only := m.config.Text("usermodel.clientRoleMapping.clientId")
	for role := range i.roles {
		switch {
		case m.kind == realmRoleMapper && role.client == "":
			written = append(written, roleName{name: m.config.Text("usermodel.realmRoleMapping.rolePrefix") + role.name})
		case m.kind == clientRoleMapper && role.client != "" && (only == "" || only == role.client):
			prefix := m.config.Text("usermodel.clientRoleMapping.rolePrefix")
			if only == "" {
				prefix = strings.ReplaceAll(prefix, "${client_id}", role.client)
			}
			written = append(written, roleName{role.client, prefix + role.name})
		}
	}
	return written
}
