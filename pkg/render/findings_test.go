package render

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"realmsync/pkg/check"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

var awkwardFindings = []check.Finding{
	{Code: "unknown-field", Severity: check.Error, Blocking: true, Position: problem.Position{File: "é dir/a,b:c.yaml", Line: 3},
		Object: realm.Ref{Kind: "client", Name: "a\n::error::b"}, Message: "100% [x](y)", Fix: "Mend it."},
	{Code: "implicit-flow", Severity: check.Warning, Existing: true, Object: realm.Ref{Kind: "client", Name: "live"}, Message: "m", Fix: "F."},
	{Code: "redirect-any-host", Severity: check.Error, Position: problem.Position{File: "realm.json"}, Message: "m", Fix: "F.",
		Excuse: &check.Excuse{Owner: "platform", Reason: "retiring", Expires: "2027-03-31"}},
}

// sarifSchema returns the schema of OASIS, which go-sarif holds in a constant that it does not export.
func sarifSchema(t *testing.T) gojsonschema.JSONLoader {
	t.Helper()
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	return gojsonschema.NewStringLoader(strings.Split(string(text), "`")[1])
}

func TestSARIFIsValid(t *testing.T) {
	for _, findings := range [][]check.Finding{nil, awkwardFindings} {
		var out bytes.Buffer
		if err := SARIF(&out, findings); err != nil {
			t.Fatal(err)
		}
		result, err := gojsonschema.Validate(sarifSchema(t), gojsonschema.NewBytesLoader(out.Bytes()))
		if err != nil || !result.Valid() {
			t.Fatalf("%v %v\n%s", err, result, &out)
		}
		report, err := sarif.FromBytes(out.Bytes())
		if err != nil || len(report.Runs[0].Results) != len(findings) || len(report.Runs[0].Tool.Driver.Rules) != len(findings) {
			t.Fatalf("%v\n%s", err, &out)
		}
		if findings != nil && !strings.Contains(out.String(), `"uri": "%C3%A9%20dir/a,b:c.yaml"`) {
			t.Errorf("the path is no URI:\n%s", &out)
		}
	}
}

func TestAnnotationsKeepNamesAsText(t *testing.T) {
	const want = `::error file=é dir/a%2Cb%3Ac.yaml,line=3,title=unknown-field::client/a\n::error::b: 100%25 [x](y). Mend it.
::notice title=implicit-flow::client/live: m. F.
1 blocking error, 1 finding from before this change, 1 finding under an exception.
`
	if got := Annotations(awkwardFindings); got != want {
		t.Errorf("got\n%s", got)
	}
}
