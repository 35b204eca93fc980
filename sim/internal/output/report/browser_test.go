package report

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
)

// measures is what testdata/measure.html finds.
type measures struct {
	Text                                 string
	Tips, Lanes, Colors                  []string
	Collisions, Overhanging              []string
	ThinnestBar, ChartHeight             float64
	FaultAt, DeathAt                     float64
	ScrollsSideways                      bool
	DeadLinks, ActiveElements, Resources int
}

var measuresInPage = regexp.MustCompile(`<pre id="measures">(.+)</pre>`)

func inBrowser(t *testing.T, result *record.Result) (m measures) {
	t.Helper()
	g := NewWithT(t)
	chromium, err := exec.LookPath("chromium")
	tooltest.Need(t, err)

	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		if err := Write(w, result); err != nil {
			t.Error(err)
		}
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	// Chromium's sandbox works neither for root nor on hosted runners, which allow no user namespaces. The page is our own.
	if os.Geteuid() == 0 || os.Getenv("CI") == "true" {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, append(args, server.URL+"/measure.html")...).Output()
	g.Expect(err).NotTo(HaveOccurred())
	found := measuresInPage.FindSubmatch(dom)
	g.Expect(found).NotTo(BeNil(), "the page was not measured:\n%s", dom)
	g.Expect(json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &m)).To(Succeed())

	g.Expect(m.Collisions).To(BeEmpty())
	g.Expect(m.Overhanging).To(BeEmpty())
	g.Expect(m.ScrollsSideways).To(BeFalse())
	g.Expect(m.ThinnestBar).To(BeNumerically(">=", 10))
	g.Expect(m.DeathAt).To(BeNumerically("~", m.FaultAt, 0.002), "one moment must be one vertical line")
	g.Expect(m.DeadLinks).To(BeZero())
	g.Expect(m.ActiveElements).To(BeZero())
	g.Expect(m.Resources).To(BeZero())
	return m
}

func TestFourMembersInABrowser(t *testing.T) {
	g := NewWithT(t)
	m := inBrowser(t, crashRun(2))

	g.Expect(m.Lanes).To(Equal([]string{"Shard 0 zone-a 0b", "Shard 0 zone-b 0a", "Shard 1 zone-a 1b", "Shard 1 zone-b 1a"}))
	g.Expect(slices.Compact(slices.Sorted(slices.Values(m.Colors)))).To(HaveLen(7), "each role has its own color")
	g.Expect(m.FaultAt).To(BeNumerically("~", 0.5, 0.002))
	for _, text := range []string{"PASS", "12,345", "crash primaries", "0b replaces 0a"} {
		g.Expect(m.Text).To(ContainSubstring(text))
	}
	g.Expect(m.Tips).To(ContainElements(
		"12.00s promote-replica: 0b replaces 0a",
		"0 of 16384 slots served from 10.00s to 12.00s",
		"some write was waiting from 10.00s to 12.00s",
	))
}

func TestAHundredMembersAndManyFaultsInABrowser(t *testing.T) {
	g := NewWithT(t)
	result := crashRun(50)
	for i := range 40 {
		result.Timeline = append(result.Timeline, record.Entry{
			At: at(10 + float64(i)/4), Kind: record.Fault, What: "nodeDown", Reason: fmt.Sprintf("zone-b (zone-b-%d, zone-b-%d)", i, i+1),
		})
	}
	m := inBrowser(t, result)

	g.Expect(m.Lanes).To(HaveLen(100))
	g.Expect(m.ChartHeight).To(BeNumerically("<", 2200), "two screens")
	g.Expect(m.Text).To(ContainSubstring("zone-b-39, zone-b-40"), "a fault with no room for a flag is still in the timeline")
}

func TestUsersTextStaysTextInABrowser(t *testing.T) {
	g := NewWithT(t)
	const markup = `"'></title></style><img src=/pixel><script>document.body.remove()</script>&amp;`
	result := crashRun(2)
	result.Scenario, result.Description, result.Passed = "name"+markup, "description"+markup, false
	result.Failure = &record.Failure{At: at(20), Name: "expectation", Message: "message" + markup, Place: "place" + markup}
	result.Timeline[0].Reason = "reason" + markup
	member := &result.Clusters[0].Members[0]
	member.Zone, member.Image = "zone"+markup, markup
	m := inBrowser(t, result)

	g.Expect(m.Text).To(HavePrefix("FAIL"))
	for _, field := range []string{"name", "description", "message", "place", "reason", "zone"} {
		g.Expect(m.Text).To(ContainSubstring(field + markup))
	}
	g.Expect(m.Tips).To(ContainElement("pod demo-0a, " + markup + ", on zone-b-1"))
}
