package bundle

import (
	"encoding/csv"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// byteOrderMark makes spreadsheets read the file as UTF-8.
const byteOrderMark = "\uFEFF"

func (t table) writeCSV(w io.Writer) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	record := t.headings()
	for i := -1; i < t.size; i++ {
		if i >= 0 {
			clear(record)
			copy(record, t.row(i))
		}
		for j, cell := range record {
			record[j] = defuse(cell)
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// defuse puts an apostrophe before whatever a spreadsheet would run as a formula. That includes text after
// a semicolon, tab or line end, since in many locales a spreadsheet starts a new cell there.
func defuse(cell string) string {
	end := strings.IndexAny(cell, ";\t\r\n") + 1
	if end == 0 {
		return defusePart(cell)
	}
	var safe strings.Builder
	for ; end > 0; end = strings.IndexAny(cell, ";\t\r\n") + 1 {
		safe.WriteString(defusePart(cell[:end]))
		cell = cell[end:]
	}
	return safe.String() + defusePart(cell)
}

func defusePart(part string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(part, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '"'
	}))
	if strings.ContainsRune("=+-@＝＋－＠", first) {
		return "'" + part
	}
	return part
}
