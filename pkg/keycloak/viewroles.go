package keycloak

import "fmt"

// ViewRoles returns the roles that a complete read needs on a version such as 26.6.
// For an unknown version it returns those that every supported one has.
func ViewRoles(version string) []string {
	roles := []string{viewRealm, viewClients, viewUsers, viewProviders, viewEvents}
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil && (major > 26 || major == 26 && minor >= 7) {
		roles = append(roles, viewOrganizations)
	}
	return roles
}
