package document

import (
	"encoding/csv"
	"errors"
	"iter"
	"slices"
	"strings"
)

// writeCSV writes the document's first table.
func (w *textWriter) writeCSV(document Document) error {
	for _, block := range document {
		switch table := block.(type) {
		case Table:
			return w.csvTable(table.Header, slices.Values(table.Rows))
		case LongTable:
			return w.csvTable(table.Header, table.Rows)
		}
	}
	return errors.New("this result has no table to write as CSV; use --format json")
}

func (w *textWriter) csvTable(header []string, rows iter.Seq[[]Span]) error {
	out := csv.NewWriter(w.Writer)
	if header != nil {
		_ = out.Write(csvRecord(header, func(title string) string { return title })) // the error stays in out
	}
	for row := range rows {
		_ = out.Write(csvRecord(row, func(cell Span) string { return cell.Text }))
	}
	out.Flush()
	return out.Error()
}

// csvRecord puts an apostrophe before a cell that a spreadsheet would run as a formula.
func csvRecord[Cell string | Span](cells []Cell, textOf func(Cell) string) []string {
	record := make([]string, len(cells))
	for i, cell := range cells {
		record[i] = Visible(textOf(cell))
		if trimmed := strings.TrimSpace(record[i]); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
			record[i] = "'" + record[i]
		}
	}
	return record
}
