package valkeyproc

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
)

func reserve(t *testing.T) *Subnet {
	g := NewWithT(t)
	subnet, err := ReserveSubnet()
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(subnet.Close()).To(Succeed()) })
	return subnet
}

func start(t *testing.T, addr netip.Addr, conf string) *Server {
	server, err := Start(Spec{Bin: tooltest.Valkey(t, toolbox.NewestValkey), Addr: addr, Dir: t.TempDir(), Conf: conf})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(server.Kill)
	return server
}

func exitCodeOf(server *Server) int {
	<-server.Done()
	code, _ := server.ExitCode()
	return code
}

func connect(addr string) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	return conn.Close()
}

func TestSubnetsDoNotOverlap(t *testing.T) {
	g := NewWithT(t)
	seen := map[netip.Prefix]bool{}
	for range 50 {
		subnet := reserve(t)
		g.Expect(seen).NotTo(HaveKey(subnet.Prefix()))
		seen[subnet.Prefix()] = true
		g.Expect(subnet.Prefix().Contains(subnet.Addr(300))).To(BeTrue())
		g.Expect(subnet.Addr(254)).NotTo(Equal(subnet.Addr(0)))
	}
}

func TestAServerBindsOnlyItsOwnAddress(t *testing.T) {
	g := NewWithT(t)
	subnet := reserve(t)
	server := start(t, subnet.Addr(0), "save \"\"\nbind "+subnet.Addr(1).String())
	g.Expect(server.WaitListening(t.Context())).To(Succeed())
	g.Expect(connect(subnet.Addr(1).String() + ":6379")).NotTo(Succeed())

	_, err := Start(Spec{Dir: t.TempDir()})
	g.Expect(err).To(MatchError(ContainSubstring("not a loopback address")))
}

func TestExitCodes(t *testing.T) {
	g := NewWithT(t)
	subnet := reserve(t)
	broken := start(t, subnet.Addr(0), "no-such-setting 1")
	g.Expect(broken.WaitListening(t.Context())).To(MatchError(ContainSubstring("Bad directive")))
	g.Expect(exitCodeOf(broken)).To(Equal(1))

	willing, hung := start(t, subnet.Addr(1), `save ""`), start(t, subnet.Addr(2), `save ""`)
	g.Expect(willing.WaitListening(t.Context())).To(Succeed())
	willing.Hang()
	willing.Resume()
	willing.Stop(time.Minute)
	g.Expect(exitCodeOf(willing)).To(BeZero())
	g.Expect(willing.LogTail(1)).To(And(ContainSubstring("ready to exit"), Not(ContainSubstring("\n"))))

	g.Expect(hung.WaitListening(t.Context())).To(Succeed())
	hung.Hang()
	hung.Stop(300 * time.Millisecond)
	g.Expect(exitCodeOf(hung)).To(Equal(137))
}

func TestAServerDiesWithItsParent(t *testing.T) {
	const variable = "VALKEYPROC_PARENT_OF"
	g := NewWithT(t)
	if addr := os.Getenv(variable); addr != "" {
		g.Expect(start(t, netip.MustParseAddr(addr), "").WaitListening(t.Context())).To(Succeed())
		fmt.Println("listening")
		_, _ = io.Copy(io.Discard, os.Stdin) // until it is killed
		return
	}
	tooltest.Valkey(t, toolbox.NewestValkey)
	addr := reserve(t).Addr(0).String()
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), variable+"="+addr, "TMPDIR="+t.TempDir())
	_, err := parent.StdinPipe()
	g.Expect(err).NotTo(HaveOccurred())
	output, err := parent.StdoutPipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(parent.Start()).To(Succeed())
	g.Expect(bufio.NewReader(output).ReadString('\n')).To(Equal("listening\n"))

	g.Expect(parent.Process.Kill()).To(Succeed())
	g.Expect(parent.Wait()).NotTo(Succeed())
	g.Eventually(connect, 30*time.Second).WithArguments(addr + ":6379").ShouldNot(Succeed())
}
