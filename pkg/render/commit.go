package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"realmsync/pkg/diff"
	"realmsync/pkg/git"
	"realmsync/pkg/plan"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

const subjectLength = 72

// Message is a commit's message. Each line of its body is an item, so that no name can pass for a trailer.
type Message struct {
	Subject string
	Items   []string
}

// String spells out what a forge would act on: a mention, a reference that closes an issue, or [skip ci].
func (m Message) String() string {
	text := m.Subject + "\n\n"
	for _, item := range m.Items {
		text += "- " + Visible(item) + "\n"
	}
	active := regexp.MustCompile(`(?i)\B@\w|[#!]\d|\[[^\]\n]*(?:skip|no[ -]ci)[^\]\n]*\]|://\S*/(?:issues|pull|pulls|merge_requests)/`)
	return active.ReplaceAllStringFunc(strings.TrimSpace(text)+"\n", func(match string) string {
		return fmt.Sprintf(`\x%x%s`, match[0], match[1:])
	})
}

// ApplyMessage says who gains and who loses what.
func ApplyMessage(p *plan.Plan) Message {
	changes := p.With(diff.Changed)
	m := Message{Subject: subjectLine(changes, p.Access.Names.Of, "Update the generated files"), Items: AccessLines(*p.Access)}
	if len(m.Items) == 0 && len(changes) > 0 {
		m.Items = changeLines(changes)
	}
	for _, ref := range p.Removed {
		if ref.Kind == realm.KindClient {
			m.Items = append(m.Items, "the client "+ref.Name+" is removed")
		}
	}
	for _, secret := range p.NewSecrets {
		m.Items = append(m.Items, "new secret to provide: "+secret.Variable)
	}
	return m
}

// PullMessage lists what is accepted, and who made it.
func PullMessage(p *plan.Pulled) Message {
	subject := "Accept " + Count(len(p.Changes), "live change")
	if objects := byObject(p.Changes); len(objects) == 1 && isPlain(objects[0][0].Ref.String()) {
		subject += " to " + objects[0][0].Ref.String()
	}
	return Message{Subject: subject, Items: changeLines(p.Changes)}
}

// changeLines names what changes, without values: a message is copied to more places than the file.
func changeLines(changes []plan.Change) []string {
	var lines []string
	for _, change := range changes[:min(len(changes), accessItemsShown)] {
		verb := "changed"
		if change.Before == nil {
			verb = "added"
		} else if change.After == nil {
			verb = "removed"
		}
		line := Say("%s %s", strings.TrimSpace(change.Ref.String()+" "+pathOf(change.Path).Text), verb)
		if origin := Origin(change); origin != nil {
			line = Say("%s, %s", line, origin)
		}
		lines = append(lines, line.String())
	}
	if rest := len(changes) - len(lines); rest > 0 {
		lines = append(lines, "and "+Count(rest, "more change"))
	}
	return lines
}

func isPlain(name string) bool {
	return len(name) < subjectLength/2 && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.:/") == ""
}

// subjectLine names the clients that change, as in "Add support; update ventes", or else counts the objects.
func subjectLine(changes []plan.Change, nameOf func(string) string, fallback string) string {
	var parts []string
	plain := true
	for i, action := range []diff.Action{diff.Create, diff.Update, diff.Delete} {
		var names []string
		for _, change := range changes {
			if change.Kind == realm.KindClient && change.Action == action {
				names, plain = append(names, nameOf(change.Name)), plain && isPlain(nameOf(change.Name))
			}
		}
		if len(names) > 0 {
			parts = append(parts, []string{"add ", "update ", "remove "}[i]+strings.Join(slices.Compact(names), ", "))
		}
	}
	switch subject := strings.Join(parts, "; "); {
	case subject != "" && plain && len(subject) <= subjectLength:
		return strings.ToUpper(subject[:1]) + subject[1:]
	case len(changes) > 0:
		return "Update " + Count(len(byObject(changes)), "object") + " of the realm"
	}
	return fallback
}

// Applied says what apply committed, or why it did not.
func Applied(a *plan.Applied) Document {
	if a.Blocked {
		return slices.Concat(Findings(a.Findings), Document{Say("%s Nothing was written.", Strong("Blocked."))})
	}
	if a.Commit == "" {
		return Document{notes(a.Notes), committed(a.Committed, Say("%s matches its declarations", Code(a.File)))}
	}
	return slices.Concat(planSummary(a.Plan), Findings(a.Findings), deliveryOf(a.Delivery), section("Left to do", stepsAfterApply(a.Plan)), Document{committed(a.Committed, nil)})
}

// Pulled says what pull accepted, and what it left.
func Pulled(p *plan.Pulled) Document {
	why := Say("no difference is left that pull can write")
	if len(p.Left)+len(p.Pending) == 0 {
		why = Say("there is no drift to accept")
	}
	return slices.Concat(pulledChanges(p), section("Not compared", gapList(p.NotCompared)), Document{judgedBy(p.Keycloak), committed(p.Committed, why)})
}

// PullComment describes the pull request that pull opens.
func PullComment(p *plan.Pulled) Comment {
	return Comment{
		Verdict: Say("%s from %s into git.", Strong("Accepts "+Count(len(p.Changes), "change")), subjectOf(p.Subject)), Summary: pulledChanges(p),
		Folds: []Fold{{"The file's diff", Document{Listing{Language: "diff", Text: p.Diff}}}},
	}
}

func pulledChanges(p *plan.Pulled) Document {
	var left, steps List
	for _, l := range p.Left {
		item := Item{Mark: Bang, Line: Line{Code(l.Ref.String())}, Below: List{{Line: at(Say("%s", l.Reason), l.Declaration)}}}
		if l.Action == diff.Update {
			l.Position = problem.Position{}
			item.Line = Say("%s %s", item.Line, updateItem(l.Change, forLive).Line)
		}
		left = append(left, item)
	}
	if len(p.Variables) > 0 {
		steps = append(steps, secretStep(p.Variables))
	}
	if len(p.NoSecret) > 0 {
		steps = append(steps, noSecretStep(p.NoSecret))
	}
	return slices.Concat(Document{notes(p.Notes)}, section("Accepted", changeList(p.Changes, forFiles)), section("Not accepted", shortened(left)),
		section("Skipped: committed, and not yet delivered", changeList(p.Pending, forLive)), section("Left to do", steps))
}

func noSecretStep(clients []string) Item {
	return Item{Line: Say("The file gives no secret to %s, so an import makes one up. To keep the present one, add a placeholder for it.", codeList(clients, "and"))}
}

func committed(c plan.Committed, whyNot Line) Line {
	switch {
	case c.Closed != "":
		return Say("%s: %s. Closed %s", Strong("Nothing to commit"), whyNot, c.Closed)
	case c.Commit == "":
		return Say("%s: %s.", Strong("Nothing to commit"), whyNot)
	}
	line := Say("%s %s", Strong("Committed"), Code(git.Short(c.Commit)))
	if c.Branch != "" {
		line = Say("%s on %s", line, Code(c.Branch))
	}
	line = Say("%s: %s (%s).", line, c.Subject, Codes(c.Files))
	if c.Opened {
		return Say("%s Opened %s", line, c.PullRequest)
	} else if c.PullRequest != "" {
		return Say("%s It is in %s", line, c.PullRequest)
	}
	return line
}
