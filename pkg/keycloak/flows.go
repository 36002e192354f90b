package keycloak

import (
	"slices"

	"realmsync/pkg/realm"
)

// hiddenFlow is the one top-level flow that the list of flows leaves out.
const hiddenFlow = "saml ecp"

const uninstalled = "Keycloak does not show the parts of a flow that names an authenticator that is not installed"

// readFlows reads the top-level flows, and through their executions the ids of subflows and configurations.
func (r *reader) readFlows() {
	asked := map[string]bool{}
	once := func(field, path string) {
		if !asked[path] {
			asked[path] = true
			r.object(viewRealm, path, func(object realm.Object) { r.reading.Realm.Append(field, object) })
		}
	}
	follow := func(executions []realm.Object) {
		for _, execution := range executions {
			if id := execution.Text("flowId"); id != "" {
				once("authenticationFlows", r.at("/authentication/flows/%s", id))
			}
			if id := execution.Text("authenticationConfig"); id != "" {
				once("authenticatorConfig", r.at("/authentication/config/%s", id))
			}
		}
	}
	r.list(viewRealm, r.at("/authentication/flows"), func(flows []realm.Object) {
		for _, flow := range flows {
			asked[r.at("/authentication/flows/%s", flow.Text("id"))] = true
			r.reading.Realm.Append("authenticationFlows", flow)
			if slices.ContainsFunc(flow.Objects("authenticationExecutions"), leadsOn) {
				r.executions(flow.Text("alias"), follow).mayBeAbsent("") // checkFlows notes what a 404 hides
			}
		}
	})
	r.executions(hiddenFlow, func(executions []realm.Object) {
		follow(executions)
		if len(executions) == 0 {
			r.unavailable(realm.KindFlow, hiddenFlow, "Keycloak does not show this flow while it is empty")
			return
		}
		r.object(viewRealm, r.at("/authentication/executions/%s", executions[0].Text("id")), func(execution realm.Object) {
			once("authenticationFlows", r.at("/authentication/flows/%s", execution.Text("parentFlow")))
		})
	}).mayBeAbsent("Flow not found")
	r.list(viewRealm, r.at("/authentication/required-actions"), func(actions []realm.Object) { r.set("requiredActions", realm.ListOf(actions)) })
}

func leadsOn(execution realm.Object) bool {
	return execution.Has("flowAlias") || execution.Has("authenticatorConfig")
}

// executions lists a flow's steps at every depth.
func (r *reader) executions(alias string, then func([]realm.Object)) *request {
	return r.list(viewRealm, r.at("/authentication/flows/%s/executions", alias), then)
}

// checkFlows sorts flows and configurations, and notes those that are named and were not shown.
func (r *reader) checkFlows() {
	shown := map[realm.Ref]bool{}
	for kind, field := range map[string]string{realm.KindFlow: "authenticationFlows", realm.KindAuthenticatorConfig: "authenticatorConfig"} {
		sortBy(r.reading.Realm.List(field), "alias")
		for _, object := range r.reading.Realm.Objects(field) {
			shown[realm.Ref{Kind: kind, Name: object.Text("alias")}] = true
		}
	}
	for _, flow := range r.reading.Realm.Objects("authenticationFlows") {
		for _, step := range flow.Objects("authenticationExecutions") {
			for kind, field := range map[string]string{realm.KindFlow: "flowAlias", realm.KindAuthenticatorConfig: "authenticatorConfig"} {
				if ref := (realm.Ref{Kind: kind, Name: step.Text(field)}); ref.Name != "" && !shown[ref] {
					shown[ref] = true
					r.unavailable(kind, ref.Name, uninstalled)
				}
			}
		}
	}
}
