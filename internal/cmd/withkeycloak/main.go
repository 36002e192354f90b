// Command withkeycloak runs a command beside a throwaway Keycloak, whose address it passes in the environment.
//
//	withkeycloak [-versions 26.7.3,26.4.7|all] COMMAND [ARGUMENT...]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"realmsync/internal/kctest"
)

func main() {
	list := flag.String("versions", kctest.Versions[0], "Keycloak versions to run the command on, one after another, or all")
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	versions := strings.Split(*list, ",")
	if *list == "all" {
		versions = kctest.Versions
	}
	for _, version := range versions {
		if err := run(version, flag.Args()); err != nil {
			fmt.Fprintf(os.Stderr, "with Keycloak %s: %v\n", version, err)
			os.Exit(1)
		}
	}
}

func run(version string, arguments []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := kctest.Start(version, kctest.Startup{})
	if err != nil {
		return err
	}
	defer server.Stop()
	fmt.Fprintf(os.Stderr, "Keycloak %s is at %s; its log is %s\n", version, server.URL, server.LogPath())
	command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
	command.Env = append(os.Environ(), kctest.URLVariable+"="+server.URL, kctest.VersionVariable+"="+version)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}
