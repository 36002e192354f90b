package plan

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
	"time"

	"realmsync/pkg/access"
	"realmsync/pkg/check"
	"realmsync/pkg/declare"
	"realmsync/pkg/delivery"
	"realmsync/pkg/diff"
	"realmsync/pkg/gateway"
	"realmsync/pkg/merge"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/source"
)

// Plan is what a change to the declarations or to the realm file does.
// Its Changes and NotCompared include those against the live realm.
type Plan struct {
	Report
	Base        string            `json:"base,omitempty"`
	NeedsApply  bool              `json:"needs_apply"`
	FileChanges bool              `json:"file_changes"`
	NewSecrets  []merge.Secret    `json:"new_secrets,omitempty"`
	Removed     []realm.Ref       `json:"removed,omitempty"`
	Adopted     []realm.Ref       `json:"adopted,omitempty"`
	Kept        []realm.Ref       `json:"kept,omitempty"`
	Tools       []gateway.Shift   `json:"tools,omitempty"`
	Delivery    *delivery.Outlook `json:"delivery,omitempty"`
	Diff        string            `json:"diff"`

	LiveAccess   *access.Difference `json:"live_access,omitempty"`
	LiveFindings []check.Finding    `json:"live_findings,omitempty"`
}

// Input holds the sides of a plan.
type Input struct {
	Subject  Subject
	Baseline *normal.Baseline
	Base     string           // the ref of --base
	Policy   *declare.Estate  // the base's, of which the change can loosen nothing; may be nil
	Before   *source.Snapshot // without a File, the realm is new
	Working  *source.Snapshot
	Merged   *merge.Result   // of Working
	After    *realmfile.File // that holds Merged
	Now      time.Time

	Workload   *delivery.Workload // nil without a delivery
	Rolls      bool               // the workload's checksum differs from before
	NeedsApply bool
	WithDiff   bool

	Live *Live // nil without a server
}

// side is a realm with what is computed from it.
type side struct {
	realm    *normal.Realm
	access   *access.Model
	findings []check.Finding
}

// Make compares the file before a change with the merged one. It leaves `ignore` and `vars` out of that:
// either could hide the change under review.
func Make(in Input) *Plan {
	p := &Plan{Report: *NewReport(in.Subject), Base: in.Base, NeedsApply: in.NeedsApply, Kept: in.Merged.Kept}
	earlier := realm.Object{"realm": in.After.Realm["realm"]}
	if in.Before.File != nil {
		earlier = in.Before.File.Realm
	}
	p.FileChanges = in.Before.File == nil || in.Before.File != in.After && !bytes.Equal(in.Before.File.Bytes(), in.After.Bytes())
	afterRealm := sync.OnceValue(func() *normal.Realm { return in.Baseline.File(in.After.Realm, nil) })
	beforeRealm := afterRealm
	if p.FileChanges {
		beforeRealm = sync.OnceValue(func() *normal.Realm { return in.Baseline.File(earlier, nil) })
	}

	var before side
	var group sync.WaitGroup
	group.Go(func() { before = in.judgeBefore(beforeRealm()) })
	if p.FileChanges && in.WithDiff {
		group.Go(func() { p.Diff = realmfile.Diff(in.Before.File, in.After) })
	}
	var changes []diff.Change
	if p.FileChanges {
		afterRealm()
		changes = diff.Compare(beforeRealm(), afterRealm(), nil).Changes
	}
	if p.FileChanges || in.Rolls {
		p.Delivery = in.forecast(afterRealm(), changes)
	}
	after := in.judgeAfter(afterRealm(), earlier, p.Delivery)
	group.Wait()

	p.Findings = check.Since(before.findings, after.findings)
	p.Tools = gateway.Compare(gateway.Side{Gateways: in.Before.Gateways, Access: before.access}, gateway.Side{Gateways: in.Working.Gateways, Access: after.access})
	p.describe(in, changes, before, after)
	transition := in.Merged.Since(earlier)
	p.Removed, p.Adopted, p.NewSecrets = transition.Removed, transition.Adopted, newSecrets(transition.NewSecrets, in.Before.File, in.After)
	if in.Live != nil {
		p.addLive(in.Live.Report)
	}
	return p
}

func (in Input) judgeBefore(normalised *normal.Realm) side {
	estate := cmp.Or(in.Before.Estate, in.Working.Estate)
	model := access.New(normalised.Object, estate.Resources())
	return side{normalised, model, check.Run(check.Input{
		Realm: normalised, Baseline: in.Baseline, Access: model, File: in.Before.File,
		Estate: estate, Base: in.Policy, Gateways: in.Before.Gateways, SecretKeys: in.Before.SecretKeys, Now: in.Now,
	})}
}

func (in Input) judgeAfter(normalised *normal.Realm, earlier realm.Object, outlook *delivery.Outlook) side {
	judged := check.Input{
		Realm: normalised, Baseline: in.Baseline, Access: access.New(normalised.Object, in.Working.Estate.Resources()),
		File: in.After, OnDisk: in.Working.File, Estate: in.Working.Estate, Gateways: in.Working.Gateways,
		Base: in.Policy, SecretKeys: in.Working.SecretKeys, Now: in.Now,
	}
	if in.Working.File != in.Before.File {
		judged.HandEdits = in.Merged.HandEdits(earlier)
	}
	if outlook != nil {
		judged.Restrictions = outlook.Restrictions()
	}
	return side{normalised, judged.Access, check.Run(judged)}
}

func (in Input) forecast(after *normal.Realm, changes []diff.Change) *delivery.Outlook {
	forecast := delivery.Input{Workload: in.Workload, Document: in.After.Realm, After: after, Changes: changes}
	if live := in.Live; live != nil && in.Workload != nil {
		forecast.After = in.Baseline.File(in.After.Realm, live.Vars)
		forecast.Reading, forecast.Live, forecast.Drift, forecast.Ignore = live.Reading.Realm, live.Realm, live.Report.Differences(), live.Ignore
	}
	return delivery.Forecast(forecast)
}

// describe gives the changes and the access difference their lines.
func (p *Plan) describe(in Input, changes []diff.Change, before, after side) {
	p.Access = &access.Difference{}
	was, is := newLocator(in.Before.File, in.Before.Estate), newLocator(in.Working.File, in.Working.Estate)
	for _, change := range changes {
		if change.Action == diff.Delete {
			p.Changes = append(p.Changes, was.change(change))
		} else {
			p.Changes = append(p.Changes, is.change(change))
		}
	}
	if !p.FileChanges {
		before = after
	}
	*p.Access = access.Compare(before.access, after.access)
	p.Access.Locate(func(cause access.Cause, removal bool) problem.Position {
		if removal {
			// Where the object is still there, the reader wants the place from which the right has gone.
			return cmp.Or(is.position(cause.Ref, cause.Path), was.position(cause.Ref, cause.Path))
		}
		return is.position(cause.Ref, cause.Path)
	})
}

// newSecrets adds to the managed clients' new variables those that a hand edit brings.
func newSecrets(managed []merge.Secret, before, after *realmfile.File) []merge.Secret {
	if before == after {
		return nil
	}
	known := map[string]bool{}
	for _, secret := range managed {
		known[secret.Variable] = true
	}
	if before != nil {
		for _, p := range before.Placeholders() {
			known[p.Name] = true
		}
	}
	all := slices.Clone(managed)
	for _, p := range after.Placeholders() {
		if p.InSecret && !p.KeycloakOwn() && !p.HasDefault && !known[p.Name] {
			holder, _ := after.Realm.At(p.Path[:min(2, len(p.Path))]).(realm.Object)
			known[p.Name], all = true, append(all, merge.Secret{Variable: p.Name, ClientID: holder.Text("clientId")})
		}
	}
	return all
}

func (p *Plan) addLive(drift *Report) {
	p.LiveChecked, p.LiveAccess, p.LiveFindings, p.ActorsUnknown = true, drift.Access, drift.Findings, drift.ActorsUnknown
	p.Changes, p.NotCompared = append(p.Changes, drift.Changes...), drift.NotCompared
	p.Notes = drift.Notes
}

// Drift returns the part of the plan that compares git with the live realm.
func (p *Plan) Drift() *Report {
	drift := p.Report
	drift.Access, drift.Findings, drift.Changes = p.LiveAccess, p.LiveFindings, p.With(diff.Pending, diff.Drift, diff.Extra)
	return &drift
}
