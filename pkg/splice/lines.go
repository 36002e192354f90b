package splice

import "strings"

const (
	space = " \t\r\n"
	blank = " \t"
	bom   = "\uFEFF"
)

func bomLength(text string) int { return len(text) - len(strings.TrimPrefix(text, bom)) }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func skipSpace(text string, at int) int {
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	return at
}

// skipComments moves to the next YAML token.
func skipComments(text string, at int) int {
	for at = skipSpace(text, at); at < len(text) && text[at] == '#'; {
		at = skipSpace(text, lineEnd(text, at))
	}
	return at
}

func lineStart(text string, at int) int {
	return max(strings.LastIndexByte(text[:at], '\n')+1, min(at, bomLength(text)))
}

// lineEnd returns where the line break after at starts.
func lineEnd(text string, at int) int {
	if i := strings.IndexAny(text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(text)
}

func column(text string, at int) int { return at - lineStart(text, at) }

// indentation returns the blanks that start the line of at.
func indentation(text string, at int) string {
	line := text[lineStart(text, at):]
	return line[:len(line)-len(strings.TrimLeft(line, blank))]
}

func startsLine(text string, at int) bool {
	before := strings.TrimRight(text[:at], blank)
	return before == "" || before == bom || before[len(before)-1] == '\n'
}

// lineBreak returns the line break that the text uses at, or else last before, an offset.
func lineBreak(text string, at int) string {
	i := lineEnd(text, at)
	if i == len(text) {
		i = strings.LastIndexByte(text, '\n') - 1
	}
	if i >= 0 && strings.HasPrefix(text[i:], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// backOverSpace returns where the white space before at starts.
func backOverSpace(text string, at int) int { return len(strings.TrimRight(text[:at], space)) }
