package realmfile

import (
	"encoding/base64"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
	"realmsync/pkg/yamltext"
)

// ReadSecrets reads variables from Kubernetes Secrets (plain, SOPS or sealed) or from an env file.
// Where a value is encrypted, or is itself a placeholder, only its key is known, and the Secret is Masked.
func ReadSecrets(name string, text []byte) (map[string]realm.Secret, error) {
	if err := yamltext.CheckSize(name, len(text)); err != nil {
		return nil, err
	}
	if !hasExtension(name, ".json", ".yaml", ".yml") && isEnvFile(string(text)) {
		variables, err := ReadEnv(name, text)
		values := make(map[string]realm.Secret, len(variables))
		for key, value := range variables {
			values[key] = secretOf(value)
		}
		return values, err
	}
	source, err := parseText(name, string(text))
	if err != nil {
		return nil, blameText(name, string(text), 0, len(text), err)
	}
	r := secretReader{name: name, source: source, values: map[string]realm.Secret{}}
	for i := range source.Documents {
		eachObject(&source.Documents[i], r.manifest)
	}
	if !r.found {
		r.problems.Add(problem.Position{File: name}, "found no Secret or SealedSecret in this file", "give the manifest of one, or a file of NAME=value lines")
	}
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	return r.values, nil
}

type secretReader struct {
	name     string
	source   *splice.Source
	values   map[string]realm.Secret
	found    bool
	problems problem.List
}

func (r *secretReader) manifest(manifest *splice.Node) {
	switch kind := manifest.Get("kind").Scalar(); {
	case kind == "SealedSecret":
		for _, data := range []*splice.Node{manifest.Get("spec", "template", "data"), manifest.Get("spec", "encryptedData")} {
			for key := range data.Members() {
				r.values[key] = realm.NewSecret(realm.Mask)
			}
		}
	case kind == string(Secret), isEncrypted(kind): // Unless told otherwise, SOPS encrypts the kind too.
		for key, member := range manifest.Get("data").Members() {
			r.values[key] = r.decoded(member)
		}
		for key, member := range manifest.Get("stringData").Members() {
			r.values[key] = secretOf(r.written(member))
		}
	default:
		return
	}
	r.found = true
}

// written returns a value as it was typed, also where YAML reads a number or a boolean.
func (r *secretReader) written(member *splice.Node) string {
	if value := member.Resolved(); value.Kind == splice.Number || value.Kind == splice.Bool {
		return r.source.Text[value.Start:value.End]
	}
	return member.Scalar()
}

func (r *secretReader) decoded(member *splice.Node) realm.Secret {
	text := r.written(member)
	if secret := secretOf(text); secret.Masked() {
		return secret
	}
	value, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		r.problems.Add(positionAt(r.name, lineStarts(r.source.Text), member.Entry), "the value of "+member.Key+" under data is not base64", "encode it, or move it under stringData")
	}
	return realm.NewSecret(string(value))
}

func isEncrypted(text string) bool { return strings.HasPrefix(text, "ENC[") }

func secretOf(text string) realm.Secret {
	if _, unfilled := realm.SolePlaceholder(text); unfilled || isEncrypted(text) {
		text = realm.Mask
	}
	return realm.NewSecret(text)
}
