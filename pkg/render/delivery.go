package render

import (
	"strings"

	"realmsync/pkg/delivery"
	"realmsync/pkg/diff"
	"realmsync/pkg/plan"
)

// deliveryOf says what merging will do to the live realm.
func deliveryOf(o *delivery.Outlook) Document {
	if o == nil {
		return nil
	}
	document := Document{Heading("Delivery"), deliveryVerdict(o)}
	if o.Mode == "" {
		return document
	}
	var alsoArrives, never, undone []plan.Change
	var commands []string
	for _, change := range o.Arrives {
		if change.Status != diff.Changed {
			alsoArrives = append(alsoArrives, plan.Change{Change: change})
		}
	}
	for _, leftover := range o.Never {
		if never = append(never, plan.Change{Change: leftover.Change}); leftover.Command != "" {
			commands = append(commands, leftover.Command)
		}
	}
	for _, undoing := range o.Undoes {
		undone = append(undone, plan.Change{Change: undoing.Change})
	}
	part := func(lead Line, changes []plan.Change) {
		if len(changes) > 0 {
			document = append(document, lead, changeList(changes, forFiles))
		}
	}
	part(Say("These arrive too, from earlier commits:"), alsoArrives)
	part(Say("It %s:", Strong("undoes these live edits")), undone)
	part(Say("These %s:", Strong("never arrive")), never)
	if len(commands) > 0 {
		lead := Say("To make them with %s:", Code("kcadm.sh"))
		if len(commands) < len(never) || len(commands) > accessItemsShown {
			commands = commands[:min(len(commands), accessItemsShown)]
			lead = Say("These commands make %s of them. %s has any others; the rest take the console.", len(commands), Code("--format json"))
		}
		document = append(document, lead, Listing{Language: "sh", Text: strings.Join(commands, "\n")})
	}
	if len(o.PasswordsReset) > 0 {
		document = append(document, Say("Each run resets the password of %s.", codeList(o.PasswordsReset, "and")))
	}
	if !o.LiveChecked && !o.SkipsImport {
		document = append(document, Say("Which live edits it undoes is unknown without a server."))
	}
	return document
}

func deliveryVerdict(o *delivery.Outlook) Line {
	run := Say("Merging rolls %s", Code(o.Workload))
	switch {
	case o.Mode == "":
		return Say("The commit %s: Keycloak's start-up import skips a realm that exists, and %s names no %s.", Strong("may not arrive"), Code("realmsync.yaml"), Code("delivery"))
	case o.SkipsImport:
		return Say("%s, but %s: its database lasts, and the start-up import skips a realm that exists.", run, Strong("nothing arrives"))
	case o.Workload == "":
		run = Say("No %s is named, so merging starts nothing. At the next run", Code("workload"))
	}
	if o.Mode == delivery.Restart {
		return Say("%s: Keycloak rebuilds the realm from the file, which makes %s. Sessions, and users whom the file lacks, are lost.", run, Count(len(o.Arrives), "change"))
	}
	return Say("%s: keycloak-config-cli makes %s.", run, Count(len(o.Arrives), "change"))
}
