package plan

import (
	"fmt"
	"slices"

	"realmsync/pkg/adopt"
	"realmsync/pkg/check"
	"realmsync/pkg/declare"
	"realmsync/pkg/diff"
	"realmsync/pkg/problem"
	"realmsync/pkg/pull"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

// Pull returns the file that accepts the drift and the extras of some objects, or with none named of all.
// Explain must have run. The estate may be nil.
func (l *Live) Pull(objects []string, estate *declare.Estate) (*Pulled, *realmfile.File, error) {
	p := &Pulled{Version: FormatVersion, Subject: l.Report.Subject, NotCompared: l.Report.NotCompared, Changes: []Change{}, Left: []Left{}, Pending: []Change{}}
	chosen, err := l.choose(objects)
	if err != nil {
		return nil, nil, err
	}
	accepted := map[string]Change{}
	for _, change := range chosen {
		switch {
		case change.Status == diff.Pending:
			p.Pending = append(p.Pending, change)
		case change.Managed:
			p.Left = append(p.Left, leftToDeclaration(change, estate))
		default:
			accepted[change.Place()] = change
		}
	}
	in := pull.Input{
		Document: l.File.Realm, Baseline: l.Baseline, Vars: l.Vars, Live: l.Realm, Ignore: l.Ignore,
		Accepts: func(change diff.Change) bool { _, ok := accepted[change.Place()]; return ok },
	}
	filler := adopt.FillerOf(l.File)
	if estate != nil {
		filler = estate.Config.Placeholders
	}
	in.Form, in.ThroughFlux = filler.Form(), filler.ThroughFlux()
	result := pull.Pull(in)
	for _, change := range result.Pulled {
		p.Changes = append(p.Changes, accepted[change.Place()])
	}
	for _, left := range result.Left {
		p.Left = append(p.Left, Left{Change: accepted[left.Place()], Reason: left.Reason})
	}
	after, err := l.File.Rewrite(result.Document)
	if err != nil {
		return nil, nil, err
	}
	if err := l.refuseUnimportable(after, estate); err != nil {
		return nil, nil, err
	}
	p.Variables, p.NoSecret, p.Diff = result.Variables, result.NoSecret, realmfile.Diff(l.File, after)
	return p, after, nil
}

// refuseUnimportable is a second opinion on the edit: pull's own test of it does not know when an import fails.
func (l *Live) refuseUnimportable(after *realmfile.File, estate *declare.Estate) error {
	if after == l.File {
		return nil
	}
	refusals := func(file *realmfile.File) []check.Finding {
		return check.ImportRefusals(check.Input{Realm: l.Baseline.File(file.Realm, nil), Baseline: l.Baseline, File: file, Estate: estate})
	}
	var problems problem.List
	for _, f := range check.Since(refusals(l.File), refusals(after)) {
		if f.Blocking {
			problems.Add(problem.Position{File: after.Name}, fmt.Sprintf("with these differences accepted the file would not import: %s: %s", f.Object, f.Message),
				"pull the objects that it names too, or edit the file by hand")
		}
	}
	return problems.Err()
}

// choose returns the changes to the objects, each given as KIND/NAME or NAME, in which * stands for any text.
func (l *Live) choose(objects []string) ([]Change, error) {
	if len(objects) == 0 {
		return l.Report.Changes, nil
	}
	fits := func(object string, ref realm.Ref) bool {
		return diff.Fits(object, ref.String()) || diff.Fits(object, ref.Name) || object == ref.Kind && realm.IsSingle(ref.Kind)
	}
	var refs []realm.Ref
	var known []string
	for _, entry := range slices.Concat(realm.Entries(l.File.Realm), realm.Entries(l.Git.Object), realm.Entries(l.Realm.SpelledAs(l.Git).Object)) {
		refs = append(refs, entry.Ref)
	}
	for _, change := range l.Report.Changes {
		known = append(known, change.Ref.String())
	}
	for _, object := range objects {
		if !slices.ContainsFunc(refs, func(ref realm.Ref) bool { return fits(object, ref) }) {
			return nil, problem.At(problem.Position{}, fmt.Sprintf("neither git nor the live realm has an object %q", object),
				problem.Suggest(object, known, "name it as drift does, such as client/web"))
		}
	}
	return slices.DeleteFunc(slices.Clone(l.Report.Changes), func(change Change) bool {
		return !slices.ContainsFunc(objects, func(object string) bool { return fits(object, change.Ref) })
	}), nil
}

func leftToDeclaration(change Change, estate *declare.Estate) Left {
	left := Left{Change: change, Declaration: estate.Origin(change.Ref, change.Path...)}
	key := declare.Key(change.Path...)
	switch {
	case change.Action == diff.Create:
		left.Reason = "it was generated, and is no longer declared: declare it again, or delete it in Keycloak"
	case change.Action == diff.Delete:
		left.Reason = "it is generated: remove its declaration, or deliver the file again"
	case change.Kind == realm.KindClient && key == "":
		left.Reason = "it is generated, and no key of a declaration sets this: undo it in Keycloak"
	case change.Kind == realm.KindClient && key != "scopes":
		left.Reason = "it is generated: set " + key + " in its declaration"
	default:
		left.Reason = "it is generated: change its declaration"
	}
	return left
}
