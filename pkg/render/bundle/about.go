package bundle

import (
	"fmt"
	"slices"

	"realmsync/pkg/audit"
)

// fact is a line with a label. The page and the workbook's first sheet show the same ones.
type fact struct{ Label, Text string }

func title(m audit.Manifest) string {
	return fmt.Sprintf("Access review of %s: %s state%s", m.Realm, m.State, choose(m.Complete, "", " (INCOMPLETE)"))
}

func sourceFacts(r *audit.Review) []fact {
	m := r.Manifest
	facts := []fact{
		{"Realm", m.Realm},
		{"Environment", m.Environment},
		{"Describes", choose(m.State == audit.LiveState, "The running server, at the time below.",
			"The intended state: what the realm file would give. No server was read, so production may differ.")},
		{"Time", moment(m.Time)},
		{"Server", m.Server},
		{"Read as", m.Account},
		{"Keycloak version", m.Keycloak},
		{"Realm file", m.File},
	}
	for _, commit := range m.Commits {
		facts = append(facts, fact{"Commit of the " + commit.Of, commit.Hash + choose(commit.Edited, ", with edits that are not committed", "")})
	}
	if r.Period != nil {
		facts = append(facts, fact{"Changes since", moment(r.Period.From) + " (" + r.Period.Since + ")"})
	}
	facts = append(facts, fact{"Written by", "realmsync " + m.Tool})
	for _, note := range m.Notes {
		facts = append(facts, fact{"Note", note})
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Text == "" })
}

func limitFacts(m audit.Manifest) []fact {
	facts := []fact{
		{"No verdict", "This is evidence for a review. It does not say that the realm complies with any standard, or that any access is appropriate."},
		{"Gateways decide the rest", "It shows which tokens Keycloak would issue. What a token then allows, and what one agent passes on to another, is decided by the gateways and the systems themselves."},
		{"Limits are not enforced", "An agent's limits, such as calls for each run, are statements by its owner. Keycloak does not enforce them."},
		{"Master realm admins are out of sight", "Administrators of the master realm, and anyone who controls the server or its database, can change this realm. They are not listed."},
		{"Access, not use", "It shows what can be reached, not what was used. Whoever knows a client's secret can act as that client."},
	}
	if m.State == audit.IntendedState {
		return append(facts, fact{"Only people in the file", "Role holders are the users that the realm file names. Other users exist on the server alone."})
	}
	return append(facts, fact{"Outside directories", "People of an LDAP directory or an identity provider are listed as far as Keycloak lists them. Roles that are given at sign-in show only after it."})
}

func termFacts() []fact {
	return []fact{
		{"Client", "A program that is registered with Keycloak. It is managed (generated from a declaration), hand-written (in the realm file or the console) or built-in."},
		{"Agent", "A client that passes work to other clients or receives work from them, or that was declared as one. The chat or portal in front counts too."},
		{"Resource, scope", "A system that holds data, and one permission on it. (audience) stands for a token that is addressed to the system. Keycloak does not tie scopes to audiences, so each is listed by itself."},
		{"Direct", "The client itself can get a token for the resource."},
		{"Indirect", "The client cannot get that token, but can call an agent that can, in one step or more. One shortest way is shown."},
		{"A2A edge", "Agent to agent: the callee may exchange the caller's token for one of its own."},
		{"Acts for", "A user: on behalf of a person who signed in. Itself: with its own service account, and nobody behind it."},
		{"Role gate", "Keycloak grants the scope only if the person or service account holds the role. Without a gate, every user can delegate it."},
		{"Declared", "The declarations in git ask for this access; for indirect access, for every step of the way shown."},
		{"Drift, pending, extra", "The server differs from the file; a recent commit has not reached the server; an object exists on the server alone."},
	}
}

func countText(c audit.Count) string {
	switch {
	case c.Server == nil:
		return "no count to check against"
	case c.Disagrees():
		return fmt.Sprintf("the server counts %s: DISAGREES", number(*c.Server))
	case *c.Server < c.Read:
		return fmt.Sprintf("the server counts only %s, so none is missing", number(*c.Server))
	}
	return fmt.Sprintf("the server counts %s: agrees", number(*c.Server))
}

func aboutTable(r *audit.Review) table {
	facts := slices.Concat([]fact{{"Title", title(r.Manifest)}}, sourceFacts(r))
	for _, answer := range answers(r) {
		facts = append(facts, fact{answer.Question, answer.Text})
	}
	for _, c := range r.Manifest.Counts {
		facts = append(facts, fact{"Count of " + c.Kind, number(c.Read) + " read; " + countText(c)})
	}
	if p := r.Period; p != nil {
		facts = append(facts, fact{"Console changes", p.Coverage})
		for _, note := range p.Notes {
			facts = append(facts, fact{"Access changes", note})
		}
	}
	facts = slices.Concat(facts, limitFacts(r.Manifest), termFacts())
	return newTable("", "About", facts, []string{"Item", "Statement"}, func(f fact) []string { return []string{f.Label, f.Text} }).forReference()
}
