package plan

import (
	"sync"

	"realmsync/pkg/declare"
	"realmsync/pkg/diff"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

// locator finds the line that a person would edit: the declaration of a managed object, or else the realm file's.
type locator struct {
	file   *realmfile.File // may be nil
	estate *declare.Estate // may be nil
	index  func() realm.Index
}

func newLocator(file *realmfile.File, estate *declare.Estate) locator {
	return locator{file, estate, sync.OnceValue(func() realm.Index {
		if file == nil {
			return nil
		}
		return realm.NewIndex(file.Realm)
	})}
}

// owns reports whether an object is generated from the declarations. Without any, every generated object counts.
func (l locator) owns(object realm.Object) bool {
	id := object.Attribute(realm.ManagedAttribute)
	return id != "" && (l.estate == nil || id == l.estate.Config.ID)
}

func (l locator) position(ref realm.Ref, path []string) problem.Position {
	entry, stated := l.index()[ref.Key()]
	if origin := l.estate.Origin(ref, path...); origin.File != "" && (!stated || l.owns(entry.Object)) {
		return origin
	}
	if !stated {
		return problem.Position{}
	}
	return l.file.Position(l.index().Locate(ref, path))
}

func (l locator) change(change diff.Change) Change {
	created, _ := change.After.(realm.Object)
	return Change{
		Change: change, Position: l.position(change.Ref, change.Path),
		Managed: l.owns(l.index()[change.Key()].Object) || change.Action == diff.Create && l.owns(created),
	}
}

// Locator returns a function that gives the line of a place in an object. Either argument may be nil.
func Locator(file *realmfile.File, estate *declare.Estate) func(realm.Ref, []string) problem.Position {
	return newLocator(file, estate).position
}
