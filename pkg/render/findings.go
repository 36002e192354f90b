package render

import (
	"strings"

	"realmsync/pkg/check"
)

// Findings lists what blocks or is new, each with its fix. Findings that were there before, or that
// an exception excuses, are only counted: AllFindings lists them.
func Findings(findings []check.Finding) Document {
	var fresh []check.Finding
	for _, f := range findings {
		if !f.Existing && f.Excuse == nil {
			fresh = append(fresh, f)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	return Document{Heading("Findings"), findingList(fresh), FindingsSummary(findings)}
}

// AllFindings lists every finding, and closes with their count.
func AllFindings(findings []check.Finding) Document {
	return Document{findingList(findings), FindingsSummary(findings)}
}

// FindingsSummary counts findings in one line.
func FindingsSummary(findings []check.Finding) Line {
	if len(findings) == 0 {
		return Say("No findings.")
	}
	bySeverity, blocking, existing, excused := map[check.Severity]int{}, 0, 0, 0
	for _, f := range findings {
		switch {
		case f.Excuse != nil:
			excused++
		case f.Existing:
			existing++
		case f.Blocking:
			blocking++
		default:
			bySeverity[f.Severity]++
		}
	}
	var parts []string
	add := func(n int, noun, suffix string) {
		if n > 0 {
			parts = append(parts, Count(n, noun)+suffix)
		}
	}
	add(blocking, "blocking error", "")
	add(bySeverity[check.Error], "error", "")
	add(bySeverity[check.Warning], "warning", "")
	add(bySeverity[check.Note], "note", "")
	add(existing, "finding", " from before this change")
	add(excused, "finding", " under an exception")
	return Say("%s.", strings.Join(parts, ", "))
}

var severityStyles = map[check.Severity]Style{check.Error: Removed, check.Warning: Caution, check.Note: Faint}

// findingList states a fix once for a run of findings that share it.
func findingList(findings []check.Finding) List {
	list := make(List, len(findings))
	for i, f := range findings {
		item := Item{Line: Say("%s %s", Span{string(f.Severity), severityStyles[f.Severity]}, Code(f.Code))}
		if f.Blocking {
			item.Mark = Bang
		}
		if f.File != "" {
			item.Line = Say("%s at %s", item.Line, Code(f.String()))
		}
		if f.Existing {
			item.Line = Say("%s %s", item.Line, Span{"(not new)", Faint})
		}
		item.Below = List{{Line: Say("%s: %s", Code(f.Object.String()), f.Message)}}
		if f.Excuse != nil {
			item.Below = append(item.Below, Item{Line: excuseLine(f.Excuse)})
		} else if i == 0 || findings[i-1].Fix != f.Fix {
			item.Below = append(item.Below, Item{Line: Say("%s %s", Span{"fix:", Faint}, f.Fix)})
		}
		list[i] = item
	}
	return list
}

func excuseLine(excuse *check.Excuse) Line {
	return Say("excused by %s until %s: %s", excuse.Owner, excuse.Expires, excuse.Reason)
}

// findingText is a finding in one line, for formats that show its code and position apart.
func findingText(f check.Finding) string {
	return Say("%s: %s. %s", f.Object, f.Message, f.Fix).String()
}
