package app

import (
	"bytes"
	"context"
	"time"

	"realmsync/pkg/declare"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/plan"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/render"
	"realmsync/pkg/source"
)

// DriftOptions are the flags of drift.
type DriftOptions struct {
	Wait    time.Duration
	Secrets string
	Comment bool
}

// The pause between two reads under --wait starts short, and doubles up to the longest.
const firstPause, longestPause = time.Second, 15 * time.Second

// Drift compares the committed realm file with the live realm.
func (a *App) Drift(ctx context.Context, o Options, flags DriftOptions) (Exit, error) {
	return a.runCommenting(ctx, o, "drift", flags.Comment, func(ctx context.Context, o Options) (outcome, render.Comment, error) {
		report, err := a.drift(ctx, o, flags)
		if err != nil {
			return outcome{}, render.Comment{}, err
		}
		return outcome{report, func() render.Document { return render.Drift(report) }, exitOf(report)}, render.DriftComment(report), nil
	})
}

func exitOf(report *plan.Report) Exit {
	return gravest(exitIf(plan.Incomplete(report.NotCompared), Failed), exitIf(len(report.Changes) > 0, Differences))
}

func (a *App) drift(ctx context.Context, o Options, flags DriftOptions) (*plan.Report, error) {
	s, err := a.open(ctx, o, source.RealmFile)
	if err != nil {
		return nil, err
	}
	defer s.close(ctx)
	secrets, err := readSecrets(flags.Secrets)
	if err != nil {
		return nil, err
	}
	d, err := s.deployed(ctx)
	if err != nil {
		return nil, err
	}
	if onDisk, err := s.project.RealmFile.Text(); err == nil && s.project.Base == "" && !s.project.RealmFile.Named && !bytes.Equal(onDisk, d.file.Bytes()) {
		s.note("%s has uncommitted edits, which are not compared. To compare them, name it with --file.", d.file.Name)
	}
	live, err := s.awaitAgreement(ctx, d, secrets, flags.Wait)
	if err != nil {
		return nil, err
	}
	return live.Report, s.explain(ctx, live, nil)
}

func readSecrets(name string) (map[string]realm.Secret, error) {
	if name == "" {
		return nil, nil
	}
	text, err := source.ReadFile(name, name)
	if err != nil {
		return nil, err
	}
	return realmfile.ReadSecrets(name, text)
}

// awaitAgreement compares until nothing differs or the time is up. While it waits, the server may be restarting,
// so only the last try's failure counts.
func (s *session) awaitAgreement(ctx context.Context, d deployed, secrets map[string]realm.Secret, wait time.Duration) (*plan.Live, error) {
	deadline := time.Now().Add(wait)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		live, err := s.compareLive(ctx, d, keycloak.ReadOptions{})
		if err == nil && secrets != nil {
			live.CompareSecrets(secrets)
		}
		left := time.Until(deadline)
		switch {
		case left <= 0 || err == nil && exitOf(live.Report) == Clean || err != nil && !keycloak.MayPass(err):
			return live, err
		case err != nil:
			s.warn("Waiting: %v", err)
			s.close(ctx)
			s.client = nil
		default:
			s.warn("Waiting: %s, %s left.", render.Count(len(live.Report.Changes), "difference"), left.Round(time.Second))
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(min(pause, left)):
		}
	}
}

// explain adds to the differences their lines, their actors, and what they mean for access.
// Without an estate it loads the declarations, which a run without differences never needs.
func (s *session) explain(ctx context.Context, live *plan.Live, estate *declare.Estate) error {
	if len(live.Report.Changes) == 0 {
		return nil
	}
	if estate == nil && s.project.Config != nil {
		declared, err := s.project.Declarations(ctx)
		if estate = declared.Estate; err != nil {
			live.Report.Notes = append(live.Report.Notes, "The declarations have faults, so their policy was not applied. realmsync check lists the faults.")
		}
	}
	live.Explain(estate, time.Now())
	return s.attribute(ctx, live)
}
