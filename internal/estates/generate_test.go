package estates

import (
	"bytes"
	"testing"

	"realmsync/pkg/realm"
)

func TestWriteIsSeededAndApplied(t *testing.T) {
	write := func(o Options) *Folder {
		folder, err := Write(t.TempDir(), o)
		if err != nil {
			t.Fatal(err)
		}
		return folder
	}
	options := Options{Agents: 12, Seed: 7, Roles: 10, Groups: 7, Users: 5}
	folder := write(options)
	if !bytes.Equal(folder.File.Bytes(), write(options).File.Bytes()) {
		t.Error("one seed gave two files")
	}
	if !realm.Equal(folder.File.Realm, folder.Merged.Realm) || len(folder.File.Realm.List("clients")) != 13 {
		t.Error("the file does not hold the twelve agents and their front end")
	}
	if links := write(Options{Agents: 12, Dense: true}).Estate.Agent(AgentName(1)).Links; len(links) != 11+2 {
		t.Errorf("a dense agent has %d links", len(links))
	}
	if write(Options{Agents: 2, Unapplied: true}).File.Realm.Has("clients") {
		t.Error("an unapplied file has clients")
	}
}
