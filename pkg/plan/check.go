package plan

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"realmsync/pkg/check"
	"realmsync/pkg/declare"
	"realmsync/pkg/merge"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/source"
)

// Checked holds what check judges.
type Checked struct {
	Baseline *normal.Baseline
	Working  *source.Snapshot
	Merged   *merge.Result    // nil without declarations
	After    *realmfile.File  // that holds Merged; the working file itself if that does not lag
	Base     *source.Snapshot // with --base: only what it lacks blocks
	Policy   *declare.Estate  // the base's; may be nil
	Now      time.Time
}

// Check judges a realm file. One that lags its declarations is judged twice: as apply would leave it, and,
// since that is what gets delivered, for the access that it gives as it stands.
func Check(in Checked) []check.Finding {
	input := func(s *source.Snapshot, file *realmfile.File) check.Input {
		return check.Input{
			Realm: in.Baseline.File(file.Realm, nil), Baseline: in.Baseline, File: file,
			Estate: cmp.Or(s.Estate, in.Working.Estate), Base: in.Policy, Gateways: s.Gateways, SecretKeys: s.SecretKeys, Now: in.Now,
		}
	}
	var before, asItStands []check.Finding
	var group sync.WaitGroup
	after := input(in.Working, in.After)
	if in.Base != nil && in.Base.File != nil {
		group.Go(func() { before = check.Run(input(in.Base, in.Base.File)) })
	}
	if in.After != in.Working.File {
		after.OnDisk, after.Lagging = in.Working.File, in.Merged.Lagging()
		group.Go(func() { asItStands = check.Leaks(input(in.Working, in.Working.File)) })
	}
	findings := check.Run(after)
	group.Wait()
	reported := map[string]bool{}
	for _, f := range findings {
		reported[f.Identity()] = true
	}
	return check.Since(before, append(findings, slices.DeleteFunc(asItStands, func(f check.Finding) bool { return reported[f.Identity()] })...))
}
