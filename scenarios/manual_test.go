package scenarios_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/scenarios"
)

var (
	tableBody    = regexp.MustCompile(`(?m)^\|[-|]+\|\n((?:\|.*\n)+)`)
	scenarioLink = regexp.MustCompile(`\[([^\]]+)\]\(\.\./scenarios/([^)]+)\)`)
)

func TestEachClaimAboutDataLossNamesAScenarioThatShowsIt(t *testing.T) {
	g := NewWithT(t)
	page, err := os.ReadFile("../docs/data-loss.md")
	g.Expect(err).NotTo(HaveOccurred())
	// What the scenarios of a section must expect, where all of them expect one thing.
	expectations := map[string]string{"What loses nothing": "lostWrites: 0", "What loses a shard": "dataLoss: true"}
	for heading := range expectations {
		g.Expect(string(page)).To(ContainSubstring("\n## " + heading + "\n"))
	}

	for _, section := range strings.Split(string(page), "\n## ")[1:] {
		heading, _, _ := strings.Cut(section, "\n")
		tables := tableBody.FindAllStringSubmatch(section, -1)
		g.Expect(tables).NotTo(BeEmpty(), heading)
		for _, table := range tables {
			for row := range strings.Lines(table[1]) {
				links := scenarioLink.FindAllStringSubmatch(row, -1)
				g.Expect(links).NotTo(BeEmpty(), "this row names no scenario: %s", row)
				for _, link := range links {
					name, file := link[1], link[2]
					g.Expect(file).To(Equal(name + ".yaml"))
					g.Expect(scenarios.Files.ReadFile(file)).To(ContainSubstring(expectations[heading]), file)
				}
			}
		}
	}
}
