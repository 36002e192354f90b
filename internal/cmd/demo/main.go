// Command demo tells realmsync's story on a throwaway Keycloak and a temporary repository. Run it from the checkout's root.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"realmsync/internal/estates"
	"realmsync/internal/gittest"
	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

const (
	realmName = "classic-models"
	returns   = "name: returns\nsurfaces: [conversational]\nmcp_servers: [sales]\nscopes: [sales:read]\nowner: customer-care\n"
)

// demo does nothing more once a step has failed.
type demo struct {
	ctx          context.Context
	program, dir string
	server       *kctest.Process
	credentials  []string
	err          error
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	home, err := os.MkdirTemp("", "realmsync-demo-")
	if err != nil {
		return err
	}
	d := &demo{ctx: ctx, program: filepath.Join(home, "realmsync"), dir: "."}
	d.quietly("go", "build", "-o", d.program, "./cmd/realmsync")
	d.dir = filepath.Join(home, "repository")
	d.do(func() error { return os.CopyFS(d.dir, os.DirFS(filepath.Join("declarations", realmName))) })
	d.quietly("git", "init", "-q", "-b", "main")
	d.commit("Start")
	d.tell()
	if d.server != nil {
		d.server.Stop()
	}
	if d.err == nil {
		fmt.Printf("\nKeycloak has stopped. The repository and the review stay in %s.\n", home)
	}
	return errors.Join(d.err, os.RemoveAll(d.program))
}

func (d *demo) tell() {
	d.say("The declaration of ventes has gained a scope. What does that mean?")
	d.realmsync(0, "plan")
	d.realmsync(0, "apply")

	d.say("Keycloak starts, and imports the committed realm. realmsync gets a view-only account.")
	d.deliver()
	d.realmsync(0, "drift")

	d.say("A new agent is one small file.\n\n" + returns)
	d.do(func() error {
		return os.WriteFile(filepath.Join(d.dir, "agents", "returns.yaml"), []byte(returns), 0o600)
	})
	d.commit("Declare the returns agent")
	d.realmsync(0, "apply")
	d.realmsync(0, "explain", "chat", "assistant", "returns", "sales", "--user", "alice")

	d.say("The commit has not arrived: it is pending, which is not drift.")
	d.realmsync(2, "drift")
	d.say("Keycloak restarts with the new file.")
	d.deliver()
	d.realmsync(0, "drift")

	d.say("In the console, someone gives the assistant data, and shortens the realm's tokens.")
	link := d.id("/clients", "classic-models-agent-assistant") + "/optional-client-scopes/" + d.id("/client-scopes", "sales:read")
	d.admin(http.MethodPut, "/clients/"+link, nil)
	d.admin(http.MethodPut, "", realm.Object{"accessTokenLifespan": 120})
	d.realmsync(2, "drift")

	d.say("The lifespan is worth keeping. The scope is taken away again.")
	d.realmsync(0, "pull", "realm")
	d.admin(http.MethodDelete, "/clients/"+link, nil)
	d.realmsync(0, "drift")

	d.say("The auditor gets a page, a workbook and CSV files.")
	d.realmsync(0, "export", "--out", "../review", "--since", "HEAD~4")
}

func (d *demo) do(step func() error) {
	if d.err == nil {
		d.err = step()
	}
}

func (d *demo) say(text string) {
	d.do(func() error { _, err := fmt.Printf("\n## %s\n", strings.TrimSpace(text)); return err })
}

func (d *demo) command(name string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(d.ctx, name, arguments...)
	// The user's own server must play no part.
	own := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "KEYCLOAK_") })
	command.Dir, command.Env, command.Stderr = d.dir, slices.Concat(own, gittest.Env, d.credentials), os.Stderr
	return command
}

func (d *demo) quietly(name string, arguments ...string) (output []byte) {
	d.do(func() (err error) { output, err = d.command(name, arguments...).Output(); return err })
	return output
}

func (d *demo) commit(message string) {
	d.quietly("git", "add", "-A")
	d.quietly("git", "commit", "-q", "-m", message)
}

func (d *demo) realmsync(exit int, arguments ...string) {
	d.do(func() error {
		fmt.Printf("\n$ realmsync %s\n", strings.Join(arguments, " "))
		command := d.command(d.program, arguments...)
		command.Stdout = os.Stdout
		if err := command.Run(); command.ProcessState == nil || command.ProcessState.ExitCode() != exit {
			return errors.Join(fmt.Errorf("realmsync %s should exit %d", arguments[0], exit), err)
		}
		return nil
	})
}

// deliver starts a new server on what build prints.
func (d *demo) deliver() {
	built := d.quietly(d.program, "build")
	d.do(func() error {
		file, err := realmfile.Parse("realm.json", built, "")
		if err != nil {
			return err
		}
		if d.server != nil {
			d.server.Stop()
		}
		startup := kctest.Startup{Files: map[string][]byte{realmName + "-realm.json": built}, Env: estates.Environment(file.Realm)}
		if d.server, err = kctest.Start(kctest.Versions[0], startup); err != nil {
			return err
		}
		viewer, _, err := d.server.AddViewer("master", realmName)
		d.credentials = kctest.Environment(viewer)
		return err
	})
}

func (d *demo) admin(method, path string, body any) (reply kctest.Reply) {
	d.do(func() (err error) { reply, err = d.server.Call(method, "/"+realmName+path, body); return err })
	return reply
}

func (d *demo) id(collection, name string) string {
	list, _ := realm.Decode(d.admin(http.MethodGet, collection, nil).Body)
	for _, object := range (realm.Object{"": list}).Objects("") {
		if object.Identity() == name {
			return object.Text("id")
		}
	}
	return ""
}
