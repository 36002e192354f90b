package bundle

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"io"
	"slices"
	"strings"

	"realmsync/pkg/audit"
	"realmsync/pkg/render"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed parts.html
	partsTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// pageRows is the most rows of one table that the page holds, so that it stays quick. It says when it lacks some.
const pageRows = 5000

// page is what the template reads.
type page struct {
	*audit.Review
	Title                 string
	Live                  bool
	Policy                string
	Style                 template.CSS
	Script                template.JS
	Answers               []answer
	Source, Limits, Terms []fact
	Picture               picture
	Matrix                matrix
	Agents                []*agentCard
	Systems               []*resourceCard
	Tables                map[string]*pageTable
}

type pageTable struct {
	Name, Title string
	Columns     []string
	Size, Held  int
	Body        template.HTML
}

func writePage(w io.Writer, r *audit.Review, tables []table) error {
	all := reaches(r.Grants)
	p := page{
		Review: r, Title: title(r.Manifest), Live: r.Manifest.State == audit.LiveState,
		// The policy lets the page load nothing, and run only its own script.
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src '%s'; script-src '%s'", hash(pageStyle), hash(pageScript)),
		Style:  template.CSS(pageStyle), Script: template.JS(pageScript),
		Answers: answers(r), Source: sourceFacts(r), Limits: limitFacts(r.Manifest), Terms: termFacts(),
		Matrix: newMatrix(r, all), Tables: map[string]*pageTable{},
	}
	if p.Agents, p.Systems = newCards(r, all); len(p.Agents) > 0 {
		p.Picture = newPicture(p.Agents, r.Edges)
	}
	for _, t := range tables {
		p.Tables[t.name] = newPageTable(t)
	}
	parsed, err := template.New("page").Funcs(template.FuncMap{
		"text": render.Visible, "number": number, "count": count, "commas": commas, "moment": moment, "countText": countText,
		"plus": func(a, b int) int { return a + b }, "brief": brief, "list": list, "busiest": busiest,
	}).Parse(pageTemplate + partsTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(w, p)
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// brief fits a number into a small cell.
func brief(n int) string {
	if n < 1000 {
		return number(n)
	}
	return fmt.Sprintf("%dk", (n+500)/1000)
}

// escape is for the markup that is built here because it is too plentiful for the template's speed.
func escape(text string) string { return html.EscapeString(render.Visible(text)) }

func list(n names) template.HTML {
	if n.Total() == 0 {
		return `<span class="none">none</span>`
	}
	var out strings.Builder
	out.WriteString(`<ul>`)
	for _, e := range n.First {
		if e.Anchor == "" {
			out.WriteString(`<li><b>` + escape(e.Name) + `</b>`)
		} else {
			out.WriteString(`<li><a href="#` + e.Anchor + `">` + escape(e.Name) + `</a>`)
		}
		if e.Detail != "" {
			out.WriteString(` <small>` + escape(e.Detail) + `</small>`)
		}
	}
	if n.More > 0 {
		out.WriteString(`<li class="none">and ` + number(n.More) + ` more`)
	}
	return template.HTML(out.String() + `</ul>`)
}

// newPageTable leaves out the columns that are empty throughout, or that the agents' sections show.
func newPageTable(t table) *pageTable {
	p := &pageTable{Name: t.name, Title: t.title, Size: t.size, Held: min(t.size, pageRows)}
	rows := make([][]string, p.Held)
	for i := range rows {
		rows[i] = t.row(i)
	}
	var shown []int
	for j, column := range t.columns {
		if column != frameworkColumn && column != limitsColumn && slices.ContainsFunc(rows, func(row []string) bool { return row[j] != "" }) {
			shown, p.Columns = append(shown, j), append(p.Columns, column)
		}
	}
	var body strings.Builder
	for _, row := range rows {
		body.WriteString("\n<tr>")
		for _, j := range shown {
			body.WriteString(cellTag(t.columns[j], row[j]))
			body.WriteString(html.EscapeString(row[j]))
		}
	}
	p.Body = template.HTML(body.String())
	return p
}

// cellTag colours the values that a reader scans for.
func cellTag(column, value string) string {
	switch column + "=" + value {
	case "Declared=no", "Severity=error", "Status=expired", "Status=drift", "Status=extra", "Reason=forbidden", "Reason=failed", "Commit=(none)":
		return `<td class="bad">`
	case "Severity=warning", "Status=pending", "Change=gained", "Kind=admin":
		return `<td class="warn">`
	case "Access=direct":
		return `<td class="strong">`
	}
	return "<td>"
}
