package realmfile

import (
	"fmt"
	"testing"

	"realmsync/pkg/realm"
)

func BenchmarkFile(b *testing.B) {
	for _, agents := range []int{100, 1000} {
		for name, empty := range map[string]string{"r.json": "{\n  \"realm\": \"r\"\n}\n", "r.yaml": "realm: r\n"} {
			want := realm.Object{"realm": "r"}
			for i := 4 * agents; i > 0; i-- { // withAgent writes a quarter of a real agent's text
				want = withAgent(want, fmt.Sprintf("agent-%04d", i))
			}
			small := parse(b, name, empty)
			file := rewrite(b, small, want)
			text, more := file.Bytes(), withAgent(file.Realm, "agent-0200x")
			grown := rewrite(b, file, more)
			run := func(step string, work func()) {
				b.Run(fmt.Sprintf("%s/%d/%s", name, agents, step), func(b *testing.B) {
					b.SetBytes(int64(len(text)))
					b.ReportAllocs()
					for b.Loop() {
						work()
					}
				})
			}
			run("parse", func() { parse(b, name, string(text)) })
			run("no change", func() { rewrite(b, file, file.Realm.With("realm", "r")) })
			run("add one", func() { rewrite(b, file, more) })
			run("add all", func() { rewrite(b, small, want) })
			run("diff one", func() { Diff(file, grown) })
			run("diff all", func() { Diff(small, file) })
		}
	}
}
