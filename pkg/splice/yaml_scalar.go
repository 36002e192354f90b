package splice

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/realm"
)

func scalarStyle(from *yaml.Node) Style {
	switch {
	case from.Style&yaml.DoubleQuotedStyle != 0:
		return DoubleQuoted
	case from.Style&yaml.SingleQuotedStyle != 0:
		return SingleQuoted
	case from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return Block
	}
	return Plain
}

// scalarValue types a scalar by YAML 1.1, which Kubernetes and keycloak-config-cli both read.
func scalarValue(from *yaml.Node) (Kind, string) {
	tag := from.ShortTag()
	if from.Style == 0 || tag == "!!bool" {
		switch from.Value {
		case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
			return Bool, "true"
		case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
			return Bool, "false"
		}
	}
	switch tag {
	case "!!null":
		return Null, ""
	case "!!int", "!!float":
		if isJSONNumber(from.Value) {
			return Number, from.Value
		}
		var number any
		if from.Decode(&number) == nil {
			if text, err := json.Marshal(number); err == nil {
				return Number, string(text)
			}
		}
	}
	return String, from.Value
}

// scalarEnd returns the end of the scalar that starts at text[start].
func scalarEnd(text string, start int, style Style, value string) int {
	switch style {
	case Block:
		return blockScalarEnd(text, start, value)
	case Plain:
		return matchVisible(text, start, value)
	}
	for i := start + 1; i < len(text); i++ {
		switch {
		case style == DoubleQuoted && text[i] == '\\', style == SingleQuoted && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[start]:
			return i + 1
		}
	}
	return len(text)
}

// matchVisible returns where the text has spelled out the value. Without escapes, the two differ only in white space.
func matchVisible(text string, at int, value string) int {
	if strings.HasPrefix(text[at:], value) {
		return at + len(strings.TrimRight(value, space))
	}
	for i := range len(value) {
		if !isSpace(value[i]) {
			for at < len(text) && text[at] != value[i] {
				at++
			}
			at = min(len(text), at+1)
		}
	}
	return at
}

// blockScalarEnd returns the end of the last line that belongs to a | or > scalar's value.
func blockScalarEnd(text string, start int, value string) int {
	header := start
	for header < len(text) && !isSpace(text[header]) {
		header++
	}
	if strings.Trim(value, space) == "" {
		return header
	}
	end := lineEnd(text, matchVisible(text, lineEnd(text, header), value))
	if strings.Contains(text[start:header], "+") {
		for range len(value) - len(strings.TrimRight(value, "\n")) - 1 {
			end = lineEnd(text, min(len(text), end+len(lineBreak(text, end))))
		}
	}
	return end
}

// shieldBase starts the private-use characters that stand in for YAML's punctuation, one for one.
const shieldBase = '\U000F0000'

// shieldPlaceholders hides the punctuation inside placeholders from the parser. Lines and columns stay the same.
func shieldPlaceholders(text string) string {
	var shielded strings.Builder
	done := 0
	for _, p := range realm.Placeholders(text) {
		shielded.WriteString(text[done:p.Start])
		shielded.WriteString(strings.Map(func(char rune) rune {
			if strings.ContainsRune("{}[],:#?", char) {
				return shieldBase + char
			}
			return char
		}, text[p.Start:p.End]))
		done = p.End
	}
	return shielded.String() + text[done:]
}

func unshield(value string) string {
	return strings.Map(func(char rune) rune {
		if char >= shieldBase && char < shieldBase+utf8.RuneSelf {
			return char - shieldBase
		}
		return char
	}, value)
}
