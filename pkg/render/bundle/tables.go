package bundle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"realmsync/pkg/audit"
	"realmsync/pkg/realm"
)

// tablesOf returns the tables that a review has. One that was not looked into, such as drift without a server,
// is left out, because an empty table would say that there is nothing.
func tablesOf(r *audit.Review) []table {
	tables := []table{clientTable(r), grantTable(r), edgeTable(r), roleTable(r), holderTable(r), findingTable(r), exceptionTable(r)}
	if r.Manifest.Compared() {
		tables = append(tables, driftTable(r))
	}
	if r.Period != nil {
		tables = append(tables, accessChangeTable(r.Period))
		if r.Manifest.State == audit.LiveState {
			tables = append(tables, consoleChangeTable(r.Period))
		}
	}
	return append(tables, gapTable(r.Manifest))
}

const frameworkColumn, limitsColumn = "Framework", "Limits (not enforced)"

func clientTable(r *audit.Review) table {
	return newTable("clients", "Clients", r.Clients,
		[]string{"Client", "Origin", "Owner", "Enabled", "Type", "Gets tokens by", "Own roles", "Secret shared with", frameworkColumn, limitsColumn, "Description"},
		func(c audit.Client) []string {
			return []string{c.ID, string(c.Origin), c.Owner, yesNo(c.Enabled), c.Type, commas(c.Flows), commas(c.Roles), commas(c.SharedWith), c.Framework, c.Limits, c.Description}
		})
}

func grantTable(r *audit.Review) table {
	return newTable("grants", "Grants", r.Grants,
		[]string{"Principal", "Owner", "Resource", "Scope", "Access", "Through", "Acts for", "Role gate", "Declared"},
		func(g audit.Grant) []string {
			return []string{g.Principal, g.Owner, g.Resource, cmp.Or(g.Scope, "(audience)"),
				choose(g.Direct(), "direct", "indirect"),
				steps(g.Through), choose(g.For.User, choose(g.For.Itself, "a user, or itself", "a user"), "itself"), anyOf(g.Gate), string(g.Declared)}
		})
}

func edgeTable(r *audit.Review) table {
	owners := make(map[string]string, len(r.Clients))
	for _, c := range r.Clients {
		owners[c.ID] = c.Owner
	}
	return newTable("a2a-edges", "A2A edges", r.Edges,
		[]string{"Caller", "Caller's owner", "Callee", "Callee's owner", "Declared"},
		func(e audit.Edge) []string {
			return []string{e.Caller, owners[e.Caller], e.Callee, owners[e.Callee], string(e.Declared)}
		})
}

func purpose(role audit.Role) string {
	var parts []string
	if role.Admin {
		parts = append(parts, "administers the realm")
	}
	if len(role.Gates) > 0 {
		parts = append(parts, "unlocks "+commas(role.Gates))
	}
	return strings.Join(parts, "; ")
}

func roleKind(admin bool) string { return choose(admin, "admin", "gating") }

func roleTable(r *audit.Review) table {
	return newTable("roles", "Roles", r.Roles,
		[]string{"Role", "Kind", "Purpose", "Given to each new user", "Holders"},
		func(role audit.Role) []string {
			return []string{role.Name, roleKind(role.Admin), purpose(role), yesNo(role.Default), strconv.Itoa(role.Holders)}
		})
}

func holderTable(r *audit.Review) table {
	return newTable("role-holders", "Role holders", r.Holders,
		[]string{"User", "Account", "Enabled", "Role", "Kind", "Held through"},
		func(h audit.Holder) []string {
			return []string{h.User, choose(h.Client == "", "person", "service account"), yesNo(!h.Disabled), h.Role, roleKind(h.Admin), strings.Join(h.Ways, "; ")}
		})
}

func findingTable(r *audit.Review) table {
	return newTable("findings", "Findings", r.Findings,
		[]string{"Severity", "Code", "Object", "Finding", "Remedy", "Excepted"},
		func(f audit.Finding) []string {
			return []string{f.Severity, f.Code, f.Object, f.Message, f.Fix, yesNo(f.Excepted)}
		})
}

func exceptionTable(r *audit.Review) table {
	return newTable("exceptions", "Exceptions", r.Exceptions,
		[]string{"Code", "Object", "Owner", "Reason", "Expires", "Status"},
		func(e audit.Exception) []string {
			return []string{e.Rule, e.Object, e.Owner, e.Reason, e.Expires.Format(time.DateOnly), choose(e.Expired, "expired", "in force")}
		})
}

func driftTable(r *audit.Review) table {
	return newTable("drift", "Drift", r.Drift,
		[]string{"Status", "Kind", "Name", "Setting", "In the file", "On the server", "Cause"},
		func(d audit.Difference) []string {
			return []string{d.Status, d.Object.Kind, d.Object.Name, settingName(d.Path), d.File, d.Live, d.Cause}
		})
}

func settingName(path []string) string { return cmp.Or(strings.Join(path, " › "), "(all of it)") }

func accessChangeTable(p *audit.Period) table {
	return newTable("access-changes", "Access changes", p.Access,
		[]string{"Change", "Principal", "Access", "How", "In effect now", "Commit", "Author", "Commit date", "Commit subject"},
		func(c audit.AccessChange) []string {
			return []string{choose(c.Gained, "gained", "lost"), c.Principal, c.Access, c.Detail, choose(c.Indirect, "", yesNo(!c.Undone)),
				cmp.Or(c.Commit, "(none)"), c.Author, moment(c.Date), c.Subject}
		})
}

func consoleChangeTable(p *audit.Period) table {
	return newTable("console-changes", "Console changes", p.Console,
		[]string{"Time", "By", "Operation", "Object", "Part"},
		func(c audit.ConsoleChange) []string {
			return []string{moment(c.Time), c.Actor, c.Operation, c.Object, c.Part}
		})
}

func gapTable(m audit.Manifest) table {
	meanings := map[realm.Reason]string{
		realm.Masked:      "Secret or personal, so it is hidden.",
		realm.Unresolved:  "The file holds a placeholder whose value was not given.",
		realm.Ignored:     "The configuration leaves it out of the comparison.",
		realm.Unavailable: "The server shows it to no read-only account.",
		realm.Forbidden:   "The reading account may not see it.",
		realm.Failed:      "The server did not answer.",
	}
	return newTable("not-covered", "Not covered", slices.Concat(m.NotRead, m.NotCompared),
		[]string{"Reason", "Kind", "Name", "Setting", "Meaning"},
		func(g realm.Gap) []string {
			return []string{string(g.Reason), g.Kind, cmp.Or(g.Name, "(all)"), settingName(g.Path), strings.TrimSpace(meanings[g.Reason] + " " + g.Detail)}
		}).forReference()
}
