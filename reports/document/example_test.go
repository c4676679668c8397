package document_test

import (
	"log"
	"os"

	"ccassay/reports/document"
)

// Text stays text: the renderer escapes what the format would act on.
func Example() {
	layOut := func(names []string) document.Document {
		table := document.Table{Header: []string{"Name"}}
		for _, name := range names {
			table.Rows = append(table.Rows, []document.Span{document.Quote(name)})
		}
		return document.Document{table}
	}
	if err := document.Write(document.Output{Writer: os.Stdout, Format: document.CSV}, []string{"=1+1"}, layOut); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Name
	// '=1+1
}
