package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

func policyRules() []Rule {
	return []Rule{
		{"file-lags", Warning, "The realm file does not yet hold what the declarations say.",
			"Run realmsync apply, now or after the merge.", findLag},
		{"hand-edit", Error, "A managed object was edited in the realm file. Merging would deliver the edit unreviewed.",
			"Make the change in the declaration, and run realmsync apply.", findHandEdits},
		{"undoes-restriction", Error, "Delivering the file would lift a restriction made on the server, such as an agent disabled during an incident.",
			"Keep the restriction in git (in the declaration, or with realmsync pull), or lift it in Keycloak first.", findLiftedRestrictions},
		{"policy-loosened", Warning, "With `--base`: an edit to `realmsync.yaml` that weakens what is checked. It has no effect on its own pull request.",
			"Review it as a change of policy. Whatever it would allow needs a later pull request.", findLoosenedPolicy},
		{expiredException, Warning, "An exception past its date. It excuses nothing.", "Mend the finding, or renew the exception.", nil},
		{unusedException, Warning, "An exception that matches no finding.", "Remove it, or correct its object.", nil},
		{unknownException, Warning, "An exception for a rule that does not exist.", "Use a code from docs/rules.md.", nil},
	}
}

func findLag(s *scan) {
	if len(s.Lagging) == 0 {
		return
	}
	const shown = 5
	var names []string
	for _, ref := range s.Lagging[:min(shown, len(s.Lagging))] {
		names = append(names, ref.String())
	}
	message := "the file lags its declarations in " + strings.Join(names, ", ")
	if len(s.Lagging) > shown {
		message += fmt.Sprintf(" and %d more", len(s.Lagging)-shown)
	}
	s.report(Finding{Object: s.self(), Message: message, degree: len(s.Lagging)})
}

func findHandEdits(s *scan) {
	if len(s.HandEdits) == 0 {
		return
	}
	index := realm.NewIndex(s.onDisk().Realm)
	for _, ref := range s.HandEdits {
		s.report(Finding{Object: ref, Position: s.onDisk().Position(index.Locate(ref, nil)),
			Message: "it is managed, and the file holds an edit to it that no declaration makes"})
	}
}

func findLiftedRestrictions(s *scan) {
	for _, change := range s.Restrictions {
		place := strings.Join(change.Path, "/")
		message := "delivering the file would bring it back, although it was deleted on the server"
		if place != "" {
			message = fmt.Sprintf("delivering the file would undo the server's stricter %s", place)
		}
		s.report(Finding{Object: change.Ref, Subject: place, path: change.Path, Message: message})
	}
}

// adoptStricterPolicy gives the scan an Estate that forbids all that the base forbids. It returns the resource
// table to judge by, and whether the base added to that.
func (s *scan) adoptStricterPolicy() (resources []access.Resource, restored bool) {
	resources = s.Estate.Resources()
	if s.Base == nil || s.Estate == nil {
		return resources, false
	}
	estate, config := *s.Estate, *s.Estate.Config
	estate.Config, s.Estate = &config, &estate
	config.Policy.NoData = slices.Concat(config.Policy.NoData, s.freedFromNoData())
	config.Policy.ForbiddenScopes = slices.Concat(config.Policy.ForbiddenScopes, without(s.Base.Config.Policy.ForbiddenScopes, config.Policy.ForbiddenScopes))
	lost := s.lostResources()
	return slices.Concat(resources, lost), len(lost) > 0
}

// freedFromNoData returns the clients that still exist, and that only the base keeps from data.
func (s *scan) freedFromNoData() []string {
	var before, after, existing []string
	for _, name := range s.Base.Config.Policy.NoData {
		before = append(before, s.Base.ClientID(name), s.proposed.ClientID(name))
	}
	for _, name := range s.proposed.Config.Policy.NoData {
		after = append(after, s.proposed.ClientID(name))
	}
	for _, client := range s.byKind[realm.KindClient] {
		existing = append(existing, client.Name)
	}
	return without(existing, without(existing, without(before, after)))
}

// lostResources returns the audiences and scopes that count as data on the base only.
func (s *scan) lostResources() []access.Resource {
	audiences, scopes := map[string]bool{"": true}, map[string]bool{}
	for _, resource := range s.proposed.Resources() {
		audiences[resource.Audience] = true
		for _, scope := range resource.Scopes {
			scopes[scope] = true
		}
	}
	var lost []access.Resource
	for _, resource := range s.Base.Resources() {
		resource.Scopes = slices.DeleteFunc(slices.Clone(resource.Scopes), func(scope string) bool { return scopes[scope] })
		if audiences[resource.Audience] {
			resource.Audience = ""
		}
		if resource.Audience != "" || len(resource.Scopes) > 0 {
			lost = append(lost, resource)
		}
	}
	return lost
}

func findLoosenedPolicy(s *scan) {
	if s.Base == nil {
		return
	}
	before, after := s.Base.Config, s.proposed.Config
	loosened := func(at problem.Position, pattern string, values ...any) {
		message := fmt.Sprintf(pattern, values...)
		s.report(Finding{Object: s.self(), Subject: message, Position: at, Message: message})
	}
	for _, id := range s.freedFromNoData() {
		loosened(after.Position("policy", "no_data"), "no_data no longer covers %s", id)
	}
	for _, scope := range without(before.Policy.ForbiddenScopes, after.Policy.ForbiddenScopes) {
		loosened(after.Position("policy", "forbidden_scopes"), "%s is no longer forbidden", scope)
	}
	for _, exception := range after.Policy.Exceptions {
		if granted, ok := s.baseExpiry(exception); !ok {
			loosened(exception.Position, "a new exception excuses %s on %s", exception.Rule, exception.Object)
		} else if exception.Expires.After(granted) {
			loosened(exception.Position, "the exception for %s on %s is extended to %s", exception.Rule, exception.Object, day(exception.Expires))
		}
	}
	for _, pattern := range without(after.Ignore, before.Ignore) {
		loosened(after.Position("ignore", pattern), "%s is newly ignored", pattern)
	}
	for _, name := range without(slices.Sorted(maps.Keys(variablesOf(s.proposed))), slices.Collect(maps.Keys(variablesOf(s.Base)))) {
		loosened(after.Position("vars", name), "vars newly allows the placeholder %s", name)
	}
	for _, resource := range s.lostResources() {
		if before.Resources != nil && len(before.Policy.NoData) > 0 {
			what := strings.TrimSpace(resource.Audience + " " + strings.Join(resource.Scopes, " "))
			loosened(after.Position("resources", resource.Name), "the resource %s no longer counts as data for no_data: %s", resource.Name, what)
		}
	}
	for _, setting := range [][3]string{
		{"file", before.File, after.File}, {"realm", before.Realm, after.Realm}, {"id", before.ID, after.ID}, {"secrets", before.Secrets, after.Secrets},
	} {
		if setting[1] != setting[2] && setting[1] != "" {
			loosened(after.Position(setting[0]), "%s changes from %q to %q", setting[0], setting[1], setting[2])
		}
	}
}

// variablesOf returns the names under vars, in any environment.
func variablesOf(estate *declare.Estate) map[string]string {
	variables := map[string]string{}
	if estate != nil {
		maps.Copy(variables, estate.Config.Vars)
		for _, environment := range estate.Config.Environments {
			maps.Copy(variables, environment.Vars)
		}
	}
	return variables
}

// trustedVariables returns the names that a placeholder outside a secret field may have.
func (s *scan) trustedVariables() map[string]bool {
	trusted, base := map[string]bool{}, variablesOf(s.Base)
	for name := range variablesOf(s.Estate) {
		_, onBase := base[name]
		trusted[name] = onBase || s.Base == nil
	}
	return trusted
}

// without returns the items that are not among the others.
func without(items, others []string) []string {
	drop := make(map[string]bool, len(others))
	for _, other := range others {
		drop[other] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return drop[item] })
}
