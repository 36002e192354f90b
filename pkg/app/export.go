package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"realmsync/pkg/access"
	"realmsync/pkg/audit"
	"realmsync/pkg/check"
	"realmsync/pkg/delivery"
	"realmsync/pkg/git"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/outdir"
	"realmsync/pkg/plan"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/render"
	"realmsync/pkg/render/bundle"
	"realmsync/pkg/source"
)

// ExportOptions are the flags of export.
type ExportOptions struct{ Out, Since string }

// Export writes the auditor's bundle. With --all-envs, each environment gets a folder inside Out.
func (a *App) Export(ctx context.Context, o Options, flags ExportOptions) (Exit, error) {
	return a.run(ctx, o, func(ctx context.Context, o Options) (outcome, error) {
		flags := flags
		if o.AllEnvs && o.Env != "" {
			flags.Out = filepath.Join(flags.Out, delivery.Slug(o.Env))
			if earlier := filepath.Join(flags.Since, delivery.Slug(o.Env)); flags.Since != "" && isExport(earlier) {
				flags.Since = earlier
			}
		}
		if err := outdir.Check(flags.Out); err != nil {
			return outcome{}, err
		}
		review, err := a.review(ctx, o, flags.Since)
		if err == nil {
			err = outdir.Write(ctx, flags.Out, bundle.Files(review))
		}
		if err != nil {
			return outcome{}, err
		}
		return outcome{review.Manifest, func() render.Document { return render.Exported(review, flags.Out) }, exitIf(!review.Manifest.Complete, Failed)}, nil
	})
}

// reviewed is the realm of an export.
type reviewed struct {
	view
	input   audit.Input
	reading *keycloak.Reading // nil for a file
}

func (a *App) review(ctx context.Context, o Options, since string) (*audit.Review, error) {
	s, err := a.open(ctx, o, source.Nothing)
	if err != nil {
		return nil, err
	}
	defer s.close(ctx)
	if s.project.RealmFile == nil && !s.hasServer() {
		return nil, errors.New("nothing to export\n  fix: give a server with --url and --realm, a realm file with --file, or a configuration with --dir")
	}
	start, err := s.startOfPeriod(ctx, since)
	if err != nil {
		return nil, err
	}
	now, err := s.exportTime()
	if err != nil {
		return nil, err
	}
	load := s.reviewFile
	if s.hasServer() {
		load = s.reviewLive
	}
	r, err := load(ctx)
	if err != nil {
		return nil, err
	}
	in, m := &r.input, &r.input.Manifest
	in.Realm, in.Estate = r.realm, r.Estate
	in.Access = access.New(r.realm.Object, audit.ResourcesOf(r.Estate, r.realm.Object))
	m.Time, m.Tool, m.Environment, m.File, m.Notes = now, a.Version, o.Env, r.subject.File, r.subject.Notes
	m.Keycloak = fmt.Sprintf("%s (from %s)", r.subject.Keycloak.Version, r.subject.Keycloak.From)
	var group sync.WaitGroup
	group.Go(func() { m.Commits, err = s.commitsRead(ctx, r.reading != nil) })
	judged := check.Input{Realm: r.realm, Baseline: r.baseline, Access: in.Access, Estate: r.Estate, Gateways: r.Gateways, Now: now}
	if r.reading == nil {
		judged.File, judged.SecretKeys = r.File, r.SecretKeys
	}
	if !plan.Incomplete(r.realm.Gaps) {
		in.Findings = check.Run(judged)
	} else {
		m.Notes = append(m.Notes, "The rules were not applied, since what could not be read would pass for missing.")
	}
	if group.Wait(); err != nil {
		return nil, err
	}
	review := audit.New(*in)
	if start != nil {
		review.Period, err = s.period(ctx, start, r, review)
	}
	return review, err
}

func (s *session) reviewFile(ctx context.Context) (r *reviewed, err error) {
	r = &reviewed{}
	if r.Snapshot, err = s.project.Working(ctx); err != nil {
		return nil, err
	}
	if r.Estate != nil {
		if _, lagging, err := lags(r.Snapshot); err != nil || lagging {
			s.note("The realm file lags its declarations. This review is of the file.")
		}
	}
	if r.baseline, r.subject, err = s.judgedBy(r.File, nil); err == nil {
		r.realm = s.withoutGivenVars(r.baseline.File(r.File.Realm, s.vars), r.baseline, r.File)
	}
	return r, err
}

func (s *session) reviewLive(ctx context.Context) (r *reviewed, err error) {
	r = &reviewed{view: view{Snapshot: &source.Snapshot{}}}
	everyone := keycloak.ReadOptions{AllUsers: true}
	if s.project.RealmFile != nil {
		err = s.reviewAgainstFile(ctx, r, everyone)
	} else if r.reading, err = s.read(ctx, nil, everyone); err == nil {
		if r.baseline, r.subject, err = s.judgedBy(nil, r.reading); err == nil {
			r.realm = r.baseline.Live(r.reading.Realm, r.reading.Gaps)
		}
	}
	if err != nil {
		return nil, err
	}
	m := &r.input.Manifest
	m.Server, m.Account = s.server(s.options).URL, r.reading.Account
	for _, count := range r.reading.Counts {
		m.Counts = append(m.Counts, audit.Count{Kind: count.Kind, Read: count.Read, Server: &count.Server})
	}
	return r, nil
}

func (s *session) reviewAgainstFile(ctx context.Context, r *reviewed, options keycloak.ReadOptions) (err error) {
	if r.Snapshot, err = s.project.Declarations(ctx); err != nil {
		return err
	}
	d, err := s.deployed(ctx)
	if err != nil {
		return err
	}
	live, err := s.compareLive(ctx, d, options)
	if err == nil {
		err = s.attribute(ctx, live)
	}
	if err != nil {
		return err
	}
	r.File, r.reading, r.baseline, r.subject = d.file, live.Reading, live.Baseline, live.Report.Subject
	hide := func(normalised *normal.Realm) *normal.Realm {
		return s.withoutGivenVars(normalised, r.baseline, r.File)
	}
	r.realm, r.input.File = hide(live.Realm), hide(live.Git)
	drift := &r.input.Drift
	drift.Changes, drift.NotCompared = live.Report.Differences(), live.Report.NotCompared
	for _, change := range live.Report.Changes {
		drift.Causes = append(drift.Causes, cmp.Or(render.Origin(change).String(), live.Report.ActorsUnknown))
	}
	return nil
}

// commitsRead names the commits of the inputs. Against a server, a configured realm file is read from its commit.
func (s *session) commitsRead(ctx context.Context, live bool) (commits []audit.Commit, err error) {
	add := func(of string, repo *git.Repo, fromDisk bool, paths ...string) {
		if repo == nil || repo.Head == "" || err != nil {
			return
		}
		var edited []string
		if fromDisk {
			edited, err = repo.Uncommitted(ctx, paths...)
		}
		commits = append(commits, audit.Commit{Of: of, Hash: repo.Head, Edited: len(edited) > 0})
	}
	if place := s.project.RealmFile; place != nil {
		add(audit.OfRealmFile, place.Repo, !live || place.Named || place.Repo != nil && !place.Repo.Tracks(ctx, place.Path), place.Path)
	}
	if s.project.Config != nil {
		add(audit.OfDeclarations, s.project.Repo, true, s.project.DeclarationPaths()...)
	}
	return commits, err
}

// exportTime returns the time of an export, which SOURCE_DATE_EPOCH fixes.
func (a *App) exportTime() (time.Time, error) {
	epoch := a.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return time.Now().UTC().Truncate(time.Second), nil
	}
	seconds, err := strconv.ParseInt(epoch, 10, 64)
	if err != nil {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH must be seconds since 1970, not %q", epoch)
	}
	return time.Unix(seconds, 0).UTC(), nil
}
