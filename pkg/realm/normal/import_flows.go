package normal

import (
	"slices"

	"realmsync/pkg/realm"
)

const (
	executions       = "authenticationExecutions"
	browserFlow      = "browser"
	firstBrokerFlow  = "first broker login"
	organizationFlow = "Organization"
	otpForm          = "auth-otp-form"
	redirector       = "identity-provider-redirector"
)

// importFlows adds each built-in flow that the file lacks. One that the file has replaces the stock one whole.
func (im *importer) importFlows() {
	for _, flow := range im.flows.all() {
		for i, step := range flow.Objects(executions) {
			if step["requirement"] == "OPTIONAL" {
				flow.List(executions)[i] = im.wrapOptional(flow, step)
			}
		}
	}
	im.adaptStockFlows()
	for _, flow := range im.stock.flows.all() {
		if flow.Bool("topLevel") {
			im.makeStockFlow(flow.Text("alias"))
		}
	}
	browser := im.flows.get(browserFlow)
	if browser == nil || stepNamed(browser, redirector) != nil {
		return
	}
	step := realm.Object{"authenticator": redirector, "requirement": "ALTERNATIVE", "priority": number(25)}
	for _, provider := range im.document.Objects("identityProviders") {
		if provider["enabled"] != false && provider.Bool("authenticateByDefault") && !step.Has("authenticatorConfig") {
			step["authenticatorConfig"] = provider["providerId"]
			im.configs.ensure(realm.Object{"alias": provider["providerId"], "config": realm.Object{"defaultProvider": provider["providerId"]}})
		}
	}
	browser.Append(executions, step)
}

// makeStockFlow adds a built-in flow with its subflows and their configurations, unless the realm has it.
func (im *importer) makeStockFlow(alias string) {
	flow := im.stock.flows.get(alias)
	if !im.flows.ensure(flow) {
		return
	}
	for _, step := range flow.Objects(executions) {
		im.configs.ensure(im.stock.configs.get(step.Text("authenticatorConfig")))
		im.makeStockFlow(step.Text("flowAlias"))
	}
}

func stepNamed(flow realm.Object, name string) realm.Object {
	for _, step := range flow.Objects(executions) {
		if realm.ItemName(step) == name {
			return step
		}
	}
	return nil
}

// eachStep visits the executions of a flow and of its subflows, each flow once.
func (d *draft) eachStep(alias string, seen map[string]bool, visit func(step realm.Object)) {
	if seen[alias] {
		return
	}
	seen[alias] = true
	for _, step := range d.flows.get(alias).Objects(executions) {
		if visit(step); step.Has("flowAlias") {
			d.eachStep(step.Text("flowAlias"), seen, visit)
		}
	}
}

// eachStepTo visits the executions below a flow that lead straight to a subflow with the given authenticator.
func (d *draft) eachStepTo(alias, authenticator string, visit func(step, inner realm.Object)) {
	d.eachStep(alias, map[string]bool{}, func(step realm.Object) {
		if inner := stepNamed(d.flows.get(step.Text("flowAlias")), authenticator); inner != nil {
			visit(step, inner)
		}
	})
}

// adaptStockFlows bends the stock flows to the file's requiredCredentials and to its browser flow.
func (im *importer) adaptStockFlows() {
	required := im.document.Texts("requiredCredentials")
	if step := stepNamed(im.stock.flows.get("direct grant"), "direct-grant-validate-password"); step != nil && !slices.Contains(required, "password") {
		step["requirement"] = "DISABLED"
	}
	if step := stepNamed(im.stock.flows.get(browserFlow), "auth-spnego"); step != nil && slices.Contains(required, "kerberos") {
		step["requirement"] = "ALTERNATIVE"
	}
	if slices.Contains(required, "otp") {
		require := func(step, inner realm.Object) { step["requirement"], inner["requirement"] = "REQUIRED", "REQUIRED" }
		im.stock.eachStepTo("direct grant", "direct-grant-validate-otp", require)
		im.stock.eachStepTo(browserFlow, otpForm, require)
		im.stock.eachStepTo(firstBrokerFlow, otpForm, require)
	}
	im.eachStepTo(browserFlow, otpForm, func(inBrowser, _ realm.Object) {
		im.stock.eachStepTo(firstBrokerFlow, otpForm, func(step, _ realm.Object) { step["requirement"] = inBrowser["requirement"] })
	})
}

// wrapOptional moves an OPTIONAL execution, a requirement that Keycloak 8 did away with, into a conditional subflow.
func (im *importer) wrapOptional(parent, step realm.Object) realm.Object {
	name := step.Text("authenticator")
	condition := realm.Object{"authenticator": "conditional-user-configured", "requirement": "REQUIRED"}
	wrapper := im.makeSubflow(parent, " - "+name+" - Conditional",
		"Flow to determine if the "+name+" authenticator should be used or not.", step["priority"], condition, step)
	wrapper["requirement"], step["requirement"] = "CONDITIONAL", "REQUIRED"
	return wrapper
}

// makeSubflow puts executions into a new flow, and returns the execution that leads to it.
func (im *importer) makeSubflow(parent realm.Object, aliasEnding, description string, priority any, steps ...realm.Object) realm.Object {
	for i, step := range steps {
		step["priority"] = number(10 * (i + 1))
	}
	alias := parent.Text("alias") + aliasEnding
	im.flows.ensure(realm.Object{
		"alias": alias, "description": description, "providerId": "basic-flow", "builtIn": parent["builtIn"], executions: realm.ListOf(steps),
	})
	return realm.Object{"flowAlias": alias, "authenticatorFlow": true, "requirement": "REQUIRED", "priority": priority}
}
