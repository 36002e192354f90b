package render

import (
	"path/filepath"
	"slices"

	"realmsync/pkg/audit"
)

// Exported says what an export holds, and what it lacks.
func Exported(review *audit.Review, dir string) Document {
	m := review.Manifest
	line := Say("%s the %s state of %s to %s: %s, %s, %s", Strong("Exported"), string(m.State), Code(m.Realm), Code(dir),
		Count(len(review.Clients), "client"), Count(len(review.Grants), "grant"), Count(len(review.Findings), "finding"))
	if m.Compared() {
		line = Say("%s, %s from git", line, Count(len(review.Drift), "difference"))
	}
	document := Document{Say("%s. Open %s.", line, Code(filepath.ToSlash(filepath.Join(dir, "report.html")))), notes(m.Notes)}
	if m.Complete {
		return document
	}
	lacking := gapList(m.NotRead)
	for _, count := range m.Counts {
		if count.Disagrees() {
			lacking = append(lacking, Item{Mark: Bang, Line: Say("%s were read, and the server counts %s", Count(count.Read, count.Kind), *count.Server)})
		}
	}
	return slices.Concat(document, section("Incomplete", lacking))
}
