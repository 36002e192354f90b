package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"realmsync/pkg/access"
	"realmsync/pkg/audit"
)

// hostileNames would run, or change, if a format took them for anything but text.
var hostileNames = []string{
	"=cmd()", "+1+1", "-2", "@SUM(A1)", " =1", "a;=cmd()", "_x0041_", "007", "Zoë 東京", `"quoted", twice`,
	`<script>window.hacked=1</script>`, `"><img src="missing.png" onerror="window.hacked=1">`, `</title></svg><b>`,
}

// sampleReview has an agent for each name. Each calls the next, and holds a resource of the same name.
func sampleReview(names []string) *audit.Review {
	r := &audit.Review{
		Manifest: audit.Manifest{Realm: names[len(names)-1], State: audit.LiveState, Complete: true, File: "realm.json", Time: time.Unix(0, 0)},
		Period:   &audit.Period{Since: names[0]},
	}
	var indirect []audit.Grant
	for i, name := range names {
		r.Clients = append(r.Clients, audit.Client{ID: name, Agent: true, Enabled: true, Owner: name, Description: name})
		r.Resources = append(r.Resources, audit.Resource{Name: name, Audience: name, Scopes: []string{name}})
		r.Grants = append(r.Grants, audit.Grant{Principal: name, Resource: name, Scope: name, For: access.For{User: true}})
		r.Holders = append(r.Holders, audit.Holder{User: name, Role: name})
		r.Findings = append(r.Findings, audit.Finding{Message: name, Client: name})
		if i > 0 {
			r.Edges = append(r.Edges, audit.Edge{Caller: names[i-1], Callee: name})
			indirect = append(indirect, audit.Grant{Principal: names[i-1], Resource: name, Scope: name, Through: []string{name}})
		}
	}
	r.Grants = append(r.Grants, indirect...)
	return r
}

func written(t *testing.T, r *audit.Review, name string) []byte {
	t.Helper()
	for _, file := range Files(r) {
		if file.Name == name {
			var out bytes.Buffer
			if err := file.Write(&out); err != nil {
				t.Fatal(err)
			}
			return out.Bytes()
		}
	}
	t.Fatalf("the bundle has no %s", name)
	return nil
}

func TestCSVKeepsNamesAsText(t *testing.T) {
	data, marked := bytes.CutPrefix(written(t, sampleReview(hostileNames), "role-holders.csv"), []byte{0xEF, 0xBB, 0xBF})
	records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil || !marked {
		t.Fatalf("byte-order mark: %v; error: %v", marked, err)
	}
	want := slices.Concat([]string{"User", "'=cmd()", "'+1+1", "'-2", "'@SUM(A1)", "' =1", "a;'=cmd()"}, hostileNames[6:])
	for i, record := range records {
		review := strings.Join(record[len(record)-3:], "")
		if record[0] != want[i] || review != choose(i == 0, "ReviewerDecisionReview date", "") {
			t.Errorf("row %d is %q, want it to start with %q", i, record, want[i])
		}
	}
}

// readSheets returns the cells of each sheet, and fails on a part that is no XML or a cell that is no string.
func readSheets(t *testing.T, workbook []byte) [][][]string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(workbook), int64(len(workbook)))
	if err != nil {
		t.Fatal(err)
	}
	var sheets [][][]string
	for _, file := range archive.File {
		part, _ := file.Open()
		data, _ := io.ReadAll(part)
		var parsed struct {
			Rows []struct {
				Cells []struct {
					Type string `xml:"t,attr"`
					Text string `xml:"is>t"`
				} `xml:"c"`
			} `xml:"sheetData>row"`
		}
		if err := xml.Unmarshal(data, &parsed); err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		rows := make([][]string, len(parsed.Rows))
		for i, row := range parsed.Rows {
			for _, cell := range row.Cells {
				if cell.Text != "" && cell.Type != "inlineStr" {
					t.Errorf("%q has the type %q", cell.Text, cell.Type)
				}
				rows[i] = append(rows[i], cell.Text)
			}
		}
		if len(rows) > 0 {
			sheets = append(sheets, rows)
		}
	}
	return sheets
}

func TestWorkbookKeepsNamesAsText(t *testing.T) {
	clients := readSheets(t, written(t, sampleReview(hostileNames), "review.xlsx"))[1]
	for i, name := range hostileNames {
		if got, want := clients[i+1][0], strings.ReplaceAll(name, "_x", "_x005F_x"); got != want {
			t.Errorf("the cell is %q, want %q", got, want)
		}
	}
}

func TestWorkbookStaysWithinExcelsLimits(t *testing.T) {
	cells := []string{"a", "b", "c", "d", strings.Repeat("😀", cellLength/2+1)}
	long := newTable("", "Long", cells, []string{"Cell"}, func(cell string) []string { return []string{cell} })
	var out bytes.Buffer
	if err := writeWorkbook(&out, splitIntoSheets([]table{long}, 2)); err != nil {
		t.Fatal(err)
	}
	sheets := readSheets(t, out.Bytes())
	if len(sheets) != 3 || sheets[1][0][0] != "Cell" || sheets[1][1][0] != "c" {
		t.Fatalf("the rows were split into %d sheets: %.40q", len(sheets), sheets)
	}
	if cut := sheets[2][1][0]; 2*strings.Count(cut, "😀") > cellLength-40 || !strings.Contains(cut, "cut here") {
		t.Errorf("the long cell has %d bytes", len(cut))
	}
}

func numbered(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("agent-%04d", i)
	}
	return names
}

func TestPageSaysWhatItLeavesToTheCSV(t *testing.T) {
	r := sampleReview(numbered(3000))
	page := string(written(t, r, "report.html"))
	for _, want := range []string{"only the first 5,000 of 5,999 rows", "no room for the last 2,750 resources", "grouped by name"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page does not say %q", want)
		}
	}
	if lines := bytes.Count(written(t, r, "grants.csv"), []byte("\r\n")); lines != 6000 {
		t.Errorf("grants.csv has %d lines", lines)
	}
}

func TestLayoutGivesEachEdgeAClearWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		const nodes = 8
		var edges [][2]int
		for _, pair := range random.Perm(nodes * nodes)[:random.IntN(30)] {
			if pair/nodes != pair%nodes {
				edges = append(edges, [2]int{pair / nodes, pair % nodes})
			}
		}
		l := newLayout(nodes, edges)
		l.spread(100, 10)
		for i, r := range l.routes {
			caller, callee := r.points[0], r.points[len(r.points)-1]
			if callee.row-caller.row != len(r.points)-1 {
				t.Fatalf("edge %v skips a row", edges[i])
			}
			if r.reversed {
				caller, callee = callee, caller
			}
			if caller != l.nodes[edges[i][0]] || callee != l.nodes[edges[i][1]] {
				t.Fatalf("edge %v joins other nodes", edges[i])
			}
		}
		for _, row := range l.rows {
			for i := 1; i < len(row); i++ {
				if gap := row[i].x - row[i-1].x; gap < 10 || gap < 55 && (!row[i].waypoint || !row[i-1].waypoint) {
					t.Fatalf("two points of a row are %v apart", gap)
				}
			}
		}
	}
}
