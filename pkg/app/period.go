package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"realmsync/pkg/access"
	"realmsync/pkg/audit"
	"realmsync/pkg/git"
	"realmsync/pkg/outdir"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/render/bundle"
)

// start is where the period of an export begins.
type start struct {
	given  string
	time   time.Time
	commit string // of the realm file's repository; "" if none is known

	// From an earlier export:
	manifest audit.Manifest
	file     *realmfile.File
	record   audit.Record
}

func isExport(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, bundle.ManifestFile))
	return err == nil
}

func (s *session) history() *git.Repo {
	if place := s.project.RealmFile; place != nil && place.Repo != nil && place.Repo.Head != "" {
		return place.Repo
	}
	return nil
}

// startOfPeriod reads --since. It returns nil if that is not given.
func (s *session) startOfPeriod(ctx context.Context, since string) (*start, error) {
	if since == "" {
		return nil, nil
	}
	if isExport(since) {
		return s.startAtExport(ctx, since)
	}
	begin, repo := &start{given: since}, s.history()
	var err error
	if repo != nil {
		begin.commit, err = repo.Resolve(ctx, since)
	}
	if err != nil || begin.commit == "" {
		return nil, errors.Join(err, fmt.Errorf("--since %q is neither the folder of an export nor a commit in the realm file's repository", since))
	}
	commits, err := repo.Log(ctx, begin.commit, 1)
	if err != nil {
		return nil, err
	}
	begin.time = commits[0].Date
	return begin, nil
}

func (s *session) startAtExport(ctx context.Context, dir string) (*start, error) {
	begin := &start{given: filepath.Base(filepath.Clean(dir))}
	texts := map[string][]byte{}
	for _, name := range []string{bundle.ManifestFile, bundle.RealmFile, bundle.AccessFile} {
		var err error
		if texts[name], err = outdir.Read(dir, name); err != nil {
			return nil, err
		}
	}
	err := json.Unmarshal(texts[bundle.ManifestFile], &begin.manifest)
	if err == nil && begin.manifest.Version > audit.FormatVersion {
		err = errors.New("a later realmsync wrote it")
	}
	if err == nil && !begin.manifest.Complete {
		err = errors.New("it is incomplete, so what it lacks would pass for new")
	}
	if err == nil {
		begin.record, err = audit.ReadRecord(texts[bundle.AccessFile])
	}
	if err == nil {
		begin.file, err = realmfile.Parse(bundle.RealmFile, texts[bundle.RealmFile], "")
	}
	if err != nil {
		return nil, fmt.Errorf("the export %s cannot start a period: %w", dir, err)
	}
	begin.time = begin.manifest.Time
	for _, commit := range begin.manifest.Commits {
		if repo := s.history(); repo != nil && commit.Of == audit.OfRealmFile {
			begin.commit, err = repo.Resolve(ctx, commit.Hash)
		}
	}
	return begin, err
}

// period collects what has changed since the start: by commit, by comparing its two ends, and from admin events.
func (s *session) period(ctx context.Context, begin *start, r *reviewed, review *audit.Review) (*audit.Period, error) {
	period := &audit.Period{Since: begin.given, From: begin.time}
	resources := audit.ResourcesOf(r.Estate, r.realm.Object)
	var history audit.History
	var ends audit.Ends
	if begin.commit == "" {
		period.Notes = append(period.Notes, "No git history reaches back to the start, so no change names its commit.")
	} else {
		first, head, err := s.replay(ctx, begin.commit, r, resources, &history)
		if err != nil {
			return nil, err
		}
		// Only the people whom the file names can be compared with it.
		named := audit.Record{People: slices.DeleteFunc(head.Objects("users"), func(user realm.Object) bool { return user.Has("serviceAccountClientId") })}
		ends.Head, ends.Reviewed = access.New(head, resources), access.New(named.WithPeople(r.realm.Object), resources)
		ends.Start, ends.Now = access.New(first, resources), ends.Reviewed
		if s.history().Shallow {
			period.Notes = append(period.Notes, "The clone is shallow, so commits may be missing.")
		}
	}
	if begin.file != nil {
		if begin.manifest.Realm != review.Manifest.Realm {
			return nil, fmt.Errorf("the export %s is of the realm %q, not of %q", begin.given, begin.manifest.Realm, review.Manifest.Realm)
		}
		if begin.manifest.State != review.Manifest.State {
			period.Notes = append(period.Notes, "One end of the period is a realm file and the other a server, so drift and people whom the file does not name show as changes.")
		}
		ends.Start = access.New(begin.record.WithPeople(r.baseline.File(begin.file.Realm, nil).Object), begin.record.Resources)
		ends.Now = access.New(review.Record.WithPeople(review.Realm), review.Record.Resources)
	}
	if !review.Manifest.Complete {
		ends = audit.Ends{}
	}
	period.Access = history.Changes(ends)
	if r.reading == nil {
		return period, nil
	}
	return period, s.addConsoleChanges(ctx, period, r)
}

// replay adds each commit since the start to the history, and returns the realm at the start and at HEAD.
func (s *session) replay(ctx context.Context, from string, r *reviewed, resources []access.Resource, history *audit.History) (first, last realm.Object, err error) {
	commits, err := s.project.RealmFile.History(ctx, from+".."+s.history().Head, 0)
	if err != nil {
		return nil, nil, err
	}
	commits = append(commits, git.Commit{Hash: from})
	slices.Reverse(commits)
	var before *access.Model
	// A batch is loaded on every core, and only one is in memory at a time.
	for batch := range slices.Chunk(commits, runtime.GOMAXPROCS(0)) {
		states := make([]realm.Object, len(batch))
		var group errgroup.Group
		for i, commit := range batch {
			group.Go(func() (err error) {
				states[i], err = s.stateAt(ctx, commit.Hash, r)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, nil, err
		}
		for i, state := range states {
			if state == nil && last != nil {
				continue // the next commit that can be read answers for this one too
			}
			after := access.New(state, resources)
			if last == nil {
				first = state
			} else {
				history.Commit(batch[i], before, after)
			}
			if before, last = after, state; last == nil {
				last = realm.Object{}
			}
		}
	}
	return first, last, nil
}

// stateAt returns the realm of a commit in normal form: an empty one where the file is absent, and nil where it does not parse.
func (s *session) stateAt(ctx context.Context, commit string, r *reviewed) (realm.Object, error) {
	text, err := s.project.RealmFile.TextAt(ctx, commit)
	if errors.Is(err, fs.ErrNotExist) {
		return r.baseline.File(realm.Object{"realm": r.realm.Object["realm"]}, nil).Object, nil
	} else if err != nil {
		return nil, err
	}
	if file, _ := s.project.RealmFile.Parse(text); file != nil {
		return s.withoutGivenVars(r.baseline.File(file.Realm, s.vars), r.baseline, file).Object, nil
	}
	return nil, nil
}

func (s *session) addConsoleChanges(ctx context.Context, period *audit.Period, r *reviewed) error {
	events, err := s.client.Events(ctx, r.reading, period.From)
	if err != nil {
		return err
	}
	spell := func(text string) string { return text }
	if r.File != nil && len(s.givenVars) > 0 {
		given := r.baseline.File(r.File.Realm, s.givenVars)
		spell = func(text string) string { return given.Spelling("", text) }
	}
	for _, event := range slices.Backward(events.List) {
		event.Name = spell(event.Name)
		period.Console = append(period.Console, audit.ConsoleChange{
			Time: event.Time, Actor: spell(event.Actor), Operation: event.Operation,
			Object: strings.TrimSuffix(event.String(), "/"), Part: spell(strings.Join(event.Part, " › ")),
		})
	}
	switch {
	case events.Unknown != "":
		period.Coverage = "Admin events cover none of the period: " + events.Unknown + "."
	case events.Since.After(period.From):
		period.Coverage = "Admin events cover the period only from " + events.Since.Format("2006-01-02 15:04 UTC") + ", the time of the oldest one. Nothing is known of console changes before that."
	default:
		period.Coverage = "Admin events reach back to the start of the period. They cannot show whether they were switched off for a while."
	}
	return nil
}
