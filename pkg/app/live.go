package app

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"sync"
	"time"

	"realmsync/pkg/git"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/plan"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

// deployed is the realm file that the server should match.
type deployed struct {
	file   *realmfile.File
	commit string // where its history starts; "" if it has none
}

// deployed loads that file. known may spare parsing it again.
func (s *session) deployed(ctx context.Context, known ...*realmfile.File) (deployed, error) {
	file, commit, err := s.project.Deployed(ctx, known...)
	return deployed{file, commit}, err
}

// compareLive reads the server, and tells pending differences from drift.
func (s *session) compareLive(ctx context.Context, d deployed, options keycloak.ReadOptions) (*plan.Live, error) {
	live := &plan.Live{File: d.file, Vars: s.vars, Ignore: s.project.Ignore}
	// The file is normalised while the server is read, on a guess at its version.
	guess, _, err := s.baseline(nil)
	if err != nil {
		return nil, err
	}
	var group sync.WaitGroup
	group.Go(func() { live.Git = guess.File(d.file.Realm, s.vars) })
	live.Reading, err = s.read(ctx, d.file, options)
	if group.Wait(); err != nil {
		return nil, err
	}
	if len(options.Users) > 0 {
		withholdDetails(live.Reading, options.Users, s.usersOf(d.file))
	}
	baseline, subject, err := s.judgedBy(d.file, live.Reading)
	if err != nil {
		return nil, err
	}
	if live.Baseline = baseline; !baseline.ImportsLike(guess) {
		live.Git = nil
	}
	live.Compare(subject)
	if len(live.Report.Changes) == 0 || d.commit == "" {
		return live, nil
	}
	if s.project.RealmFile.Repo.Shallow {
		live.Report.Notes = append(live.Report.Notes, "This clone is shallow, so a difference that a commit made may show as drift. Fetch the full history: git fetch --unshallow.")
	}
	commits, err := s.project.RealmFile.History(ctx, d.commit, plan.HistoryLimit)
	if err == nil {
		live.MarkPending(s.revisions(ctx, commits, d.file, &err))
	}
	return live, err
}

// withholdDetails keeps only the public fields of the people whom a pull request names and git does not:
// naming someone must not put their details into the request's comment.
func withholdDetails(reading *keycloak.Reading, proposed, committed []string) {
	onlyProposed := make(map[string]bool, len(proposed))
	for _, name := range proposed {
		onlyProposed[name] = true
	}
	for _, name := range committed {
		delete(onlyProposed, name)
	}
	for _, user := range reading.Realm.Objects("users") {
		if onlyProposed[user.Text("username")] {
			maps.DeleteFunc(user, func(field string, _ any) bool { return !normal.IsPublic(field) })
		}
	}
}

// revisions yields each commit's file with the one before it, as far back as both can be read.
func (s *session) revisions(ctx context.Context, commits []git.Commit, newest *realmfile.File, failure *error) iter.Seq[plan.Revision] {
	last := newest
	at := func(commit string) *realmfile.File {
		text, err := s.project.RealmFile.TextAt(ctx, commit)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			*failure = err
			return nil
		case err != nil:
			return nil
		case !bytes.Equal(text, last.Bytes()):
			last, _ = s.project.RealmFile.Parse(text) // what does not parse ends the history
		}
		return last
	}
	return func(yield func(plan.Revision) bool) {
		for _, commit := range commits {
			revision := plan.Revision{Commit: commit}
			if revision.After = at(commit.Hash); revision.After != nil && commit.Parent != "" {
				revision.Before = at(commit.Parent)
			}
			if revision.Before == nil || !yield(revision) {
				return
			}
		}
	}
}

// attribute asks the admin events who made the differences.
func (s *session) attribute(ctx context.Context, live *plan.Live) error {
	if len(live.Report.Changes) == 0 || plan.Incomplete(live.Report.NotCompared) {
		return nil
	}
	events, err := s.client.Events(ctx, live.Reading, time.Time{})
	if err == nil {
		live.Attribute(events)
	}
	return err
}
