package audit

import (
	"cmp"
	"slices"

	"realmsync/pkg/access"
	"realmsync/pkg/check"
	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// Input is the realm under review, with what is known around it.
type Input struct {
	Manifest Manifest // what the caller knows: New adds the realm's name, the gaps and the verdict on completeness
	Realm    *normal.Realm
	Access   *access.Model
	File     *normal.Realm   // what a live Realm was compared with, or nil
	Estate   *declare.Estate // or nil
	Findings []check.Finding
	Drift    Drift
}

// New makes the review, but for its Period.
func New(in Input) *Review {
	r := &Review{Manifest: completeManifest(in), Findings: findings(in.Findings), Exceptions: exceptions(in), Drift: differences(in.Drift)}
	declared := declarationsOf(in.Estate)
	r.Edges = edges(in.Access, declared)
	r.Clients = clients(in, r.Edges)
	r.Grants = grants(in.Access, r.Clients, declared)
	r.Resources = resources(in.Access, r.Grants)
	r.Roles, r.Holders = holders(in.Access, in.Realm.Object)
	exported := in.Realm.Export()
	r.Realm, r.Record = configuration(in, exported), record(in, exported, r.Holders)
	return r
}

func findings(found []check.Finding) []Finding {
	order := []check.Severity{check.Error, check.Warning, check.Note}
	var rows []Finding
	for _, f := range slices.SortedStableFunc(slices.Values(found), func(a, b check.Finding) int {
		return cmp.Or(slices.Index(order, a.Severity)-slices.Index(order, b.Severity), cmp.Compare(a.Identity(), b.Identity()))
	}) {
		row := Finding{Severity: string(f.Severity), Code: f.Code, Object: f.Object.String(), Message: f.Message, Fix: f.Fix, Excepted: f.Excuse != nil}
		if f.Object.Kind == realm.KindClient {
			row.Client = f.Object.Name
		}
		rows = append(rows, row)
	}
	return rows
}
