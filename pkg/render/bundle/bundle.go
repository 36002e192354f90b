// Package bundle writes an access review as the files that an auditor opens: a page, a workbook and CSV files.
// Each table is defined once, in tables.go, and every format draws on that.
package bundle

import (
	"io"

	"realmsync/pkg/audit"
	"realmsync/pkg/outdir"
	"realmsync/pkg/render"
)

// The files that a later export reads.
const (
	ManifestFile = "manifest.json"
	RealmFile    = "realm.json"
	AccessFile   = "access.json"
)

// Files returns the files of the bundle.
func Files(review *audit.Review) []outdir.File {
	asJSON := func(name string, value any) outdir.File {
		return outdir.File{Name: name, Write: func(w io.Writer) error { return render.JSON(w, value) }}
	}
	all := tablesOf(review)
	files := []outdir.File{
		{Name: "report.html", Write: func(w io.Writer) error { return writePage(w, review, all) }},
		{Name: "review.xlsx", Write: func(w io.Writer) error {
			return writeWorkbook(w, splitIntoSheets(append([]table{aboutTable(review)}, all...), sheetRows-1))
		}},
	}
	for _, t := range all {
		files = append(files, outdir.File{Name: t.name + ".csv", Write: t.writeCSV})
	}
	return append(files, asJSON(RealmFile, review.Realm), asJSON(AccessFile, review.Record), asJSON(ManifestFile, review.Manifest))
}
