package check

import (
	"cmp"
	"slices"
	"time"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/diff"
	"realmsync/pkg/gateway"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

// Input is a realm with what is known around it. Only Realm and Baseline are required.
type Input struct {
	Realm    *normal.Realm
	Baseline *normal.Baseline
	Access   *access.Model   // of Realm; Run builds it if there is none
	File     *realmfile.File // that Realm was made of; nil for a live realm
	OnDisk   *realmfile.File // if File is a merged result: the file whose lines findings name

	Estate     *declare.Estate
	Base       *declare.Estate         // as the pull request's base has it: of two policies the stricter holds
	Gateways   []gateway.Gateway       // of Estate's resources
	SecretKeys map[string]realm.Secret // of the manifest that `secrets:` names; nil when it names none
	Now        time.Time

	Lagging      []realm.Ref   // objects that the merge would change in the file
	HandEdits    []realm.Ref   // managed objects that were edited in the file
	Restrictions []diff.Change // made on the server (Before), and lifted by delivering the file (After)
}

// scan is one run of the rules over one realm.
type scan struct {
	Input                                 // its Estate has the stricter policy
	proposed     *declare.Estate          // the Estate as it was given
	byKind       map[string][]realm.Entry // the objects of Realm
	byClass      map[string][]node        // the objects of File, by Keycloak's class
	skipped      []string                 // fields of File that the import drops whole
	schema       *schema
	viaConfigCLI bool // keycloak-config-cli, and not Keycloak's own import, reads the file

	stockNames, availableNames *inventory
	gatewayFacts               *gatewayFacts
	suggestions                int
	places

	rules    map[string]Rule // those that apply
	running  string
	findings []Finding
}

// Run applies every rule.
func Run(in Input) []Finding { return run(in, nil) }

// Leaks applies only the rules that the policy's promises about data rest on.
func Leaks(in Input) []Finding {
	return run(in, []string{"no-data", "forbidden-scope"})
}

// ImportRefusals applies only the rules that say whether Keycloak imports a file.
func ImportRefusals(in Input) []Finding {
	var codes []string
	for _, rule := range importRules() {
		codes = append(codes, rule.Code)
	}
	return run(in, codes)
}

// run applies the rules with the given codes, or for nil all.
func run(in Input, codes []string) []Finding {
	s := newScan(in)
	var order []Rule
	for _, group := range Groups() {
		if group.applies == nil || group.applies(in) {
			order = append(order, group.Rules...)
		}
	}
	for _, rule := range order {
		s.rules[rule.Code] = rule
	}
	for _, rule := range order {
		if s.running = rule.Code; rule.find != nil && (codes == nil || slices.Contains(codes, rule.Code)) {
			rule.find(s)
		}
	}
	s.applyExceptions()
	if codes != nil {
		s.findings = slices.DeleteFunc(s.findings, func(f Finding) bool { return !slices.Contains(codes, f.Code) })
	}
	sortFindings(s.findings)
	return s.findings
}

func newScan(in Input) *scan {
	s := &scan{
		Input: in, proposed: in.Estate, rules: map[string]Rule{}, findings: []Finding{},
		byKind: map[string][]realm.Entry{}, byClass: map[string][]node{},
	}
	for _, entry := range realm.Entries(in.Realm.Object) {
		s.byKind[entry.Kind] = append(s.byKind[entry.Kind], entry)
	}
	resources, restored := s.adoptStricterPolicy()
	if s.Access == nil || restored {
		s.Access = access.New(in.Realm.Object, resources)
	}
	if in.File != nil {
		s.schema = loadSchema(in.Baseline.Version)
		s.viaConfigCLI = s.filler() == declare.ByConfigCLI
	}
	return s
}

// report records a finding. Object and Message are required. Code, Severity and Fix default to the rule's,
// and Position to where the declaration of a managed object, or else the realm file, states Object and path.
func (s *scan) report(f Finding) {
	f.Code = cmp.Or(f.Code, s.running)
	rule := s.rules[f.Code]
	f.Severity, f.Fix = cmp.Or(f.Severity, rule.Severity), cmp.Or(f.Fix, rule.Fix)
	f.Blocking = f.Severity == Error
	if f.File == "" {
		f.Position = s.locate(f.Object, f.path)
	}
	s.findings = append(s.findings, f)
}

// fault reports a place in the file under a rule. An empty fix stands for the rule's own.
func (s *scan) fault(code string, at realm.Path, message, fix string) {
	s.reportAt(at, Finding{Code: code, Message: message, Fix: fix})
}

// self names the realm as an object.
func (s *scan) self() realm.Ref {
	return realm.Ref{Kind: realm.KindRealm, Name: s.Realm.Object.Text("realm")}
}

func (s *scan) top() node { return node{Object: s.File.Realm} }
