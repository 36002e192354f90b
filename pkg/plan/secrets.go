package plan

import (
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

// SecretResult says how a client's live secret compares with the one that it should have.
type SecretResult string

// The results.
const (
	SecretMatches   SecretResult = "matches"
	SecretDiffers   SecretResult = "differs"
	SecretNoKey     SecretResult = "no-key"    // the given file lacks the variable
	SecretEncrypted SecretResult = "encrypted" // the given file has only its key
	SecretHidden    SecretResult = "hidden"    // the server does not show it
)

// SecretCheck is the result for one client. It holds no value, and no hash of one.
type SecretCheck struct {
	Client   string       `json:"client"`
	Variable string       `json:"variable,omitempty"` // empty where the realm file itself states the secret
	Result   SecretResult `json:"result"`
}

// CompareSecrets compares each client's secret, whole, with the value of its variable. One that differs is drift.
func (l *Live) CompareSecrets(given map[string]realm.Secret) {
	variables := map[string]string{} // by the client's place in the file
	for _, p := range l.File.Placeholders() {
		if len(p.Path) == 3 && p.Path[0] == "clients" && p.Path[2] == "secret" && isSolePlaceholder(l.File.Realm.At(p.Path)) {
			variables[p.Path[1]] = p.Name
		}
	}
	uncompared := map[string]bool{}
	for _, gap := range l.Report.NotCompared {
		uncompared[gap.Name] = uncompared[gap.Name] || gap.Kind == realm.KindClient && gap.Reason == realm.Ignored
	}
	live := map[string]realm.Object{}
	for _, client := range l.Realm.SpelledAs(l.Git).Object.Objects("clients") {
		live[client.Text("clientId")] = client
	}
	compared, masks := map[string]bool{}, l.Realm.MasksSecrets || !l.Realm.ShowsSomeSecret()
	for i, client := range l.File.Realm.Objects("clients") {
		id := client.Text("clientId")
		if live[id] == nil || live[id].Bool("publicClient") || uncompared[id] {
			continue
		}
		result, ok := checkSecret(client, variables[strconv.Itoa(i)], live[id]["secret"], given, masks)
		if !ok {
			continue
		}
		l.Report.Secrets = append(l.Report.Secrets, result)
		compared[id] = result.Result == SecretMatches || result.Result == SecretDiffers
		if result.Result == SecretDiffers {
			l.Report.Changes = append(l.Report.Changes, Change{Change: diff.Change{
				Status: diff.Drift, Action: diff.Update, Ref: realm.Ref{Kind: realm.KindClient, Name: id},
				Path: []string{"secret"}, Before: realm.Mask, After: realm.Mask,
			}})
		}
	}
	slices.SortFunc(l.Report.Secrets, func(a, b SecretCheck) int { return strings.Compare(a.Client, b.Client) })
	slices.SortStableFunc(l.Report.Changes, func(a, b Change) int { return diff.Order(a.Change, b.Change) })
	l.Report.NotCompared = slices.DeleteFunc(l.Report.NotCompared, func(gap realm.Gap) bool {
		return gap.Kind == realm.KindClient && compared[gap.Name] && slices.Equal(gap.Path, []string{"secret"})
	})
}

func sealed(value any) realm.Secret {
	if secret, ok := value.(realm.Secret); ok {
		return secret
	}
	return realm.NewSecret(realm.Text(value))
}

func isSolePlaceholder(value any) bool {
	return sealed(value).Satisfies(func(text string) bool { _, sole := realm.SolePlaceholder(text); return sole })
}

// checkSecret takes the expected value from the secret's placeholder, or from the variable that the client's id
// gives, or else from the realm file. It reports false for a client of which none of them speaks.
func checkSecret(client realm.Object, variable string, live any, given map[string]realm.Secret, serverMasks bool) (SecretCheck, bool) {
	result := SecretCheck{Client: client.Text("clientId"), Variable: variable}
	if _, named := given[declare.SecretVariable(result.Client)]; variable == "" && named {
		result.Variable = declare.SecretVariable(result.Client)
	}
	expected, known := given[result.Variable]
	if result.Variable == "" {
		expected, known = client["secret"].(realm.Secret)
		if !known || expected.Masked() || expected.Satisfies(func(text string) bool { return len(realm.Placeholders(text)) > 0 }) {
			return result, false
		}
	}
	switch {
	case !known:
		result.Result = SecretNoKey
	case expected.Masked():
		result.Result = SecretEncrypted
	case sealed(live).Masked() && serverMasks:
		result.Result = SecretHidden
	case sealed(live) == expected:
		result.Result = SecretMatches
	default:
		result.Result = SecretDiffers
	}
	return result, true
}
