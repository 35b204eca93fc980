package plugin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Format is the value of --output.
type Format string

// The formats.
const (
	FormatText Format = "text"
	FormatJSON Format = "json"
)

// Set parses the flag.
func (f *Format) Set(value string) error {
	if Format(value) != FormatText && Format(value) != FormatJSON {
		return fmt.Errorf("the formats are %s and %s", FormatText, FormatJSON)
	}
	*f = Format(value)
	return nil
}

// String returns the format's name.
func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help.
func (f *Format) Type() string { return "text|json" }

// A Result is what a verb found or did. Its exported fields are its JSON form.
type Result interface {
	text() string
}

// Printer writes results in one format.
type Printer struct {
	Out    io.Writer
	Format Format
}

// Print writes one result.
func (p Printer) Print(result Result) error {
	if p.Format == FormatJSON {
		encoder := json.NewEncoder(p.Out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	}
	_, err := io.WriteString(p.Out, result.text())
	return err
}

// table is rows of cells, printed in aligned columns.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

func (t table) String() string {
	var widths []int
	for _, row := range t {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var lines strings.Builder
	for _, row := range t {
		line := ""
		for i, cell := range row {
			line += fmt.Sprintf("%-*s", widths[i]+3, printable(cell))
		}
		lines.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return lines.String()
}

// printable keeps stored text from breaking a line or steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func orDash(text string) string { return cmp.Or(text, "-") }

// count is "1 shard" or "3 shards".
func count(n int32, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
