package realmfile

import (
	"maps"
	"strings"
	"testing"

	"realmsync/pkg/realm"
)

func TestReadSecrets(t *testing.T) {
	for text, want := range map[string]map[string]string{
		"kind: Secret\ndata: {A: YQ==, B: YQ==}\nstringData:\n  B: b\n  C: 007\n  D: ${D}\n---\nkind: ConfigMap\ndata: {E: e}": {"A": "a", "B": "b", "C": "007", "D": realm.Mask},
		`{"kind": "List", "items": [{"kind": "Secret", "data": {"A": "YQ=="}}]}`:                                               {"A": "a"},
		"kind: Secret\ndata:\n  A: ENC[AES256_GCM,data:x]\nstringData:\n  B: ENC[AES256_GCM,data:y]\nsops: {}":                 {"A": realm.Mask, "B": realm.Mask},
		"kind: SealedSecret\nspec:\n  encryptedData: {A: AgB}":                                                                 {"A": realm.Mask},
		"\uFEFF# why\r\n\r\nA=pa$word=#1\r\nexport B = 'b # c' # why\r\nC=\"x\\\"\r\ny\"\r\nD= # none\r\nE=ENC[x]":             {"A": "pa$word=#1", "B": "b # c", "C": "x\"\ny", "D": "", "E": realm.Mask},
		"": {},
	} {
		got, err := ReadSecrets("f", []byte(text))
		if err != nil || !maps.EqualFunc(got, want, func(a realm.Secret, b string) bool { return a == realm.NewSecret(b) }) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestReadSecretsRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"kind: Secret\ndata:\n  A: CANARY!\n": "f:3: the value of A under data is not base64",
		"kind: ConfigMap\n":                   "found no Secret",
		"A=1\n\nCANARY\n":                     "f:3: this line is not NAME=value",
		"A=\"CANARY\nB=1\n":                   "f:1: this line is not NAME=value",
	} {
		if _, err := ReadSecrets("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
