// Package report draws a run as one HTML page, which has no script and loads nothing.
package report

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"os"
	"strconv"

	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
)

//go:embed page.html page.css
var files embed.FS

var layout = template.Must(template.ParseFS(files, "page.html", "page.css"))

// Write writes the page. The run must not have been a quiet one, which keeps no history.
func Write(w io.Writer, result *record.Result) error {
	return layout.Execute(w, pageOf(result))
}

// WriteFile writes the page to a file.
func WriteFile(path string, result *record.Result) error {
	var text bytes.Buffer
	if err := Write(&text, result); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}

type page struct {
	*record.Result
	Figures []figure
	Axis    axis
	Charts  []chart
	Roles   []record.Role
}

type figure struct {
	Name, Value string
	Alarming    bool
}

func pageOf(result *record.Result) page {
	scale := scaleOf(result)
	p := page{
		Result: result, Figures: figuresOf(result.Verdict), Axis: scale.axis(),
		Roles: []record.Role{record.Primary, record.Replica, record.Syncing, record.Joining, record.Pending, record.Unreachable, record.Dead},
	}
	for _, history := range result.Clusters {
		p.Charts = append(p.Charts, chartOf(result, history, scale))
	}
	return p
}

func figuresOf(v record.Verdict) []figure {
	figures := []figure{
		{Name: "writes acknowledged", Value: grouped(v.WritesAcknowledged)},
		{Name: "writes lost", Value: grouped(v.WritesLost), Alarming: v.WritesLost > 0},
	}
	if v.WritesEvicted > 0 {
		figures = append(figures, figure{Name: "keys evicted", Value: grouped(v.WritesEvicted), Alarming: true})
	}
	return append(figures,
		figure{Name: "longest write stall", Value: v.LongestStall.String()},
		figure{Name: "failovers", Value: strconv.Itoa(v.Failovers)},
		figure{Name: "time to settle", Value: v.TimeToSettle.String()},
	)
}

// grouped writes 12345 as 12,345.
func grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
