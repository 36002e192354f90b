package audit

import (
	"cmp"
	"fmt"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/git"
	"realmsync/pkg/realm"
)

// History collects the access changes of a period: commit by commit, and then those that no commit explains.
// The zero value is ready for use.
type History struct {
	changes []keyedChange
	// last has, for each key and direction, the position of its latest change, counted from 1.
	last map[changeKey]int
}

type changeKey struct {
	what   string
	gained bool
}

type keyedChange struct {
	AccessChange
	what string // the same for a gain and its loss
}

// Commit adds what one commit changed. Commits come oldest first.
func (h *History) Commit(commit git.Commit, before, after *access.Model) {
	if h.last == nil {
		h.last = map[changeKey]int{}
	}
	for _, c := range changesBetween(before, after) {
		c.Commit, c.Author, c.Date, c.Subject = git.Short(commit.Hash), commit.Author, commit.Date, commit.Subject
		h.changes = append(h.changes, c)
		h.last[changeKey{c.what, c.Gained}] = len(h.changes)
	}
}

// Ends are the realms that the commits are set against. Each pair may be nil.
type Ends struct {
	Start, Now     *access.Model // the two ends of the period
	Head, Reviewed *access.Model // the last commit, and the realm under review with the same people
}

// Changes returns the rows of the period.
func (h *History) Changes(ends Ends) []AccessChange {
	undone := map[changeKey]bool{}
	for _, c := range changesBetween(ends.Head, ends.Reviewed) {
		undone[changeKey{c.what, !c.Gained}] = true
	}
	var rows []AccessChange
	for i, c := range h.changes {
		c.Undone = undone[changeKey{c.what, c.Gained}] || h.last[changeKey{c.what, !c.Gained}] > i+1
		rows = append(rows, c.AccessChange)
	}
	for _, c := range changesBetween(ends.Start, ends.Now) {
		if h.last[changeKey{c.what, c.Gained}] <= h.last[changeKey{c.what, !c.Gained}] {
			rows = append(rows, c.AccessChange)
		}
	}
	return rows
}

func changesBetween(before, after *access.Model) []keyedChange {
	if before == nil || after == nil {
		return nil
	}
	d := access.Compare(before, after)
	changes := append(shiftChanges(d.Gains, true), shiftChanges(d.Losses, false)...)
	for _, n := range d.Notices {
		if gained := n.Code == access.ScopeOpened; gained || n.Code == access.ScopeGated {
			changes = append(changes, change(gained, "everyone without "+strings.Join(n.Items, " or "), n.Object.Name, "the scope's role gate changed"))
			changes[len(changes)-1].what = "gate\x00" + n.Object.Name
		}
	}
	return changes
}

func change(gained bool, principal, what, detail string) keyedChange {
	return keyedChange{AccessChange{Gained: gained, Principal: principal, Access: what, Detail: detail}, principal + "\x00" + what + "\x00" + detail}
}

func shiftChanges(shift access.Shift, gained bool) []keyedChange {
	var changes []keyedChange
	for _, g := range shift.Direct {
		if g.User {
			changes = append(changes, change(gained, g.Client, g.String(), "direct, for a user"))
		}
		if g.Itself {
			changes = append(changes, change(gained, g.Client, g.String(), "direct, for itself"))
		}
	}
	for _, calls := range shift.Calls {
		for _, callee := range calls.Callees {
			changes = append(changes, change(gained, calls.Client, "calls to "+callee, "A2A edge"))
		}
	}
	for _, s := range shift.Indirect {
		var clients []string
		for _, route := range s.Routes {
			clients = append(clients, route.Client)
		}
		c := change(gained, strings.Join(clients, ", "), s.String(), "indirect")
		if more := s.Count - len(clients); more > 0 {
			c.Principal += fmt.Sprintf(" and %d more", more)
		}
		c.what, c.Indirect = "indirect\x00"+c.Access, true
		changes = append(changes, c)
	}
	for _, s := range shift.People {
		for _, scope := range s.Scopes {
			if scope != offlineScope {
				changes = append(changes, change(gained, holderName(s.Holder), scope, "may delegate it"))
			}
		}
		for _, role := range s.AdminRoles {
			changes = append(changes, change(gained, holderName(s.Holder), role, "admin role"))
		}
	}
	return changes
}

func holderName(ref realm.Ref) string {
	if ref.Kind == realm.KindRealm {
		return "each new user"
	}
	return cmp.Or(map[string]string{realm.KindUser: "user ", realm.KindGroup: "group "}[ref.Kind], "holders of ") + ref.Name
}
