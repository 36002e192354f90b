package normal

import (
	"realmsync/pkg/realm"
)

// tidyFlows also removes the subflows and configurations that nothing leads to, which the admin API cannot list.
func (d *draft) tidyFlows() {
	flows, configs := map[string]bool{}, map[string]bool{}
	for _, flow := range d.flows.all() {
		if flow.Bool("topLevel") {
			d.eachStep(flow.Text("alias"), flows, func(step realm.Object) { configs[step.Text("authenticatorConfig")] = true })
		}
	}
	remove(d.document, "authenticationFlows", func(flow any) bool { return !flows[realm.ItemName(flow)] })
	remove(d.document, "authenticatorConfig", func(config any) bool { return !configs[realm.ItemName(config)] })
	tidyEach(d.document, "authenticationFlows", tidyFlow)
	tidyEach(d.document, "authenticatorConfig", tidyConfigured)
	tidyEach(d.document, "requiredActions", func(action realm.Object) {
		fill(action, realm.Object{"enabled": false, "defaultAction": false, "priority": number(0)})
		tidyConfigured(action)
	})
}

// tidyFlow numbers the executions 10, 20, 30: only their order counts.
func tidyFlow(flow realm.Object) {
	fill(flow, realm.Object{"topLevel": false, "builtIn": false})
	steps := stepsInOrder(flow)
	rank, previous := 0, 0
	for i, step := range steps {
		if i == 0 || priority(step) != previous {
			rank += 10
		}
		previous, step["priority"] = priority(step), number(rank)
		step["authenticatorFlow"] = step.Has("flowAlias")
		drop(step, "autheticatorFlow", "userSetupAllowed")
		settle(step)
	}
	flow[executions] = realm.ListOf(steps)
	settle(flow, executions)
}

func tidyConfigured(object realm.Object) {
	tidyTexts(object, "config")
	settle(object)
}

func (d *draft) tidyProviders() {
	template := realm.Object{"enabled": true, "trustEmail": false, "storeToken": false, "addReadTokenRoleOnCreate": false,
		"authenticateByDefault": false, "linkOnly": false, "hideOnLogin": false}
	tidyEach(d.document, "identityProviders", func(provider realm.Object) {
		drop(provider, "internalId", "organizationId", "types", "updateProfileFirstLoginMode", "updateProfileFirstLogin")
		drop(provider.Object("config"), "kc.org")
		fill(provider, template)
		tidyConfigured(provider)
	})
	tidyEach(d.document, "identityProviderMappers", tidyConfigured)
}
