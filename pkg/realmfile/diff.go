package realmfile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
)

// Diff returns a unified diff of two files, or "" if their bytes are the same. A nil file is one that does not exist.
// Lines are compared as they are and printed redacted, so a changed secret shows as a changed line.
func Diff(before, after *File) string {
	if before != nil && after != nil && before.source.Text == after.source.Text {
		return ""
	}
	return splice.Unified(before.side("a/"), after.side("b/"))
}

func (f *File) side(prefix string) splice.Side {
	if f == nil {
		return splice.Side{Name: "/dev/null"}
	}
	return splice.Side{Name: prefix + strings.TrimPrefix(filepath.ToSlash(f.Name), "/"), Text: f.source.Text, Shown: f.redacted()}
}

// redacted returns the file, line for line, without the secrets of any realm in it. Of the rest of the file
// nothing is known, so only its keys and the names of its objects are shown.
func (f *File) redacted() string {
	r := redactor{realms: map[*splice.Node]bool{}, holders: map[*splice.Node]*place{}}
	for _, p := range f.realms {
		r.realms[p.node] = true
		if p.scalar != nil {
			r.holders[p.scalar] = p
		}
	}
	edits := r.hide(f.source)
	for i, edit := range edits {
		edits[i].Text = masked(f.source.Text[edit.Start:edit.End])
	}
	return splice.Apply(f.source.Text, edits)
}

type redactor struct {
	realms  map[*splice.Node]bool
	holders map[*splice.Node]*place // by the string that holds a realm's text
}

// hide returns the ranges of a source that must not be shown, in order and apart.
func (r redactor) hide(source *splice.Source) []splice.Edit {
	var hidden []splice.Edit
	add := func(span splice.Span) { hidden = append(hidden, splice.Edit{Span: span}) }
	for i := range source.Documents {
		document := &source.Documents[i]
		names := []*splice.Node{document.Get("apiVersion"), document.Get("kind"), document.Get("metadata", "name"), document.Get("metadata", "namespace")}
		document.Walk(func(node *splice.Node) bool {
			switch holder := r.holders[node]; {
			case r.realms[node]:
				walk(node, func(node *splice.Node, path realm.Path) {
					if isSecret(node.Resolved(), path) {
						add(source.Content(node.Resolved()))
					}
				})
				return false
			case holder != nil:
				for _, inner := range r.hide(holder.source) {
					add(splice.Span{Start: holder.embedded.Offset(inner.Start), End: holder.embedded.Offset(inner.End)})
				}
			case (node.Kind == splice.String || node.Kind == splice.Number) && !slices.Contains(names, node):
				add(source.Content(node))
			}
			return true
		})
	}
	for _, comment := range source.Comments() {
		if !isProse(source.Text[comment.Start:comment.End]) {
			add(comment)
		}
	}
	slices.SortFunc(hidden, func(a, b splice.Edit) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	end := 0
	return slices.DeleteFunc(hidden, func(edit splice.Edit) bool {
		covered := edit.End <= end || edit.Start >= edit.End
		end = max(end, edit.End)
		return covered
	})
}

// isProse reports whether a comment is plain words. Any other may be a setting that was commented out, or a secret.
func isProse(comment string) bool {
	const longestWord = 19
	words := strings.Fields(comment)
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool {
		word = strings.Trim(word, ".,;()")
		return len(word) > longestWord || realm.IsSecretPath(realm.Path{strings.TrimSuffix(word, "s")}) ||
			strings.ContainsFunc(word, func(char rune) bool { return !unicode.IsLetter(char) && !strings.ContainsRune("-'’—", char) })
	})
}

// masked replaces each line of a text with the mask, keeping its indentation and its line break.
func masked(text string) string {
	var result strings.Builder
	for line := range strings.Lines(text) {
		if content := strings.TrimSpace(line); content != "" {
			line = strings.Replace(line, content, realm.Mask, 1)
		}
		result.WriteString(line)
	}
	return result.String()
}
