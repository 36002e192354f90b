package app

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"time"

	"realmsync/pkg/check"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/plan"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/render"
	"realmsync/pkg/source"
)

// Check applies the rules to the realm file, or to the live realm.
func (a *App) Check(ctx context.Context, o Options, live bool) (Exit, error) {
	forForge := o.Format == render.FormatSARIF || o.Format == render.FormatGitHub
	var all []check.Finding // of every environment, since a SARIF log is one object
	exit, err := a.run(ctx, o, func(ctx context.Context, o Options) (outcome, error) {
		s, err := a.open(ctx, o, needFor(live))
		if err != nil {
			return outcome{}, err
		}
		defer s.close(ctx)
		judge := s.checkFile
		if live {
			judge = s.checkLive
		}
		report, err := judge(ctx)
		if err != nil {
			return outcome{}, err
		}
		result := outcome{data: report, exit: gravest(exitIf(plan.Incomplete(report.NotCompared), Failed), exitIf(check.Blocks(report.Findings), Blocked))}
		if !forForge {
			result.view = func() render.Document { return render.Check(report) }
		} else if all = append(all, s.fromRepositoryRoot(report.Findings)...); result.exit == Failed {
			a.warn("%v", incomplete(report.NotCompared))
		}
		return result, nil
	})
	switch {
	case err != nil || !forForge:
	case o.Format == render.FormatSARIF:
		err = render.SARIF(a.Out, distinct(all))
	default:
		_, err = io.WriteString(a.Out, render.Annotations(distinct(all)))
	}
	return exit, err
}

func needFor(live bool) source.Need {
	if live {
		return source.Nothing
	}
	return source.RealmFile
}

func (s *session) checkFile(ctx context.Context) (report *plan.Report, err error) {
	var in plan.Checked
	if s.project.Base == "" {
		in.Working, err = s.project.Working(ctx)
	} else {
		in.Base, in.Working, err = s.project.Sides(ctx)
	}
	if err != nil {
		return nil, err
	}
	if in.Merged, in.After, err = mergeInto(in.Working); err != nil {
		return nil, err
	}
	in.Now, in.Policy = time.Now(), s.project.BasePolicy(ctx, in.Base)
	baseline, subject, err := s.judgedBy(in.Working.File, nil)
	if err != nil {
		return nil, err
	}
	in.Baseline, report = baseline, plan.NewReport(subject)
	report.Findings = append(report.Findings, plan.Check(in)...)
	return report, nil
}

func (s *session) checkLive(ctx context.Context) (*plan.Report, error) {
	if s.project.Base != "" {
		return nil, errors.New("--base compares two files, and --live reads a server: give one of them")
	}
	v, err := s.viewLive(ctx, keycloak.ReadOptions{})
	if err != nil {
		return nil, err
	}
	report := plan.NewReport(v.subject)
	report.LiveChecked, report.NotCompared = true, append(report.NotCompared, v.realm.Gaps...)
	if plan.Incomplete(report.NotCompared) {
		return report, nil // what was not read would pass for missing
	}
	report.Findings = check.Run(check.Input{Realm: v.realm, Baseline: v.baseline, Estate: v.Estate, Gateways: v.Gateways, Now: time.Now()})
	return report, nil
}

// view is one realm in normal form, with the declarations around it, if there are any.
type view struct {
	*source.Snapshot
	realm    *normal.Realm
	baseline *normal.Baseline
	subject  plan.Subject
}

// viewLive reads the server. A realm file only lends its name and its users.
func (s *session) viewLive(ctx context.Context, options keycloak.ReadOptions) (v view, err error) {
	if v.Snapshot = (&source.Snapshot{}); s.project.RealmFile != nil {
		if v.Snapshot, err = s.project.Working(ctx); err != nil {
			return v, err
		}
	}
	reading, err := s.read(ctx, v.File, options)
	if err != nil {
		return v, err
	}
	if v.baseline, v.subject, err = s.judgedBy(nil, reading); err == nil {
		v.realm = s.withoutGivenVars(v.baseline.Live(reading.Realm, reading.Gaps), v.baseline, v.File)
	}
	return v, err
}

// withoutGivenVars puts the values of --var and --var-file back as their placeholders. The file may be nil.
func (s *session) withoutGivenVars(r *normal.Realm, baseline *normal.Baseline, file *realmfile.File) *normal.Realm {
	if len(s.givenVars) == 0 || file == nil {
		return r
	}
	return r.SpelledAs(baseline.File(file.Realm, s.givenVars))
}

// fromRepositoryRoot gives the findings' files as a forge names them.
func (s *session) fromRepositoryRoot(findings []check.Finding) []check.Finding {
	for i, f := range findings {
		if f.File != "" && s.project.Repo != nil {
			findings[i].File = s.project.Repo.Relative(s.project.Absolute(filepath.FromSlash(f.File)))
		}
	}
	return findings
}

// distinct leaves out what a second environment finds in the same place.
func distinct(findings []check.Finding) []check.Finding {
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(f check.Finding) bool {
		key := f.Identity() + f.String() + f.Message
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
