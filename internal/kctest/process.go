package kctest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

const startTimeout = 8 * time.Minute

// Startup is what a new server imports as it starts.
type Startup struct {
	Files map[string][]byte // by file name, such as demo-realm.json
	Env   []string          // NAME=value, to fill the files' placeholders
}

// Process is a server that this program started.
type Process struct {
	Server
	home    string
	command *exec.Cmd
	exited  chan struct{}
}

// Start starts a throwaway server with an in-memory database and the account admin/admin.
func Start(version string, startup Startup) (*Process, error) {
	dist, err := Distribution(version)
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "keycloak-")
	if err != nil {
		return nil, err
	}
	p := &Process{Server: Server{Version: version}, home: home, exited: make(chan struct{})}
	if err = layOutHome(home, dist, startup.Files); err == nil {
		err = p.launch(startup.Env)
	}
	if err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

// layOutHome gives each server its own data folder over the shared libraries.
func layOutHome(home, dist string, files map[string][]byte) error {
	for _, dir := range []string{"bin", "conf"} {
		if err := os.CopyFS(filepath.Join(home, dir), os.DirFS(filepath.Join(dist, dir))); err != nil {
			return err
		}
	}
	for _, dir := range []string{"lib", "providers", "themes"} {
		if err := os.Symlink(filepath.Join(dist, dir), filepath.Join(home, dir)); err != nil {
			return err
		}
	}
	imports := filepath.Join(home, "data", "import")
	if err := os.MkdirAll(imports, 0o750); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(imports, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (p *Process) launch(env []string) error {
	port, err := FreePort()
	if err != nil {
		return err
	}
	log, err := os.Create(p.LogPath())
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	p.URL = "http://127.0.0.1:" + strconv.Itoa(port)
	command := exec.Command(filepath.Join(p.home, "bin", "kc.sh"), "start", "--optimized", "--import-realm",
		"--http-enabled=true", "--http-host=127.0.0.1", "--http-port="+strconv.Itoa(port),
		"--hostname-strict=false", "--cache=local")
	command.Env = append(os.Environ(), "KC_BOOTSTRAP_ADMIN_USERNAME=admin", "KC_BOOTSTRAP_ADMIN_PASSWORD=admin",
		"JAVA_OPTS_KC_HEAP=-Xms256m -Xmx3g")
	command.Env = append(command.Env, env...)
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return err
	}
	p.command = command
	go func() { _ = command.Wait(); close(p.exited) }()
	return p.awaitReady()
}

func (p *Process) awaitReady() error {
	deadline := time.After(startTimeout)
	for {
		if response, err := http.Get(p.URL + "/realms/master"); err == nil {
			_ = response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return nil
			}
		}
		select {
		case <-time.After(250 * time.Millisecond):
			continue
		case <-p.exited:
		case <-deadline:
		}
		log, _ := os.ReadFile(p.LogPath())
		return fmt.Errorf("the Keycloak %s server did not start:\n%s", p.Version, log)
	}
}

// LogPath is the file that holds the server's output.
func (p *Process) LogPath() string { return filepath.Join(p.home, "server.log") }

// Stop ends the server and removes its files.
func (p *Process) Stop() {
	if p.command != nil {
		// From 26.7 kc.sh stays the parent of Java, and passes this on. Killing it would leave the server running.
		_ = p.command.Process.Signal(syscall.SIGTERM)
		<-p.exited
	}
	_ = os.RemoveAll(p.home)
}

// FreePort returns a loopback port that nothing listens on.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return int(listener.Addr().(*net.TCPAddr).AddrPort().Port()), listener.Close()
}
