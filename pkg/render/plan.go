package render

import (
	"slices"
	"strings"

	"realmsync/pkg/check"
	"realmsync/pkg/diff"
	"realmsync/pkg/plan"
	"realmsync/pkg/realm"
)

// Plan shows a plan in full. Its verdict comes last too, where a terminal leaves the reader.
func Plan(p *plan.Plan) Document {
	document := slices.Concat(Document{planVerdict(p)}, planSummary(p), Findings(p.Findings), section("Changes", changeList(p.With(diff.Changed), forFiles)))
	if p.Diff != "" {
		document = append(document, Heading("Diff"), Listing{Language: "diff", Text: p.Diff})
	}
	document = slices.Concat(document, liveSection(p), planClosing(p), Document{judgedBy(p.Keycloak)})
	if p.Diff != "" {
		document = append(document, planVerdict(p))
	}
	return document
}

// PlanComment is Plan for a pull request: what the reviewer must read is open, and the rest is folded.
func PlanComment(p *plan.Plan) Comment {
	c := Comment{Verdict: planVerdict(p), Summary: planSummary(p), Findings: Findings(p.Findings), Closing: append(planClosing(p), judgedBy(p.Keycloak))}
	if changes := p.With(diff.Changed); len(changes) > 0 {
		c.Folds = append(c.Folds, Fold{Count(len(changes), "change") + " to the realm", Document{changeList(changes, forFiles)}})
	}
	if p.Diff != "" {
		c.Folds = append(c.Folds, Fold{"The file's diff", Document{Listing{Language: "diff", Text: p.Diff}}})
	}
	if p.LiveChecked {
		c.Folds = append(c.Folds, Fold{"The live realm before this change: " + statusCounts(p.Drift()), liveSection(p)[1:]})
	}
	return c
}

// ProposalComment describes the pull request that apply opens, which has the merged file already.
func ProposalComment(p *plan.Plan) Comment {
	proposed := *p
	proposed.NeedsApply = false
	return PlanComment(&proposed)
}

// FailureComment takes the place of a report that could not be made.
func FailureComment(command, environment string, failure error) Comment {
	verdict := Line{Strong("realmsync " + command + " failed")}
	if environment != "" {
		verdict = Say("%s for %s", verdict, Code(environment))
	}
	return Comment{Verdict: Say("%s, so nothing is known of this commit.", verdict), Summary: Document{Listing{Text: failure.Error()}}}
}

func planVerdict(p *plan.Plan) Line {
	changes := p.With(diff.Changed)
	var verdict Line
	switch {
	case len(changes) > 0:
		verdict = Say("%s for %s: %s.", Strong("Plan"), subjectOf(p.Subject), actionCounts(changes))
	case p.FileChanges || p.NeedsApply || len(p.Tools) > 0:
		verdict = Say("%s for %s: files change, and the realm does not.", Strong("Plan"), subjectOf(p.Subject))
	default:
		verdict = Say("%s to %s.", Strong("No changes"), subjectOf(p.Subject))
	}
	if blocking := len(slices.DeleteFunc(slices.Clone(p.Findings), func(f check.Finding) bool { return !f.Blocking })); blocking > 0 {
		verdict = Say("%s %s", Strong("Blocked by "+Count(blocking, "finding")+"."), verdict)
	}
	switch drift := p.Drift(); {
	case !p.LiveChecked:
		return Say("%s The live realm was not checked.", verdict)
	case plan.Incomplete(p.NotCompared):
		return Say("%s %s", verdict, Strong("Part of the live realm could not be read."))
	case len(drift.Changes) > 0:
		return Say("%s Live differs from git: %s.", verdict, statusCounts(drift))
	}
	return Say("%s Live matches git.", verdict)
}

// actionCounts counts objects: "1 to add, 2 to change".
func actionCounts(changes []plan.Change) string {
	counts := map[diff.Action]int{}
	for _, group := range byObject(changes) {
		counts[group[0].Action]++
	}
	var parts []string
	for i, action := range []diff.Action{diff.Create, diff.Update, diff.Delete} {
		if verb := []string{"add", "change", "remove"}[i]; counts[action] > 0 && len(parts) == 0 {
			parts = append(parts, Count(counts[action], "object")+" to "+verb)
		} else if counts[action] > 0 {
			parts = append(parts, Say("%s to %s", counts[action], verb).String())
		}
	}
	return strings.Join(parts, ", ")
}

func planSummary(p *plan.Plan) Document {
	var secrets, ownership List
	for _, secret := range p.NewSecrets {
		line := Line{Code(secret.Variable)}
		if secret.ClientID != "" {
			line = Say("%s, for %s", line, Code(secret.ClientID))
		}
		secrets = append(secrets, Item{Mark: Plus, Line: line})
	}
	for _, ref := range p.Removed {
		if ref.Kind == realm.KindClient {
			ownership = append(ownership, Item{Mark: Bang, Line: Say("%s the client %s: nothing declares it any more. To retire an agent that may return, give it %s.",
				Strong("Removes"), Code(ref.Name), Code("enabled: false"))})
		}
	}
	for _, ref := range p.Adopted {
		ownership = append(ownership, Item{Mark: Tilde, Line: Say("Adopts %s: from now on the declarations decide all of it.", Code(ref.String()))})
	}
	if len(p.Kept) > 0 && p.FileChanges {
		ownership = append(ownership, Item{Line: Say("Keeps %s, though no longer declared: a scope that something names stays, and so does every role.", refsOf(p.Kept))})
	}
	return slices.Concat(Document{notes(p.Notes)}, section("New secrets", secrets), section("Ownership", shortened(ownership)),
		Access(*p.Access), ToolShifts(p.Tools, p.Access.Names))
}

func refsOf(refs []realm.Ref) Line {
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = ref.String()
	}
	return codeList(names, "and")
}

func liveSection(p *plan.Plan) Document {
	if !p.LiveChecked {
		return nil
	}
	drift := p.Drift()
	return slices.Concat(Document{Heading("The live realm"), driftVerdict(drift)}, accessOf(drift), Findings(drift.Findings),
		liveDifferences(drift), section("Not compared", gapList(drift.NotCompared)))
}

func planClosing(p *plan.Plan) Document {
	var steps List
	if p.NeedsApply {
		steps = append(steps, Item{Line: Say("Run %s, on this branch or after the merge.", Code("realmsync apply"))})
	}
	return slices.Concat(deliveryOf(p.Delivery), section("Left to do", append(steps, stepsAfterApply(p)...)))
}

func stepsAfterApply(p *plan.Plan) List {
	var steps List
	if len(p.NewSecrets) > 0 {
		variables := make([]string, len(p.NewSecrets))
		for i, secret := range p.NewSecrets {
			variables[i] = secret.Variable
		}
		steps = append(steps, secretStep(variables))
	}
	return append(steps, AccessSteps(*p.Access)...)
}

func secretStep(variables []string) Item {
	return Item{Line: Say("Provide %s before the file is delivered: an unset variable becomes a guessable secret.", codeList(variables, "and"))}
}
