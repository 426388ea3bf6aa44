package sheet

import (
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

var (
	// literals are the parts of a number format that say nothing about the kind of its value.
	literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]{3,}\]|general`)
	padded   = regexp.MustCompile(`^0{2,20}$`)
)

// plainFormats replaces the workbook's number formats, so that a cell reads as its value and not as
// one country shows it: dates and times in ISO form, and numbers with every digit. Only padding with
// zeros stays, since 007 is somebody's id.
func plainFormats(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	plain := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			plain[format.NumFmtID] = plainFormat(format.FormatCode)
		}
	}
	styles := book.Styles.CellXfs.Xf
	book.Styles.NumFmts, book.Styles.CellXfs.Xf = nil, nil

	// Excelize shows a value as it is stored when it does not know the format's id.
	asStored := -1
	ids := map[string]*int{"": &asStored}
	for i, style := range styles {
		code := ""
		if style.NumFmtID != nil {
			var custom bool
			if code, custom = plain[*style.NumFmtID]; !custom {
				code = builtInFormat(*style.NumFmtID)
			}
		}
		if ids[code] == nil {
			added, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
			if err != nil {
				return errNotWorkbook
			}
			ids[code] = book.Styles.CellXfs.Xf[added].NumFmtID
		}
		styles[i].NumFmtID = ids[code]
	}
	book.Styles.CellXfs.Xf = styles
	return nil
}

const (
	dateFormat = "yyyy-mm-dd hh:mm:ss"
	timeFormat = "hh:mm:ss"
)

func plainFormat(code string) string {
	switch tokens := literals.ReplaceAllString(strings.ToLower(code), ""); {
	case strings.ContainsAny(tokens, "yd"):
		return dateFormat
	case strings.ContainsAny(tokens, "hs"):
		return timeFormat
	case padded.MatchString(code):
		return code
	}
	return ""
}

// builtInFormat follows the ids of ECMA-376, part 1, 18.8.30.
func builtInFormat(id int) string {
	switch {
	case 18 <= id && id <= 21, 32 <= id && id <= 33, 45 <= id && id <= 47:
		return timeFormat
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return dateFormat
	}
	return ""
}
