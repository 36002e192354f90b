package realm

import (
	"fmt"
	"strings"
	"testing"
)

var placeholderCases = map[string]string{
	"${A}":                     "${X} A",
	"x${A:}y${b.c:http://h:1}": "${X} A= | ${X} b.c=http://h:1",
	"${A:-d}":                  "${X} A=-d",
	"${A:${B}}":                "${X} A=${B}",
	"$${A}":                    "$${X} A",
	"$(env:A:-a b) $(sys:b)":   "$(env:X) A=a b | $(env:X) b",
	"${role_x}/${vault.y}":     "${X} role_x own | ${X} vault.y own",
	"${client_id}":             "${X} client_id own",
	"$A ${} ${a b} $(date) ${": "",
	"${ALIAS}.${CLAIM.sub}":    "${X} ALIAS own | ${X} CLAIM.sub own",
	"${client_secret}":         "${X} client_secret",
	"${A\n}":                   "",
}

func TestPlaceholders(t *testing.T) {
	for text, want := range placeholderCases {
		var got []string
		for _, p := range Placeholders(text) {
			line := fmt.Sprint(p.Form, " ", p.Name)
			if p.HasDefault {
				line += "=" + p.Default
			}
			if p.KeycloakOwn() {
				line += " own"
			}
			got = append(got, line)
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// FuzzPlaceholders checks that placeholders never overlap, and that each reads the same on its own.
func FuzzPlaceholders(f *testing.F) {
	for text := range placeholderCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, p := range Placeholders(text) {
			alone, ok := SolePlaceholder(text[p.Start:p.End])
			alone.Start, alone.End = p.Start, p.End
			if p.Start < end || !ok || alone != p {
				t.Errorf("%+v reads as %+v on its own", p, alone)
			}
			end = p.End
		}
	})
}
