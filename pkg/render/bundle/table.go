package bundle

import (
	"slices"
	"strings"
	"time"

	"realmsync/pkg/render"
)

// table is a list of the review as text. Its rows are made on demand, since there can be millions.
type table struct {
	name     string // of its CSV file
	title    string // also a sheet's name, so at most 24 characters
	columns  []string
	reviewed bool // it ends in empty columns for a reviewer
	size     int
	row      func(i int) []string
}

func newTable[T any](name, title string, items []T, columns []string, cells func(T) []string) table {
	return table{name, title, columns, true, len(items), func(i int) []string {
		row := cells(items[i])
		for j, cell := range row {
			row[j] = render.Visible(cell)
		}
		return row
	}}
}

func (t table) forReference() table {
	t.reviewed = false
	return t
}

func (t table) headings() []string {
	if t.reviewed {
		return slices.Concat(t.columns, []string{"Reviewer", "Decision", "Review date"})
	}
	return slices.Clone(t.columns)
}

func choose(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}

func yesNo(condition bool) string { return choose(condition, "yes", "no") }

func commas(items []string) string { return strings.Join(items, ", ") }

func anyOf(roles []string) string { return strings.Join(roles, " or ") }

func steps(items []string) string { return strings.Join(items, " → ") }

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02 15:04:05 UTC")
}
