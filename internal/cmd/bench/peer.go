package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"realmsync/pkg/keycloak"
)

// peerPackages are the peer's versions on conda-forge.
var peerPackages = []string{"opentofu=1.11.5", "terraform-provider-keycloak=5.7.0"}

// providerSource is the name under which conda-forge's package files the provider. No registry is asked for it.
const providerSource = "registry.terraform.io/hashicorp/keycloak"

// installPeer returns a conda prefix that holds OpenTofu and its Keycloak provider.
func installPeer(ctx context.Context, prefix string) (string, error) {
	if prefix == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		prefix = filepath.Join(cache, "realmsync", "bench-peer")
	}
	if _, err := os.Stat(filepath.Join(prefix, "plugins", providerSource)); err == nil {
		return filepath.Abs(prefix)
	}
	install := exec.CommandContext(ctx, "micromamba", append([]string{"create", "-q", "-y", "-p", prefix, "-c", "conda-forge"}, peerPackages...)...)
	if output, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot install %q with micromamba: %w\n%s", peerPackages, err, output)
	}
	return filepath.Abs(prefix)
}

// peer is an OpenTofu folder whose configuration and state hold the same objects as the realm.
type peer struct {
	prefix, dir string
	account     keycloak.Config
}

// prepare writes configuration and state, and lets OpenTofu fill the state from the server, as an import would.
// Each timed plan then proves, by its exit code, that all three agree.
func (p peer) prepare(ctx context.Context, resources []resource) error {
	blocks := map[string]map[string]fields{}
	var stored []fields
	for i, r := range resources {
		name := fmt.Sprintf("r%d", i)
		if blocks[r.kind] == nil {
			blocks[r.kind] = map[string]fields{}
		}
		blocks[r.kind][name] = r.fields
		state := fields{"id": r.id}
		for _, part := range []fields{r.fields, providerDefaults(r.kind)} {
			for key, value := range part {
				state[key] = value
			}
		}
		stored = append(stored, fields{
			"mode": "managed", "type": r.kind, "name": name, "provider": fmt.Sprintf("provider[%q]", providerSource),
			"instances": []fields{{"schema_version": 0, "attributes": state}},
		})
	}
	configuration := fields{
		"terraform": fields{"required_providers": fields{"keycloak": fields{"source": providerSource}}},
		"provider":  fields{"keycloak": fields{"client_timeout": 120}},
		"resource":  blocks,
	}
	if err := errors.Join(
		os.MkdirAll(p.dir, 0o750),
		writeJSON(filepath.Join(p.dir, "main.tf.json"), configuration),
		writeJSON(filepath.Join(p.dir, "terraform.tfstate"), fields{"version": 4, "serial": 1, "lineage": "bench", "resources": stored}),
	); err != nil {
		return err
	}
	for _, step := range [][]string{
		{"init", "-no-color", "-plugin-dir", filepath.Join(p.prefix, "plugins")},
		{"apply", "-no-color", "-refresh-only", "-auto-approve", "-parallelism=16"},
	} {
		if _, err := run(ctx, p.dir, p.environment(p.account.URL), append([]string{p.program()}, step...)...); err != nil {
			return err
		}
	}
	return nil
}

// providerDefaults are the settings that the provider keeps in its state and never reads from the server.
func providerDefaults(kind string) fields {
	switch kind {
	case "keycloak_openid_client", "keycloak_role", "keycloak_user":
		return fields{"import": false}
	case "keycloak_group_roles", "keycloak_user_roles", "keycloak_user_groups":
		return fields{"exhaustive": true}
	}
	return nil
}

func (p peer) program() string { return filepath.Join(p.prefix, "bin", "tofu") }

func (p peer) environment(url string) []string {
	return append(credentials(p.account, url), "TF_CLI_CONFIG_FILE="+os.DevNull, "TF_IN_AUTOMATION=1")
}

func (p peer) plan(url string, parallelism int) command {
	return command{
		arguments: []string{p.program(), "plan", "-no-color", "-concise", "-lock=false", "-detailed-exitcode", fmt.Sprintf("-parallelism=%d", parallelism)},
		dir:       p.dir, env: p.environment(url),
	}
}

func writeJSON(path string, value any) error {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
