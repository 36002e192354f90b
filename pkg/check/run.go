package check

import (
	"cmp"
	"time"

	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// Input is a realm with what is known around it. Only Realm and Baseline are required.
type Input struct {
	Realm      *normal.Realm
	Baseline   *normal.Baseline
	SecretKeys map[string]realm.Secret // of the manifest that `secrets:` names; nil when it names none
	Now        time.Time
}

// scan is one run of the rules over one realm.
type scan struct {
	Input
	byKind map[string][]realm.Entry // the objects of Realm

	rules    map[string]Rule
	running  string
	findings []Finding
}

// Run applies every rule.
func Run(in Input) []Finding {
	s := &scan{Input: in, byKind: map[string][]realm.Entry{}, rules: map[string]Rule{}, findings: []Finding{}}
	for _, entry := range realm.Entries(in.Realm.Object) {
		s.byKind[entry.Kind] = append(s.byKind[entry.Kind], entry)
	}
	groups := Groups()
	for _, group := range groups {
		for _, rule := range group.Rules {
			s.rules[rule.Code] = rule
		}
	}
	for _, group := range groups {
		for _, rule := range group.Rules {
			if rule.find != nil && (group.applies == nil || group.applies(in)) {
				s.running = rule.Code
				rule.find(s)
			}
		}
	}
	sortFindings(s.findings)
	return s.findings
}

// report records a finding. Object and Message are required. Code, Severity and Fix default to the rule's,
// and Position to where the realm file, or the declaration of a managed object, states Object and path.
func (s *scan) report(f Finding) {
	f.Code = cmp.Or(f.Code, s.running)
	rule := s.rules[f.Code]
	f.Severity, f.Fix = cmp.Or(f.Severity, rule.Severity), cmp.Or(f.Fix, rule.Fix)
	f.Blocking = f.Severity == Error
	s.findings = append(s.findings, f)
}
