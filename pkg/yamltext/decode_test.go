package yamltext

import (
	"fmt"
	"strings"
	"testing"
)

func TestDecodeGivesEachDocumentThatHasContent(t *testing.T) {
	documents, err := Decode("f", []byte("\uFEFF---\r\n# none\r\n---\r\na: &x 1\r\nb: *x\r\n---\r\n- c\r\n---\r\n"))
	if err != nil || len(documents) != 2 || documents[0].Content[0].Value != "a" || documents[1].Line != 7 {
		t.Errorf("got %v, %v", documents, err)
	}
}

func TestDecodeRefuses(t *testing.T) {
	laughs, chain := "l0: &l0 [a, a, a, a, a, a, a, a, a]\n", "l0: &l0 []\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("l%d: &l%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*l%d,", i-1), 9))
		chain += fmt.Sprintf("l%d: &l%d %s*l%d%s\n", i, i, strings.Repeat("[", 100), i-1, strings.Repeat("]", 100))
	}
	for _, c := range [][2]string{
		{laughs, "f:7: aliases expand to more than the limit"},
		{"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 100) + "]", "f:2: aliases expand"},
		{chain, "f:11: values are nested deeper"},
		{strings.Repeat("[", 20000), "nested deeper"},
		{"a: &a [*a]", "f:1: an alias refers to a value that contains it"},
		{"a: 1\npassword: *CANARY", "f:2: invalid YAML: an alias"},
		{"a: 1\nb: c: d", "f:2: invalid YAML: mapping values"},
		{"a: 1\nb: [c\nd: e", "f:2: invalid YAML: did not find expected ','"},
		{"a:\n\tb: 1", "indent with spaces"},
		{"a: 1\nb:\u00a02\nc: 3", "f:2: invalid YAML: this line has a no-break space"},
		{"```yaml\na: 1\n```", "f:1: invalid YAML: this is a Markdown code fence"},
		{"a: caf\xe9 x", "not UTF-8"},
	} {
		if _, err := Decode("f", []byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%.40q: want %q, got %v", c[0], c[1], err)
		}
	}
}
