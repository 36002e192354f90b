//go:build chromium

package bundle

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// browser drives one tab of headless Chromium through the DevTools protocol, on a pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int

	loaded   bool
	requests []string // each address that the tab asked for
	faults   []string // exceptions, and what the page's policy refused
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	profile, err := os.MkdirTemp("", "chromium-")
	if err != nil {
		t.Fatal(err)
	}
	arguments := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + profile, "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox")
	}
	theirInput, commands, _ := os.Pipe()
	replies, theirOutput, _ := os.Pipe()
	command := exec.Command("chromium", arguments...)
	command.ExtraFiles = []*os.File{theirInput, theirOutput}
	if err := command.Start(); err != nil {
		t.Fatalf("this test needs Chromium on PATH: %v", err)
	}
	_, _ = theirInput.Close(), theirOutput.Close()
	_ = replies.SetReadDeadline(time.Now().Add(5 * time.Minute))
	t.Cleanup(func() {
		_ = commands.Close() // which ends the browser
		stuck := time.AfterFunc(20*time.Second, func() { _ = command.Process.Kill() })
		_ = command.Wait()
		stuck.Stop()
		_ = os.RemoveAll(profile)
	})
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", "url", "about:blank")["targetId"]
	b.session, _ = b.call("Target.attachToTarget", "targetId", target, "flatten", true)["sessionId"].(string)
	for _, domain := range []string{"Network", "Page", "Runtime", "Log"} {
		b.call(domain + ".enable")
	}
	return b
}

type message struct {
	ID     int
	Method string
	Error  json.RawMessage
	Result map[string]any
	Params struct{ Request struct{ URL string } }
}

func (b *browser) receive() message {
	b.t.Helper()
	data, err := b.replies.ReadBytes(0)
	var m message
	if err != nil || json.Unmarshal(data[:len(data)-1], &m) != nil || m.Error != nil {
		b.t.Fatalf("Chromium answered %q: %v", data, err)
	}
	switch m.Method {
	case "Network.requestWillBeSent":
		b.requests = append(b.requests, m.Params.Request.URL)
	case "Runtime.exceptionThrown", "Log.entryAdded":
		b.faults = append(b.faults, string(data))
	case "Page.loadEventFired":
		b.loaded = len(b.requests) > 0
	}
	return m
}

// call takes the parameters as names and values in turn.
func (b *browser) call(method string, pairs ...any) map[string]any {
	b.t.Helper()
	parameters := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		parameters[pair[0].(string)] = pair[1]
	}
	b.lastID++
	command, _ := json.Marshal(map[string]any{"id": b.lastID, "sessionId": b.session, "method": method, "params": parameters})
	_, _ = b.commands.Write(append(command, 0))
	for {
		if m := b.receive(); m.ID == b.lastID {
			return m.Result
		}
	}
}

// open shows the page, and fails if that asks for anything but the page itself or raises a fault.
func (b *browser) open(page []byte) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "report.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.loaded, b.requests = false, nil
	for b.call("Page.navigate", "url", "file://"+path); !b.loaded; {
		b.receive()
	}
	b.wantQuiet()
}

func (b *browser) wantQuiet() {
	b.t.Helper()
	if len(b.requests) != 1 || len(b.faults) > 0 {
		b.t.Fatalf("requests: %q; faults: %q", b.requests, b.faults)
	}
}

func (b *browser) want(expression string, want any) {
	b.t.Helper()
	reply := b.call("Runtime.evaluate", "expression", expression, "returnByValue", true)
	got, _ := json.Marshal(reply["result"].(map[string]any)["value"])
	if wanted, _ := json.Marshal(want); string(got) != string(wanted) {
		b.t.Errorf("%s\ngives %s, want %s %v", expression, got, wanted, reply["exceptionDetails"])
	}
}

const pageHelpers = `
var all = selector => [...document.querySelectorAll(selector)];
var shown = selector => all(selector).filter(element => element.checkVisibility());
var enter = (selector, value) => {
  const field = document.querySelector(selector);
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
};
`

func TestPageInChromium(t *testing.T) {
	b := startBrowser(t)

	b.open(written(t, sampleReview(hostileNames), "report.html"))
	b.want(pageHelpers+`[window.hacked ?? 0, all("script").length, all("img").length]`, []int{0, 1, 0})
	b.want(`all("#table-clients tbody td:first-child").map(cell => cell.textContent)`, hostileNames)
	b.want(`all("#graph text.row").length + all("#graph .box").length`, len(hostileNames))
	b.want(`all("a").filter(a => !document.getElementById(a.getAttribute("href").slice(1))).length`, 0)
	b.want(`enter("#table-clients input", "ZOE"); shown("#table-clients tbody td:first-child").map(cell => cell.textContent)`, []string{"Zoë 東京"})
	b.wantQuiet()

	b.open(written(t, sampleReview(numbered(500)), "report.html"))
	const rows = `shown("#table-grants tbody tr").length`
	b.want(pageHelpers+rows, 25)
	b.want(`enter("#table-grants select[aria-label=Access]", "indirect"); all("#table-grants output")[0].textContent`, "499 of 999 rows, filtered by Access: indirect")
	b.want(`all("#table-grants button")[0].click();`+rows, 499)
	b.want(`enter("#table-grants input", "agent-0042");`+rows, 2)
	b.want(`shown("#agent-400").length`, 0)
	b.want(`all('a[href="#agent-400"]')[0].click(); shown("#agent-400").length`, 1)
	b.call("Emulation.setEmulatedMedia", "media", "print")
	b.want(`[shown("article").length, shown("#table-clients tbody tr").length, shown("nav").length]`, []int{500, 500, 0})
	b.wantQuiet()
}
