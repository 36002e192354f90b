// Package kctest runs real Keycloak servers on loopback for tests, benchmarks and the demo.
package kctest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Versions are the supported Keycloak versions, newest first.
var Versions = []string{"26.7.3", "26.6.4", "26.4.7"}

// Distribution returns the folder of a built Keycloak, and fetches it with Maven the first time.
func Distribution(version string) (string, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache := cmp.Or(os.Getenv("REALMSYNC_TEST_CACHE"), filepath.Join(userCache, "realmsync"))
	name := "keycloak-" + version
	home := filepath.Join(cache, name)
	if _, err := os.Stat(home); err == nil {
		return home, nil
	}
	if err := os.MkdirAll(cache, 0o750); err != nil {
		return "", err
	}
	// Build aside and rename, so that an interrupted fetch never looks complete.
	staging, err := os.MkdirTemp(cache, "fetch-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	fmt.Fprintf(os.Stderr, "fetching Keycloak %s into %s\n", version, cache)
	for _, step := range [][]string{
		{"mvn", "-q", "-B", "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy",
			"-Dartifact=org.keycloak:keycloak-quarkus-dist:" + version + ":zip", "-DoutputDirectory=" + staging},
		{"unzip", "-q", "keycloak-quarkus-dist-" + version + ".zip"},
		{filepath.Join(staging, name, "bin", "kc.sh"), "build", "--db=dev-mem"},
	} {
		command := exec.Command(step[0], step[1:]...)
		command.Dir = staging
		if output, err := command.CombinedOutput(); err != nil {
			return "", fmt.Errorf("fetching Keycloak needs Java 17 or newer, Maven and unzip: %s: %w\n%s", step[0], err, output)
		}
	}
	return home, os.Rename(filepath.Join(staging, name), home)
}
