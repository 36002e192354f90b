package render

import (
	"fmt"
	"strings"
	"testing"
)

func TestACommentIsCutInItsDiffAndNeverInItsFindings(t *testing.T) {
	const limit = 65_000
	for findings, parts := range map[int]int{300: 1, 3000: 3} {
		list := make(List, findings)
		for i := range list {
			list[i] = Item{Line: Say("finding %s of a very long list", Code(fmt.Sprint("f", i, "!")))}
		}
		comment := Comment{
			Verdict: Say("The verdict."), Summary: Document{Say("Who gains.")}, Findings: Document{list},
			Folds: []Fold{{"Diff", Document{Listing{Language: "diff", Text: strings.Repeat("+ a line é\n", 50_000)}}}},
		}
		texts := comment.Markdown(limit)
		whole := strings.Join(texts, "")
		if len(texts) != parts || strings.Count(whole, "!`") != findings || !strings.Contains(texts[0], "Who gains.") || !strings.Contains(texts[0], "Cut to fit") {
			t.Errorf("%d findings: %d parts hold %d", findings, len(texts), strings.Count(whole, "!`"))
		}
		for _, text := range texts {
			if len(text) > limit || strings.Count(text, "```")%2 != 0 || !strings.HasPrefix(text, "The verdict.") {
				t.Errorf("%d findings: a part of %d bytes is malformed", findings, len(text))
			}
		}
	}
}

func TestNamesStayTextInACommitMessage(t *testing.T) {
	got := Message{Subject: "Accept 1 live change", Items: []string{"group/fixes #12 @team [skip ci]\nSigned-off-by: x added", "user/ann@example.test added"}}.String()
	want := "Accept 1 live change\n\n" + `- group/fixes \x2312 \x40team \x5bskip ci]\nSigned-off-by: x added` + "\n- user/ann@example.test added\n"
	if got != want {
		t.Errorf("got %q", got)
	}
}
