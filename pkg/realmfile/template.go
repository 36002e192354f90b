package realmfile

import (
	"regexp"
	"strings"

	"realmsync/pkg/problem"
)

// language is a way of generating a file, known by a pattern in its text.
type language struct{ name, pattern, render string }

// helm is certain enough to be refused even in a file that parses. Keycloak's own texts may hold {{name}}.
var helm = language{"a Helm or Go template", `\{\{-?\s*(\.[A-Z]|\$\w*[. ]|/\*|(include|template|tpl|required|printf|default) ["(.$]|(if|range|with) [^}]*[.$]\w)`, "helm template"}

var languages = []language{
	helm,
	{"a Qute template", `\{#(if|for|each|let|include|when)\b`, "the program that owns it"},
	{"a Terraform template", `%\{~?\s*(if|for)\b`, "templatefile"},
	{"a Jinja template", `\{%[-+]?\s*(if|for|set|include|macro|raw)\b`, "Jinja or Ansible"},
	{"an ERB or EJS template", `<%[=-]?\s`, "its template engine"},
	{"a FreeMarker template", `<#(if|list|assign)\b`, "FreeMarker"},
	{"a ytt template", `(?m)^\s*#@ `, "ytt"},
	{"a Jinja, Mustache or Go template", `\{\{[-#]?\s*[\w.]+[^{}"\n]*\}\}`, "its template engine"},
}

// refusal returns the error for text[start:end] if it is written in this language.
func (l language) refusal(name, text string, start, end int) error {
	match := regexp.MustCompile(l.pattern).FindStringIndex(text[start:end])
	if match == nil {
		return nil
	}
	return problem.At(positionAt(name, lineStarts(text), start+match[0]), "this is "+l.name+", not a realm file",
		"give realmsync the output of "+l.render+", or keep the realm in a plain file that the template includes")
}

// blameText names the likely cause of a failure to read text[start:end], and otherwise returns err.
func blameText(name, text string, start, end int, err error) error {
	if i := strings.Index("\n"+text, "\n<<<<<<< "); i >= 0 {
		return problem.At(positionAt(name, lineStarts(text), i), "the file has an unresolved merge conflict", "resolve it, or take either side and run realmsync apply")
	}
	if strings.HasPrefix(text, "version https://git-lfs") {
		return problem.At(problem.Position{File: name}, "this is a Git LFS pointer, not a realm file", "keep the realm in git itself")
	}
	const enough = 1 << 20 // keeps the refusal of a huge file quick
	for _, l := range languages {
		if refusal := l.refusal(name, text, start, min(end, start+enough)); refusal != nil {
			return refusal
		}
	}
	return err
}

// refuseHelm looks for template actions inside the realm's strings, where they break no parser.
func (s *survey) refuseHelm(p *place) error {
	if !strings.Contains(p.source.Text[p.node.Start:p.node.End], "{{") {
		return nil
	}
	return helm.refusal(s.name, s.source.Text, p.embedded.Offset(p.node.Start), p.embedded.Offset(p.node.End))
}
