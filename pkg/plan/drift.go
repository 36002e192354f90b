package plan

import (
	"slices"
	"time"

	"realmsync/pkg/access"
	"realmsync/pkg/check"
	"realmsync/pkg/declare"
	"realmsync/pkg/diff"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

// Live is a realm file set against a reading of the server. Compare fills the last three fields.
type Live struct {
	Baseline *normal.Baseline
	File     *realmfile.File
	Vars     map[string]string
	Ignore   []string
	Reading  *keycloak.Reading

	Git    *normal.Realm // File in normal form; the caller may set it, to have that done while it reads
	Realm  *normal.Realm // Reading in normal form
	Report *Report
}

// Compare finds the differences. All are drift or extra until MarkPending has run.
func (l *Live) Compare(subject Subject) {
	if l.Git == nil {
		l.Git = l.Baseline.File(l.File.Realm, l.Vars)
	}
	l.Realm = l.Baseline.Live(l.Reading.Realm, l.Reading.Gaps)
	result := diff.Compare(l.Git, l.Realm, l.Ignore)
	l.Report = NewReport(subject)
	l.Report.LiveChecked, l.Report.NotCompared = true, result.NotCompared
	for _, change := range result.Changes {
		l.Report.Changes = append(l.Report.Changes, Change{Change: change})
	}
	l.Report.Findings = check.GuessableSecrets(l.Realm.SpelledAs(l.Git))
}

// Explain says where git states each difference, what they do to access, and which findings only the live
// realm has. The estate may be nil.
func (l *Live) Explain(estate *declare.Estate, now time.Time) {
	r, where := l.Report, newLocator(l.File, estate)
	for i, change := range r.Changes {
		located := where.change(change.Change)
		r.Changes[i].Position, r.Changes[i].Managed = located.Position, located.Managed
	}
	if len(r.Changes) == 0 || Incomplete(r.NotCompared) {
		return
	}
	git, live := l.Git.SpelledAs(l.Git), l.Realm.SpelledAs(l.Git)
	was, is := access.New(git.Object, estate.Resources()), access.New(onlyChanged(git.Object, live.Object, r.Changes), estate.Resources())
	difference := access.Compare(was, is)
	difference.Steps = []access.Step{} // they are for changes that someone means to keep
	drifted := changedObjects(r.With(diff.Drift, diff.Extra))
	difference.Notices = slices.DeleteFunc(difference.Notices, func(n access.Notice) bool {
		// What has not arrived has broken nothing.
		return n.Effect != access.SideEffect && !drifted[n.Cause.Key()] && !drifted[n.Object.Key()]
	})
	difference.Locate(func(cause access.Cause, removal bool) problem.Position {
		if !removal {
			return problem.Position{}
		}
		return where.position(cause.Ref, cause.Path)
	})
	r.Access = &difference

	before := check.Run(check.Input{Realm: git, Baseline: l.Baseline, Access: was, Estate: estate, Now: now})
	after := check.Run(check.Input{Realm: live, Baseline: l.Baseline, Estate: estate, Now: now})
	changed := changedObjects(r.Changes)
	for _, f := range check.Since(before, after) {
		// On an object that is not compared, a finding may only follow from an unresolved placeholder.
		uncompared := !changed[f.Object.Key()] && slices.ContainsFunc(r.NotCompared, func(gap realm.Gap) bool {
			return gap.Key() == f.Object.Key() && gap.Reason != realm.Masked
		})
		if !f.Existing && f.Code != check.SecretGuessable && !uncompared {
			f.Blocking = false
			r.Findings = append(r.Findings, f)
		}
	}
}

func changedObjects(changes []Change) map[realm.Ref]bool {
	changed := make(map[realm.Ref]bool, len(changes))
	for _, change := range changes {
		changed[change.Key()] = true
	}
	return changed
}

// onlyChanged returns after, but with before's clients and scopes wherever no change was reported. An ignored
// object, or an unresolved placeholder, would otherwise pass for a gain or a loss.
func onlyChanged(before, after realm.Object, changes []Change) realm.Object {
	changed := changedObjects(changes)
	for _, list := range []struct{ field, kind, key string }{
		{"clients", realm.KindClient, "clientId"}, {"clientScopes", realm.KindClientScope, "name"},
	} {
		isChanged := func(object realm.Object) bool {
			return changed[realm.Ref{Kind: list.kind, Name: object.Text(list.key)}]
		}
		after = after.With(list.field, realm.ListOf(slices.Concat(
			slices.DeleteFunc(before.Objects(list.field), isChanged),
			slices.DeleteFunc(after.Objects(list.field), func(object realm.Object) bool { return !isChanged(object) }),
		)))
	}
	return after
}

// Attribute names who made each difference that no commit explains.
func (l *Live) Attribute(events keycloak.Events) {
	r := l.Report
	r.ActorsUnknown = events.Unknown
	for i := range r.Changes {
		change := &r.Changes[i]
		event, found := events.Behind(change.Ref, change.Path)
		if !found {
			continue
		}
		event.Name, event.Actor = change.Name, l.Git.Spelling("", event.Actor)
		// History alone cannot tell a commit that never arrived from one that arrived and was undone.
		if change.Commit != nil && event.Time.After(change.Commit.Date) && event.Undoes(change.Path, change.After != nil) {
			change.Commit, change.Status = nil, diff.Drift
			if change.Action == diff.Create {
				change.Status = diff.Extra
			}
		}
		if change.Commit == nil {
			event.Part = nil // it may spell the value of a variable
			change.Event = &event
		}
	}
}

// Between compares any two realms. A realm of another name is compared as if it had the first one's.
func Between(subject Subject, before, after *normal.Realm, ignore []string) *Report {
	r := NewReport(subject)
	if name := before.Object.Text("realm"); name != after.Object.Text("realm") {
		r.Notes = append(r.Notes, "The realms have different names. What only follows from the name is not reported.")
		after = after.Renamed(name)
	}
	result := diff.Compare(before, after, ignore)
	r.NotCompared = result.NotCompared
	for _, change := range result.Changes {
		r.Changes = append(r.Changes, Change{Change: change})
	}
	if len(r.Changes) > 0 && !Incomplete(r.NotCompared) {
		was, is := before.SpelledAs(before).SpelledAs(after).Object, after.SpelledAs(before).SpelledAs(after).Object
		difference := access.Compare(access.New(was, nil), access.New(onlyChanged(was, is, r.Changes), nil))
		difference.Steps = []access.Step{}
		r.Access = &difference
	}
	return r
}
