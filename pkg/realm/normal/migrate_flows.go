package normal

import (
	"cmp"
	"slices"
	"strconv"

	"realmsync/pkg/realm"
)

func priority(object realm.Object) int {
	n, _ := object.Int("priority")
	return n
}

func stepsInOrder(flow realm.Object) []realm.Object {
	steps := flow.Objects(executions)
	// Keycloak gives executions of one priority no order, so their names do.
	slices.SortStableFunc(steps, func(a, b realm.Object) int {
		return cmp.Or(cmp.Compare(priority(a), priority(b)), cmp.Compare(realm.ItemName(a), realm.ItemName(b)))
	})
	return steps
}

// wrapAlternatives moves each run of ALTERNATIVE executions that has a required one beside it into a subflow.
func (im *importer) wrapAlternatives() {
	isRequired := func(step realm.Object) bool {
		return step["requirement"] == "REQUIRED" || step["requirement"] == "CONDITIONAL"
	}
	for _, flow := range im.flows.all() {
		steps := stepsInOrder(flow)
		if !slices.ContainsFunc(steps, isRequired) {
			continue
		}
		var kept, run []realm.Object
		wrapped := 0
		wrap := func() {
			if len(run) > 0 {
				kept = append(kept, im.makeSubflow(flow, " - Alternatives - "+strconv.Itoa(wrapped),
					"Subflow of "+flow.Text("alias")+" with alternative executions", run[0]["priority"], run...))
				run, wrapped = nil, wrapped+1
			}
		}
		for _, step := range steps {
			if step["requirement"] == "ALTERNATIVE" {
				run = append(run, step)
			} else if kept = append(kept, step); isRequired(step) {
				wrap()
			}
		}
		wrap()
		flow[executions] = realm.ListOf(kept)
	}
}

// removeHTTPChallenge removes the flow. Its subflows go when tidying finds nothing that leads to them.
func (im *importer) removeHTTPChallenge() { im.flows.delete("http challenge") }

func (im *importer) removeProfileAction() {
	for _, flow := range im.flows.all() {
		if flow["providerId"] == "form-flow" {
			remove(flow, executions, func(step any) bool { return realm.ItemName(step) == "registration-profile-action" })
		}
	}
}

func (im *importer) addOrganizationStep() {
	present := im.name == masterRealm
	im.eachStep(browserFlow, map[string]bool{}, func(step realm.Object) { present = present || step["authenticator"] == "organization" })
	if browser := im.flows.get(browserFlow); browser != nil && !present {
		im.makeStockFlow(organizationFlow)
		browser.Append(executions, realm.Object{"flowAlias": organizationFlow, "authenticatorFlow": true, "requirement": "ALTERNATIVE", "priority": number(26)})
	}
}

func (im *importer) orderActionsByName() {
	actions := im.actions.all()
	slices.SortStableFunc(actions, func(a, b realm.Object) int { return cmp.Compare(a.Text("name"), b.Text("name")) })
	for i, action := range actions {
		action["priority"] = number(10 * (i + 1))
	}
}

// moveActionsAfterVerifyEmail lets people set up credentials only once their email is verified.
func (im *importer) moveActionsAfterVerifyEmail() {
	email, otp, password := im.actions.get("VERIFY_EMAIL"), im.actions.get("CONFIGURE_TOTP"), im.actions.get("UPDATE_PASSWORD")
	if email == nil {
		return
	}
	if priority(email) == 50 && priority(otp) == 10 && priority(password) == 30 {
		otp["priority"], password["priority"] = number(54), number(57)
		return
	}
	taken := map[int]bool{}
	for _, action := range im.actions.all() {
		taken[priority(action)] = true
	}
	next := priority(email)
	for _, action := range []realm.Object{otp, password} {
		if action == nil {
			continue
		}
		for taken[next] {
			next++
		}
		action["priority"], taken[next] = number(next), true
	}
}
