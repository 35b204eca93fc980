package apiserver

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// The sweep starts with the end of a pipe, which is also all that a crash leaves.
func TestTheJanitorKillsWhatItWatches(t *testing.T) {
	g := NewWithT(t)
	j, err := startJanitor()
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(j.sweep()).To(Succeed()) })
	sleep, err := exec.LookPath("sleep")
	g.Expect(err).NotTo(HaveOccurred())
	launcher, err := j.watched(sleep)
	g.Expect(err).NotTo(HaveOccurred())
	server := exec.Command(launcher, "120")
	detach(server)
	g.Expect(server.Start()).To(Succeed())
	g.Eventually(func() ([]byte, error) { return os.ReadFile(filepath.Join(j.dir, "sleep.pid")) }, time.Minute).Should(HaveSuffix("\n"))

	g.Expect(j.sweep()).To(Succeed())
	g.Expect(server.Wait()).To(MatchError("signal: killed"))
	g.Expect(j.dir).NotTo(BeAnExistingFile())
}
