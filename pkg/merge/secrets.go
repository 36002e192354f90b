package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

// SecretExampleFile lies beside realmsync.yaml.
const SecretExampleFile = "secret.example.yaml"

const exampleOpening = "# Written by realmsync:"

// Secret is a variable that must be set where the realm is imported. It holds no value.
type Secret struct {
	Variable string `json:"variable"`
	ClientID string `json:"client"`
}

// secretVariable names the placeholder that is a client's secret, or is "".
func secretVariable(client realm.Object) string {
	if p, ok := realm.SolePlaceholder(client.Text("secret")); ok && !p.KeycloakOwn() && (p.Form != realm.ConfigCLI || p.Lookup == "env") {
		return p.Name
	}
	return ""
}

func secretsOf(document realm.Object, id string) []Secret {
	var secrets []Secret
	for _, client := range document.Objects("clients") {
		if variable := secretVariable(client); variable != "" && isManaged(client, id) {
			secrets = append(secrets, Secret{Variable: variable, ClientID: client.Text("clientId")})
		}
	}
	slices.SortFunc(secrets, func(a, b Secret) int {
		return cmp.Or(cmp.Compare(a.Variable, b.Variable), cmp.Compare(a.ClientID, b.ClientID))
	})
	return secrets
}

// SecretExample returns the text of secret.example.yaml: a Kubernetes Secret with each variable and no value.
func SecretExample(config *declare.Config, secrets []Secret) []byte {
	use := "Give it to the Keycloak container with envFrom."
	switch config.Placeholders {
	case declare.ByFlux:
		use = "Name it under postBuild.substituteFrom in the Flux Kustomization."
	case declare.ByConfigCLI:
		use = "Give it to the keycloak-config-cli container with envFrom."
	default:
	}
	text := fmt.Appendf(nil, exampleOpening+` the secrets of the clients that it manages. Do not put values here.
# Copy it, fill each value (openssl rand -hex 32), and keep the copy out of git or encrypt it.
# %s
apiVersion: v1
kind: Secret
metadata:
  name: %s
stringData:`, use, SecretName(config))
	if len(secrets) == 0 {
		text = append(text, " {}"...)
	}
	for i, secret := range secrets {
		if i == 0 || secret.Variable != secrets[i-1].Variable {
			text = fmt.Appendf(text, "\n  %s: \"\"", secret.Variable)
		}
	}
	return append(text, '\n')
}

// IsSecretExample reports whether a text is one that SecretExample gave, with no value filled in since.
func IsSecretExample(text []byte) bool {
	_, variables, _ := strings.Cut(string(text), "stringData:")
	for line := range strings.Lines(variables) {
		if line = strings.TrimSpace(line); strings.Contains(line, ":") && !strings.HasSuffix(line, `: ""`) {
			return false
		}
	}
	return strings.HasPrefix(strings.TrimPrefix(string(text), "\uFEFF"), exampleOpening)
}

// SecretName is the name of the Kubernetes Secret in the example.
func SecretName(config *declare.Config) string {
	return strings.Trim(strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(config.ID))+"-client-secrets", "-")
}
