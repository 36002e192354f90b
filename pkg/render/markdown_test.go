package render

import (
	"bytes"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
)

var hostilePieces = []string{"`", "``", "```", "*", "**", "_", "[x](y)", "![", "]", "<b>", "</details>", "<!--", "|", `\`, "\n", "\n\n",
	"@team", "#12", "# ", "- ", "1. ", "> ", "/merge", "https://example.test", "www.example.test", "~~", "&amp;", ":tada:", "$x$", " ", "a", "é", "\x1b[2J"}

func toHTML(t *testing.T, document Document) string {
	t.Helper()
	var out bytes.Buffer
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := parser.Convert([]byte(document.Markdown()), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	tag, code := regexp.MustCompile(`<[^>]*>`), regexp.MustCompile(`(?s)<code.*?</code>`)
	inlineTag := regexp.MustCompile(`</?(code|strong)>`)
	view := func(name string) Document {
		return Document{
			Say("%s gains %s", name, Code(name)),
			List{{Line: Say("%s", name), Below: List{{Mark: Plus, Line: Codes([]string{name, name})}}}},
			Table{Header: []string{"a", "b"}, Rows: [][]Line{{Say("%s", name), {Code(name)}}}},
			Fold{"more", Document{Listing{"diff", name}}},
		}
	}
	structure := func(page string) string {
		return strings.Join(tag.FindAllString(inlineTag.ReplaceAllString(page, ""), -1), "")
	}
	want := structure(toHTML(t, view("plain")))
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		name := ""
		for range 1 + random.IntN(4) {
			name += hostilePieces[random.IntN(len(hostilePieces))]
		}
		name += "z"
		page := toHTML(t, view(name))
		if got := structure(page); got != want {
			t.Fatalf("%q changed the structure:\n%s", name, page)
		}
		if prose := code.ReplaceAllString(page, ""); strings.Contains(prose, "@") || strings.Contains(prose, "#12") || strings.Contains(page, "<p>/merge") && !strings.HasPrefix(view(name).Markdown(), `\/`) {
			t.Fatalf("%q stays live:\n%s", name, page)
		}
		shown := html.UnescapeString(tag.ReplaceAllString(toHTML(t, Document{Say("%s", name)}), ""))
		if squeeze := strings.NewReplacer(" ", "", "\n", ""); squeeze.Replace(shown) != squeeze.Replace(Visible(name)) {
			t.Fatalf("%q is shown as %q", name, shown)
		}
	}
}

func TestTextSpellsOutControlCharacters(t *testing.T) {
	got := Document{Say("%s", "a\nb\x1b[2J\u202ec")}.Text(false)
	if want := `a\nb\x1b[2J\u202ec` + "\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
