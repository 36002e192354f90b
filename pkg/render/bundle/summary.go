package bundle

import (
	"fmt"
	"strconv"
	"strings"

	"realmsync/pkg/audit"
	"realmsync/pkg/render"
)

// answer is one of an auditor's questions, with the short reply and the section that has the long one.
type answer struct {
	Question, Section, Text string
	Attention               bool
}

func answers(r *audit.Review) []answer {
	return []answer{reachAnswer(r), peopleAnswer(r), ownerAnswer(r), findingAnswer(r), changeAnswer(r), driftAnswer(r), completeAnswer(r.Manifest)}
}

// number groups digits in threes.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func count(n int, noun string) string {
	return number(n) + strings.TrimPrefix(render.Count(n, noun), strconv.Itoa(n))
}

func countIf[T any](items []T, matches func(T) bool) int {
	n := 0
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}

func reachAnswer(r *audit.Review) answer {
	direct := countIf(r.Grants, audit.Grant.Direct)
	text := fmt.Sprintf("%s on %s: %s direct, and %s through other agents.",
		count(len(r.Grants), "grant"), count(len(r.Resources), "resource"), number(direct), number(len(r.Grants)-direct))
	undeclared := countIf(r.Grants[:direct], func(g audit.Grant) bool { return g.Declared == audit.NotDeclared })
	if undeclared > 0 {
		text += " No declaration asks for " + number(undeclared) + " of the direct ones."
	}
	return answer{"What can reach each system?", "resources", text, undeclared > 0}
}

func peopleAnswer(r *audit.Review) answer {
	admins, gated := map[string]bool{}, map[string]bool{}
	for _, h := range r.Holders {
		if h.Admin {
			admins[h.User] = true
		} else {
			gated[h.User] = true
		}
	}
	return answer{"Who holds the roles that matter?", "people", fmt.Sprintf("%s with a role that unlocks a scope, and %s with an admin role, viewers included.",
		count(len(gated), "account"), number(len(admins))), false}
}

func ownerAnswer(r *audit.Review) answer {
	own := countIf(r.Clients, func(c audit.Client) bool { return c.Origin != audit.BuiltIn })
	unowned := countIf(r.Clients, func(c audit.Client) bool { return c.Origin != audit.BuiltIn && c.Owner == "" })
	return answer{"Who owns it?", "clients", fmt.Sprintf("An owner is on record for %s of the %s that Keycloak did not build in.",
		number(own-unowned), count(own, "client")), unowned > 0}
}

func findingAnswer(r *audit.Review) answer {
	open := countIf(r.Findings, func(f audit.Finding) bool { return !f.Excepted })
	errors := countIf(r.Findings, func(f audit.Finding) bool { return !f.Excepted && f.Severity == "error" })
	expired := countIf(r.Exceptions, func(e audit.Exception) bool { return e.Expired })
	text := choose(open == 0, "No open finding.", count(open, "open finding")+", with "+count(errors, "error")+" among them.")
	if len(r.Exceptions) > 0 {
		text += fmt.Sprintf(" %s in force, and %s expired.", count(len(r.Exceptions)-expired, "exception"), number(expired))
	}
	return answer{"What did the checks find?", "findings", text, errors+expired > 0}
}

func changeAnswer(r *audit.Review) answer {
	a := answer{Question: "What changed?", Section: "changes", Text: "Not looked into: no period was asked for."}
	if p := r.Period; p != nil {
		gained := countIf(p.Access, func(c audit.AccessChange) bool { return c.Gained })
		outside := countIf(p.Access, func(c audit.AccessChange) bool { return c.Commit == "" })
		a.Text = fmt.Sprintf("Since %s, access was gained %s and lost %s; %s of these changes came with no commit.",
			p.From.UTC().Format("2006-01-02"), count(gained, "time"), count(len(p.Access)-gained, "time"), number(outside))
		if r.Manifest.State == audit.LiveState {
			a.Text += " " + count(len(p.Console), "console event") + " on record."
		}
		a.Attention = outside > 0
	}
	return a
}

func driftAnswer(r *audit.Review) answer {
	a := answer{Question: "Does production match git?", Section: "drift", Attention: true}
	switch {
	case r.Manifest.State == audit.IntendedState:
		a.Text = "Unknown: no server was read."
	case !r.Manifest.Compared():
		a.Text = "Unknown: no realm file was given to compare with."
	case len(r.Drift) > 0:
		a.Text = "No: " + count(len(r.Drift), "difference") + "."
	case !r.Manifest.Complete:
		a.Text = "Unknown: the part that could be read shows no difference."
	default:
		a.Text, a.Attention = "Yes, in all that can be compared.", false
	}
	return a
}

func completeAnswer(m audit.Manifest) answer {
	a := answer{Question: "Is this complete?", Section: "completeness", Attention: !m.Complete}
	switch {
	case !m.Complete:
		a.Text = "NO. Part of the realm could not be read, so any list here may lack entries."
	case m.State == audit.IntendedState:
		a.Text = "The whole file was read. It says nothing of users or changes that exist on the server alone."
	default:
		checked := countIf(m.Counts, func(c audit.Count) bool { return c.Server != nil })
		a.Text = "Yes: all that the server shows to a read-only account was read, and " + count(checked, "count") + " checked against its own."
	}
	return a
}
