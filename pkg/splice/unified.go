package splice

import (
	"fmt"
	"slices"
	"strings"
)

// Side is one version of a file. Text is compared; Shown, which has the same number of lines, is printed.
type Side struct{ Name, Text, Shown string }

// change replaces the lines from from.a up to to.a with those from from.b up to to.b.
type change struct{ from, to pair }

const contextLines = 3

// Unified returns a unified diff, or "" if the texts are the same.
func Unified(before, after Side) string {
	changes := lineChanges(slices.Collect(strings.Lines(before.Text)), slices.Collect(strings.Lines(after.Text)))
	if len(changes) == 0 {
		return ""
	}
	a, b := slices.Collect(strings.Lines(before.Shown)), slices.Collect(strings.Lines(after.Shown))
	var diff strings.Builder
	write := func(sign string, lines []string) {
		for _, line := range lines {
			diff.WriteString(sign)
			diff.WriteString(strings.TrimRight(strings.TrimPrefix(line, bom), "\r\n"))
			diff.WriteByte('\n')
			if !strings.HasSuffix(line, "\n") {
				diff.WriteString("\\ No newline at end of file\n")
			}
		}
	}
	fmt.Fprintf(&diff, "--- %s\n+++ %s\n", before.Name, after.Name)
	for len(changes) > 0 {
		n := 1
		for n < len(changes) && changes[n].from.a-changes[n-1].to.a <= 2*contextLines {
			n++
		}
		first, last := changes[0].from, changes[n-1].to
		lead, trail := min(contextLines, first.a), min(contextLines, len(a)-last.a)
		fmt.Fprintf(&diff, "@@ -%s +%s @@\n", lineRange(first.a-lead, last.a+trail), lineRange(first.b-lead, last.b+trail))
		// Context is printed from the side that hides more: a line may have become a secret.
		context := func(at pair, count int) {
			for i := range count {
				if line := b[at.b+i]; strings.Count(line, "*") > strings.Count(a[at.a+i], "*") {
					write(" ", []string{line})
				} else {
					write(" ", a[at.a+i:at.a+i+1])
				}
			}
		}
		at := pair{first.a - lead, first.b - lead}
		for _, c := range changes[:n] {
			context(at, c.from.a-at.a)
			write("-", a[c.from.a:c.to.a])
			write("+", b[c.from.b:c.to.b])
			at = c.to
		}
		context(at, trail)
		changes = changes[n:]
	}
	return diff.String()
}

func lineRange(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

func lineChanges(before, after []string) []change {
	var changes []change
	from := pair{}
	for _, to := range append(align(before, after), pair{len(before), len(after)}) {
		if to != from {
			changes = append(changes, change{from, to})
		}
		from = pair{to.a + 1, to.b + 1}
	}
	floor := 0
	for i, c := range changes {
		up := 0
		if c.from.a == c.to.a {
			up = slide(after, c.from.b, c.to.b, c.from.a-floor)
		} else if c.from.b == c.to.b {
			up = slide(before, c.from.a, c.to.a, c.from.a-floor)
		}
		changes[i] = change{pair{c.from.a - up, c.from.b - up}, pair{c.to.a - up, c.to.b - up}}
		floor = changes[i].to.a
	}
	return changes
}

// slide returns how far up, at most room lines, a run of added or removed lines should move to start where an object does.
func slide(lines []string, start, end, room int) int {
	depth := func(line string) int {
		token := skipSpace(line, 0)
		if token == len(line) || line[token] == '}' || line[token] == ']' {
			return 2*token + 1
		}
		return 2 * token
	}
	best := 0
	for up := 1; up <= room && lines[start-up] == lines[end-up]; up++ {
		if depth(lines[start-up]) < depth(lines[start-best]) {
			best = up
		}
	}
	return best
}
