package bundle

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A workbook is written straight into its zip file, row by row, so that a million grants need no memory.
// Every cell is an inline string, which a spreadsheet never evaluates.

// Excel's limits.
const (
	sheetRows  = 1 << 20
	cellLength = 32767 // in UTF-16 units
)

const (
	xmlHeader     = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	sheetSchema   = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	linkSchema    = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	packageSchema = "http://schemas.openxmlformats.org/package/2006"
	mediaType     = "application/vnd.openxmlformats-officedocument.spreadsheetml"

	// Cell formats: 0 plain, 1 a heading, 2 a heading for the reviewer. The number format 49 is Text.
	styles = `<styleSheet xmlns="` + sheetSchema + `">` +
		`<fonts><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>` +
		`<fill><patternFill patternType="solid"><fgColor rgb="FFDDE6F0"/></patternFill></fill>` +
		`<fill><patternFill patternType="solid"><fgColor rgb="FFFFF2CC"/></patternFill></fill></fills>` +
		`<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf xfId="0"/>` +
		`<xf xfId="0" numFmtId="49" fontId="1" fillId="2" applyFont="1" applyFill="1" applyNumberFormat="1"/>` +
		`<xf xfId="0" numFmtId="49" fontId="1" fillId="3" applyFont="1" applyFill="1" applyNumberFormat="1"/>` +
		`<xf xfId="0" numFmtId="49" applyNumberFormat="1"/></cellXfs>` +
		`<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
)

// Indexes into the cell formats of styles.
const (
	headingStyle = "1"
	reviewStyle  = "2"
	textStyle    = "3"
)

// sheet is a table, or the part of it that fits.
type sheet struct {
	table
	name     string
	from, to int
}

func splitIntoSheets(tables []table, rowsEach int) []sheet {
	var sheets []sheet
	for _, t := range tables {
		for from := 0; from == 0 || from < t.size; from += rowsEach {
			name := t.title
			if from > 0 {
				name += fmt.Sprintf(" (%d)", from/rowsEach+1)
			}
			sheets = append(sheets, sheet{t, name, from, min(t.size, from+rowsEach)})
		}
	}
	return sheets
}

func writeWorkbook(w io.Writer, sheets []sheet) error {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	add := func(name string, write func(*bufio.Writer)) error {
		// A fixed date, 1980-01-01, keeps the bytes the same.
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, ModifiedDate: 1<<5 | 1})
		if err != nil {
			return err
		}
		out := bufio.NewWriterSize(part, 64<<10)
		_, _ = out.WriteString(xmlHeader)
		write(out)
		return out.Flush()
	}
	for _, part := range packageParts(sheets) {
		if err := add(part[0], func(out *bufio.Writer) { _, _ = out.WriteString(part[1]) }); err != nil {
			return err
		}
	}
	for i, s := range sheets {
		if err := add(fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1), s.write); err != nil {
			return err
		}
	}
	return archive.Close()
}

// packageParts returns the name and text of each part that is no sheet.
func packageParts(sheets []sheet) [][2]string {
	var types, names, links strings.Builder
	for i, s := range sheets {
		fmt.Fprintf(&types, `<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="%s.worksheet+xml"/>`, i+1, mediaType)
		fmt.Fprintf(&names, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, s.name, i+1)
		fmt.Fprintf(&links, `<Relationship Id="rId%d" Type="%s/worksheet" Target="worksheets/sheet%[1]d.xml"/>`, i+1, linkSchema)
	}
	const relationships = `<Relationships xmlns="` + packageSchema + `/relationships">`
	return [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + packageSchema + `/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + mediaType + `.sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + mediaType + `.styles+xml"/>` + types.String() + `</Types>`},
		{"_rels/.rels", relationships + `<Relationship Id="rId1" Type="` + linkSchema + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + sheetSchema + `" xmlns:r="` + linkSchema + `"><bookViews><workbookView/></bookViews><sheets>` +
			names.String() + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationships + links.String() +
			`<Relationship Id="styles" Type="` + linkSchema + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", styles},
	}
}

func (s sheet) write(out *bufio.Writer) {
	headings := s.headings()
	area := "A1:" + columnName(len(headings)-1) + strconv.Itoa(s.to-s.from+1)
	fmt.Fprintf(out, `<worksheet xmlns="%s"><dimension ref="%s"/><sheetViews><sheetView workbookViewId="0">`+
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`, sheetSchema, area)
	for i, width := range s.widths() {
		fmt.Fprintf(out, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
	}
	_, _ = out.WriteString(`</cols><sheetData><row r="1">`)
	for i, heading := range headings {
		style := headingStyle
		if i >= len(s.columns) {
			style = reviewStyle
		}
		writeCell(out, style, heading)
	}
	for i := s.from; i < s.to; i++ {
		_, _ = out.WriteString(`</row><row r="` + strconv.Itoa(i-s.from+2) + `">`)
		for _, cell := range s.row(i) {
			writeCell(out, textStyle, cell)
		}
	}
	fmt.Fprintf(out, `</row></sheetData><autoFilter ref="%s"/></worksheet>`, area)
}

// widths fits each column to its heading and its first rows.
func (s sheet) widths() []int {
	var widths []int
	for _, heading := range s.headings() {
		widths = append(widths, max(12, len(heading)+4))
	}
	for i := s.from; i < min(s.to, s.from+200); i++ {
		for j, cell := range s.row(i) {
			widths[j] = max(widths[j], min(utf8.RuneCountInString(cell)+2, 160/min(3, len(widths)-1)))
		}
	}
	return widths
}

func columnName(index int) string {
	if index < 26 {
		return string(rune('A' + index))
	}
	return columnName(index/26-1) + columnName(index%26)
}

func writeCell(out *bufio.Writer, style, text string) {
	if text == "" {
		_, _ = out.WriteString(`<c/>`)
		return
	}
	_, _ = out.WriteString(`<c s="`)
	_, _ = out.WriteString(style)
	_, _ = out.WriteString(`" t="inlineStr"><is><t xml:space="preserve">`)
	// A spreadsheet decodes _x0041_ as A, unless its underscore is spelled that way too.
	_ = xml.EscapeText(out, []byte(strings.ReplaceAll(fitCell(text), "_x", "_x005F_x")))
	_, _ = out.WriteString(`</t></is></c>`)
}

func fitCell(text string) string {
	const mark = "… (cut here: the CSV file has all of it)"
	if len(text) <= cellLength {
		return text
	}
	units := utf16.Encode([]rune(text))
	if len(units) <= cellLength {
		return text
	}
	return string(utf16.Decode(units[:cellLength-len(mark)])) + mark
}
