package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"realmsync/pkg/declare"
	"realmsync/pkg/delivery"
	"realmsync/pkg/git"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/merge"
	"realmsync/pkg/plan"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/source"
)

// draft is the files as apply would leave them.
type draft struct {
	before, working *source.Snapshot
	merged          *merge.Result
	after           *realmfile.File
	workload        *delivery.Workload
	rolls           bool
	edits           []edit // of the files that must change
}

type edit struct {
	*source.Place
	content []byte
}

// reader gives a file as the draft starts from it. A missing one is fs.ErrNotExist.
type reader func(*source.Place) ([]byte, error)

func fromDisk(place *source.Place) ([]byte, error) { return source.ReadFile(place.Path, place.Name) }

// mergeInto returns a snapshot's realm file with its declarations merged in.
func mergeInto(working *source.Snapshot) (*merge.Result, *realmfile.File, error) {
	if working.Estate == nil {
		return nil, working.File, nil
	}
	merged, err := merge.Merge(working.File, working.Estate)
	if err != nil {
		return nil, nil, err
	}
	after, err := working.File.Rewrite(merged.Realm)
	return merged, after, err
}

// lags merges a snapshot's declarations into its realm, and reports whether that changes it.
func lags(working *source.Snapshot) (realm.Object, bool, error) {
	merged, err := merge.Merge(working.File, working.Estate)
	if err != nil {
		return nil, false, err
	}
	return merged.Realm, !realm.Equal(merged.Realm, working.File.Realm), nil
}

func (s *session) draft(ctx context.Context, before, working *source.Snapshot, read reader) (d *draft, err error) {
	d = &draft{before: before, working: working}
	if d.merged, d.after, err = mergeInto(working); err != nil {
		return nil, err
	}
	if err := s.stamp(ctx, d, read); err != nil {
		return nil, err
	}
	if d.after != working.File {
		d.edits = slices.Insert(d.edits, 0, edit{s.project.RealmFile, d.after.Bytes()})
	}
	return d, s.listSecrets(ctx, d, read)
}

func (s *session) workloadPlace(ctx context.Context) (*source.Place, error) {
	if s.config.Delivery.Workload == "" {
		return nil, nil
	}
	at := s.config.Position("delivery", "workload")
	place, err := s.project.Locate(ctx, s.config.Delivery.Workload, at)
	if err == nil && place.Repo != s.project.RealmFile.Repo {
		err = problem.At(at, "the workload lies in another repository than the realm file, so no one commit can change both", "move it beside the realm file")
	}
	return place, err
}

// stamp puts the realm file's checksum on the workload that delivers it.
func (s *session) stamp(ctx context.Context, d *draft, read reader) error {
	mode, realmName := s.config.Delivery.Mode, d.after.Realm.Text("realm")
	place, err := s.workloadPlace(ctx)
	if place == nil || err != nil {
		if mode != "" {
			d.workload = &delivery.Workload{Mode: mode}
		}
		return err
	}
	sameFile := place.Path == s.project.RealmFile.Path
	summed := d.after.Bytes()
	text := summed
	if sameFile {
		summed = []byte(d.after.Importable().JSON) // a file cannot hold its own checksum
	} else if text, err = read(place); errors.Is(err, fs.ErrNotExist) {
		return problem.At(s.config.Position("delivery", "workload"), place.Name+" does not exist", "paths are relative to "+declare.ConfigFile+": mend the path, or commit the file")
	} else if err != nil {
		return err
	}
	if d.workload, err = delivery.Open(place.Name, text, mode, realmName); err != nil {
		return err
	}
	fileChanges := d.before.File == nil || !bytes.Equal(d.before.File.Bytes(), d.after.Bytes())
	if !fileChanges && !d.workload.IsStamped() {
		return nil // naming a workload is no reason to restart it
	}
	stamped, err := d.workload.Stamp(summed)
	if err != nil {
		return err
	}
	d.rolls = s.checksumChanges(ctx, place, stamped, realmName)
	switch {
	case bytes.Equal(stamped, text):
	case sameFile:
		d.after, err = s.project.RealmFile.Parse(stamped)
	default:
		d.edits = append(d.edits, edit{place, stamped})
	}
	return err
}

func (s *session) checksumChanges(ctx context.Context, place *source.Place, stamped []byte, realmName string) bool {
	checksum := func(text []byte) string {
		workload, err := delivery.Open(place.Name, text, s.config.Delivery.Mode, realmName)
		if err != nil {
			return ""
		}
		return workload.Checksum()
	}
	earlier, _, err := s.project.TextAt(ctx, place, s.project.BeforeCommit())
	return err == nil && checksum(earlier) != checksum(stamped)
}

func (s *session) examplePlace(ctx context.Context) (*source.Place, error) {
	return s.project.Locate(ctx, merge.SecretExampleFile, problem.Position{})
}

// listSecrets keeps secret.example.yaml up to date, unless someone else wrote the file of that name.
func (s *session) listSecrets(ctx context.Context, d *draft, read reader) error {
	place, err := s.examplePlace(ctx)
	if err != nil {
		return err
	}
	if place.Repo != s.project.RealmFile.Repo {
		read = fromDisk
	}
	text, err := read(place)
	exists := err == nil
	if !exists && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	wanted, own := merge.SecretExample(d.working.Estate.Config, d.merged.Secrets), merge.IsSecretExample(text)
	if bytes.Contains(text, []byte("\r\n")) {
		wanted = bytes.ReplaceAll(wanted, []byte("\n"), []byte("\r\n"))
	}
	switch {
	case exists && !own && len(d.merged.Secrets) > 0:
		s.note("%s was not written by realmsync, or holds values, so it is left as it is. Delete it to have the secrets listed there.", place.Name)
	case own && !bytes.Equal(text, wanted), !exists && len(d.merged.Secrets) > 0:
		d.edits = append(d.edits, edit{place, wanted})
	}
	return nil
}

// filesIn returns the edits that a repository can commit.
func (d *draft) filesIn(repo *git.Repo) []git.File {
	var files []git.File
	for _, e := range d.edits {
		if e.Repo == repo {
			files = append(files, git.File{Path: e.Path, Content: e.content})
		}
	}
	return files
}

// judge makes the plan of a draft. With a server, it also compares the deployed file with the live realm.
func (s *session) judge(ctx context.Context, d *draft, withServer, withDiff bool) (*plan.Plan, error) {
	in := plan.Input{
		Base: s.project.Base, Policy: s.project.BasePolicy(ctx, d.before), Now: time.Now(), Before: d.before, Working: d.working, Merged: d.merged, After: d.after,
		Workload: d.workload, Rolls: d.rolls, NeedsApply: len(d.filesIn(s.project.RealmFile.Repo)) > 0, WithDiff: withDiff,
	}
	var err error
	if !withServer {
		if in.Baseline, in.Subject, err = s.judgedBy(d.after, nil); err != nil {
			return nil, err
		}
		return plan.Make(in), nil
	}
	deployed, err := s.deployed(ctx, d.before.File, d.working.File)
	if err != nil {
		return nil, err
	}
	if in.Live, err = s.compareLive(ctx, deployed, keycloak.ReadOptions{Users: s.usersOf(d.after)}); err != nil {
		return nil, err
	}
	if err := s.explain(ctx, in.Live, cmp.Or(in.Policy, d.working.Estate)); err != nil {
		return nil, err
	}
	in.Baseline, in.Subject = in.Live.Baseline, in.Live.Report.Subject
	return plan.Make(in), nil
}
