package pull

import (
	"slices"
	"sync"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

const (
	maxTries  = 4 // of one place
	maxRounds = 100
)

// task is a difference between the edited file and what it is to become.
type task struct {
	diff.Change
	source func() realm.Index // the realm that it comes from
	try    int                // 0 the first time
}

// settle edits a copy of the document until it imports as wanted. It returns, by place, why that failed.
func (p *puller) settle(accepted []diff.Change) (*editor, map[string]string) {
	kept := p.keptPlaces(accepted)
	e := newEditor(p.Input)
	live, before := indexOf(p.Live), indexOf(p.before)
	tries := map[string]int{}
	current, toLive := p.before, p.found.Changes
	for round := 0; ; round++ {
		var tasks []task
		for _, change := range toLive {
			if !kept.Cover(change) {
				tasks = append(tasks, task{change, live, tries[change.Place()]})
			}
		}
		if len(kept) > 0 && round > 0 {
			for _, change := range diff.Compare(current, p.before, nil).Changes {
				if kept.Cover(change) {
					tasks = append(tasks, task{change, before, tries[change.Place()]})
				}
			}
		}
		if round > 0 {
			tasks = append(tasks, missingPolicyUsers(current, live, tries)...)
		}
		next := nextTasks(tasks)
		if len(next) == 0 || round == maxRounds {
			failed := map[string]string{}
			for _, t := range tasks {
				failed[t.Place()] = cannotState
			}
			return e, failed
		}
		for _, t := range next {
			tries[t.Place()]++
		}
		if refused := e.apply(next, current); len(refused) > 0 {
			return e, refused
		}
		current = p.Baseline.File(e.document, p.Vars)
		toLive = diff.Compare(current, p.Live, p.Ignore).Changes
	}
}

func indexOf(r *normal.Realm) func() realm.Index {
	return sync.OnceValue(func() realm.Index { return realm.NewIndex(r.Object) })
}

// nextTasks returns the tasks that others may follow from, so that what follows need not be stated.
func nextTasks(tasks []task) []task {
	var byRank [4][]task
	for _, t := range tasks {
		_, isObject := t.After.(realm.Object)
		rank := 3
		switch {
		case t.try >= maxTries:
			continue
		case t.Action != diff.Update:
			rank = 0
		case t.Kind == realm.KindRealm:
			rank = 1
		case len(t.Path) == 1 && !isObject && t.Path[0] != realm.PartServiceAccount && t.Path[0] != authorization:
			rank = 2
		}
		byRank[rank] = append(byRank[rank], t)
	}
	for _, ranked := range byRank {
		if len(ranked) > 0 {
			return ranked
		}
	}
	return nil
}

// keptPlaces are where the file is to import as it did before.
func (p *puller) keptPlaces(accepted []diff.Change) diff.Places {
	kept := diff.PlacesOf(p.found.Changes)
	for _, change := range accepted {
		delete(kept, change.Place())
	}
	for _, gap := range p.found.NotCompared {
		if gap.Reason == realm.Ignored {
			kept[diff.Change{Ref: gap.Ref, Path: gap.Path}.Place()] = true
		}
	}
	return kept
}

// missingPolicyUsers asks for the users whom policies name. They are data to a comparison, but the import needs them.
func missingPolicyUsers(current *normal.Realm, live func() realm.Index, tries map[string]int) []task {
	var names []string
	for _, client := range current.Object.Objects("clients") {
		for _, policy := range client.Object(authorization).Objects("policies") {
			users, _ := realm.Decode([]byte(policy.Object("config").Text("users")))
			names = append(names, realm.Object{"users": users}.Texts("users")...)
		}
	}
	stated := map[string]bool{}
	for _, user := range current.Object.Objects("users") {
		stated[user.Text("username")] = true
	}
	slices.Sort(names)
	var tasks []task
	for _, name := range slices.Compact(names) {
		ref := realm.Ref{Kind: realm.KindUser, Name: name}
		if !stated[name] && live()[ref].Object != nil {
			change := diff.Change{Action: diff.Create, Ref: ref, After: live()[ref].Object}
			tasks = append(tasks, task{change, live, tries[change.Place()]})
		}
	}
	return tasks
}
