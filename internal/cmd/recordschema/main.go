// Command recordschema writes, for each supported Keycloak, the fields and providers that a realm may name.
// It asks the distribution's own classes, and needs a JDK.
//
//	go run ./internal/cmd/recordschema pkg/check/schemas
package main

import (
	_ "embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"realmsync/internal/kctest"
)

//go:embed Record.java
var recorder []byte

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: recordschema DIR")
	}
	for _, version := range kctest.Versions {
		if err := record(version, filepath.Join(os.Args[1], version+".json")); err != nil {
			log.Fatalf("Keycloak %s: %v", version, err)
		}
	}
}

func record(version, target string) error {
	home, err := kctest.Distribution(version)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "recordschema-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	source := filepath.Join(scratch, "Record.java")
	if err := os.WriteFile(source, recorder, 0o600); err != nil {
		return err
	}
	jars := []string{filepath.Join(home, "lib", "lib", "main", "*"), filepath.Join(home, "lib", "lib", "boot", "*")}
	java := exec.Command("java", "-cp", strings.Join(jars, string(os.PathListSeparator)), source)
	java.Stderr = os.Stderr
	schema, err := java.Output()
	if err != nil {
		return fmt.Errorf("running Record.java: %w", err)
	}
	return os.WriteFile(target, schema, 0o644)
}
