package splice

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func unified(before, after string) string {
	return Unified(Side{"a/f", before, before}, Side{"b/f", after, after})
}

func TestUnifiedShowsAnAddedObjectWhole(t *testing.T) {
	object := func(name string) string { return "  {\n    " + name + "\n  },\n" }
	got := unified("[\n"+object("a")+object("c")+"]", "[\n"+object("a")+object("b")+object("c")+"]")
	if want := "--- a/f\n+++ b/f\n@@ -2,6 +2,9 @@\n   {\n     a\n   },\n+  {\n+    b\n+  },\n   {\n     c\n   },\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestGitAppliesUnified(t *testing.T) {
	random, folder := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	var patch strings.Builder
	wanted := map[string]string{}
	for i := range 200 {
		var before, after strings.Builder
		distinct := 2 + random.IntN(60)
		for range []int{3, 40, 3000}[i%3] {
			line := strings.Repeat(" ", random.IntN(2)) + fmt.Sprintln(random.IntN(distinct))
			roll := random.IntN(12)
			if roll != 0 {
				before.WriteString(line)
			}
			if roll != 1 {
				after.WriteString(line)
			}
		}
		name, a, b := fmt.Sprint(i), before.String()+"end"[:3*(i%2)], after.String()+"end"[:3*(i/2%2)]
		if err := os.WriteFile(filepath.Join(folder, name), []byte(a), 0o600); err != nil {
			t.Fatal(err)
		}
		wanted[name] = b
		patch.WriteString(Unified(Side{"a/" + name, a, a}, Side{"b/" + name, b, b}))
	}
	apply := exec.Command("git", "apply", "--whitespace=nowarn")
	apply.Dir, apply.Stdin = folder, strings.NewReader(patch.String())
	if output, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, want := range wanted {
		if got, _ := os.ReadFile(filepath.Join(folder, name)); string(got) != want {
			t.Errorf("file %s differs", name)
		}
	}
}
