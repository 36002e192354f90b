package render

import (
	"slices"
	"strings"

	"realmsync/pkg/diff"
	"realmsync/pkg/plan"
)

// Drift shows how the live realm differs from git.
func Drift(r *plan.Report) Document {
	return slices.Concat(Document{driftVerdict(r), notes(r.Notes)}, accessOf(r), Findings(r.Findings), liveDifferences(r), secretChecks(r.Secrets), uncompared(r))
}

// DriftComment is Drift for a pull request or a job's summary.
func DriftComment(r *plan.Report) Comment {
	return Comment{
		Verdict: driftVerdict(r), Summary: slices.Concat(Document{notes(r.Notes)}, accessOf(r)), Findings: Findings(r.Findings),
		Closing: slices.Concat(liveDifferences(r), secretChecks(r.Secrets)), Folds: []Fold{{"Not compared", uncompared(r)}},
	}
}

// Diff shows how one realm differs from another.
func Diff(r *plan.Report, first, second string) Document {
	verdict := Say("%s from %s to %s.", Strong(Count(len(r.Changes), "difference")), Code(first), Code(second))
	if plan.Incomplete(r.NotCompared) {
		verdict = Say("%s %s", Strong("Incomplete: part of a realm could not be read."), verdict)
	}
	return slices.Concat(Document{verdict, notes(r.Notes)}, accessOf(r), section("Differences", changeList(r.Changes, forFiles)), uncompared(r))
}

// Check lists every finding.
func Check(r *plan.Report) Document {
	if plan.Incomplete(r.NotCompared) {
		return slices.Concat(Document{Say("%s: part of %s could not be read.", Strong("Not checked"), subjectOf(r.Subject))}, uncompared(r))
	}
	return slices.Concat(Document{Say("Checked %s.", subjectOf(r.Subject)), notes(r.Notes)}, AllFindings(r.Findings), uncompared(r))
}

func subjectOf(s plan.Subject) Line {
	if s.Environment != "" {
		return Say("%s (%s)", Code(s.Realm), Code(s.Environment))
	}
	return Line{Code(s.Realm)}
}

func driftVerdict(r *plan.Report) Line {
	switch {
	case plan.Incomplete(r.NotCompared):
		return Say("%s: part of %s could not be read. In the rest: %s.", Strong("Incomplete"), subjectOf(r.Subject), statusCounts(r))
	case len(r.Changes) == 0:
		return Say("%s: the live realm %s matches %s.", Strong("No drift"), subjectOf(r.Subject), Code(r.File))
	}
	return Say("The live realm %s differs from %s: %s.", subjectOf(r.Subject), Code(r.File), Strong(statusCounts(r)))
}

// statusCounts gives "2 drift, 1 pending".
func statusCounts(r *plan.Report) string {
	var parts []string
	for _, status := range []diff.Status{diff.Drift, diff.Extra, diff.Pending} {
		if n := len(r.With(status)); n > 0 {
			parts = append(parts, Say("%s %s", n, string(status)).String())
		}
	}
	if len(parts) == 0 {
		return "0 differences"
	}
	return strings.Join(parts, ", ")
}

func notes(texts []string) List {
	var list List
	for _, text := range texts {
		list = append(list, Item{Mark: Bang, Line: Say("%s", text)})
	}
	return list
}

func accessOf(r *plan.Report) Document {
	if r.Access == nil {
		return nil
	}
	document := Access(*r.Access)
	if r.LiveChecked && r.File != "" && len(document) > 0 && len(r.With(diff.Changed)) == 0 {
		document[0] = Heading("Access, going from git to the live realm")
	}
	return document
}

func liveDifferences(r *plan.Report) Document {
	document := slices.Concat(
		section("Drift: changed outside git", changeList(r.With(diff.Drift), forLive)),
		section("Extra: live, and not in git", changeList(r.With(diff.Extra), forLive)),
	)
	if len(document) > 0 && r.ActorsUnknown != "" {
		document = append(document, Say("Who made these changes is unknown: %s.", r.ActorsUnknown))
	} else if slices.ContainsFunc(r.With(diff.Drift, diff.Extra), func(c plan.Change) bool { return c.Event == nil }) && !plan.Incomplete(r.NotCompared) {
		document = append(document, Say("Where no one is named, no admin event tells: it has expired, or the change did not come through the admin API."))
	}
	return append(document, section("Pending: committed, and not yet delivered", changeList(r.With(diff.Pending), forLive))...)
}

var secretWords = map[plan.SecretResult]string{
	plan.SecretMatches: "matches", plan.SecretDiffers: "differs from", plan.SecretNoKey: "is not compared: the given file lacks",
	plan.SecretEncrypted: "is not compared: the given file has no readable value for", plan.SecretHidden: "is masked by the server, and not compared with",
}

func secretChecks(checks []plan.SecretCheck) Document {
	var list List
	for _, c := range checks {
		against := Line{Code(c.Variable)}
		if c.Variable == "" {
			against = Say("the realm file")
		}
		item := Item{Line: Say("the secret of %s %s %s", Code(c.Client), secretWords[c.Result], against)}
		if c.Result != plan.SecretMatches {
			item.Mark = Bang
		}
		list = append(list, item)
	}
	return section("Secrets", list)
}

// uncompared closes a report with what it cannot speak of, and the version that it was judged by.
func uncompared(r *plan.Report) Document {
	return append(section("Not compared", gapList(r.NotCompared)), judgedBy(r.Keycloak))
}

func judgedBy(k plan.Keycloak) Line {
	return Line{{"Judged by the defaults of Keycloak " + k.Version + " (" + k.From + ").", Faint}}
}
