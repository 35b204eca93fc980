package deploy_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
)

const alertCases = "testdata/alerts_test.yaml"

func TestAlerts(t *testing.T) {
	g := NewWithT(t)
	rules, err := os.ReadFile("alerts.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	cases, err := os.ReadFile(alertCases)
	g.Expect(err).NotTo(HaveOccurred())
	alerts := regexp.MustCompile(`- alert: (\w+)`).FindAllStringSubmatch(string(rules), -1)
	g.Expect(alerts).NotTo(BeEmpty())
	for _, alert := range alerts {
		g.Expect(string(cases)).To(ContainSubstring("- alertname: "+alert[1]+"\n"), "every alert needs a case in which it fires")
	}

	output, err := exec.Command(tooltest.Program(t, "promtool"), "test", "rules", alertCases).CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
}
