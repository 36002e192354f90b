package plan

import (
	"iter"
	"slices"

	"realmsync/pkg/diff"
	"realmsync/pkg/git"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

// HistoryLimit is the number of commits that can be pending.
const HistoryLimit = 50

// Revision is a commit that touched the realm file, with the file before and after it.
type Revision struct {
	Commit        git.Commit
	Before, After *realmfile.File
}

// MarkPending tells which differences a recent commit made. It walks back through the revisions, newest first,
// to the first with a change that the live realm shows: that one was delivered, and all before it. A difference
// is pending if a later commit made it, and the live realm is there as the delivered file had it.
func (l *Live) MarkPending(history iter.Seq[Revision]) {
	type undelivered struct {
		commit  git.Commit
		changes diff.Places
	}
	var recent []undelivered
	file, state, differences := l.File, l.Git, diff.PlacesOf(l.Report.Differences())
	visit := func(next *realmfile.File) (*normal.Realm, diff.Places) {
		if next == file {
			return state, differences
		}
		normalised := l.Baseline.File(next.Realm, l.Vars)
		return normalised, diff.PlacesOf(diff.Compare(normalised, l.Realm, l.Ignore).Changes)
	}
	for revision := range history {
		state, differences = visit(revision.After)
		file = revision.After
		earlier, earlierDifferences := visit(revision.Before)
		changes := diff.Compare(earlier, state, nil).Changes
		if slices.ContainsFunc(changes, func(c diff.Change) bool { return earlierDifferences.Cover(c) && !differences.Cover(c) }) {
			break
		}
		recent = append(recent, undelivered{revision.Commit, diff.PlacesOf(changes)})
		file, state, differences = revision.Before, earlier, earlierDifferences
	}
	for i, change := range l.Report.Changes {
		if at := slices.IndexFunc(recent, func(u undelivered) bool { return u.changes.Cover(change.Change) }); at >= 0 && !differences.Cover(change.Change) {
			l.Report.Changes[i].Status, l.Report.Changes[i].Commit = diff.Pending, &recent[at].commit
		}
	}
}
