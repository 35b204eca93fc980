//go:build linux

package acceptance

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
)

const mostSeeds = 10

// valkeyCLI writes each batch in one session of valkey-cli -c that starts at the Service, and counts
// the redirects to members' names. The program is the stock one. It gets the world's DNS from
// testdata/resolver.c, which is preloaded in place of the C library's getaddrinfo.
func (c cluster) valkeyCLI(as login, redirects *atomic.Int64) writer {
	c.t.Helper()
	dir, host := c.t.TempDir(), c.host("cluster.local")
	resolver, ca := filepath.Join(dir, "resolver.so"), filepath.Join(dir, "ca.crt")
	compiler, err := exec.LookPath("cc")
	tooltest.Need(c.t, err)
	output, err := exec.CommandContext(c.t.Context(), compiler, "-shared", "-fPIC", "-o", resolver, "testdata/resolver.c", "-ldl").CombinedOutput()
	c.Expect(err).NotTo(HaveOccurred(), "%s", output)
	c.Expect(os.WriteFile(ca, firstCA.CertPEM, 0o600)).To(Succeed())
	program := filepath.Join(tooltest.Valkey(c.t, toolbox.NewestValkey), "valkey-cli")
	environment := []string{"LD_PRELOAD=" + resolver, "RESOLVER_SOCKET=" + c.serveNames(), "HOME=" + dir}
	session := func(ctx context.Context, commands string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, program, "-c", "-h", host, "--tls", "--cacert", ca, "--user", as.user, "--pass", as.password, "--no-auth-warning")
		cmd.Env, cmd.Stdin = environment, strings.NewReader(commands)
		return cmd.CombinedOutput()
	}

	return func(ctx context.Context, keys []string) []error {
		var commands strings.Builder
		for _, key := range keys {
			fmt.Fprintf(&commands, "set %s %s\n", key, valueOf(key))
		}
		output, err := session(ctx, commands.String())
		// A newcomer is Ready once it has the slot map, but Valkey lets it redirect only up to 5 s
		// later. valkey-cli, unlike a library, sends keys to its seed, and then needs another.
		for tries := 1; tries < mostSeeds && bytes.HasPrefix(output, []byte("CLUSTERDOWN The cluster is down")); tries++ {
			output, err = session(ctx, commands.String())
		}
		acknowledged := 0
		for line := range strings.Lines(string(output)) {
			if line == "OK\n" {
				acknowledged++
			} else if strings.HasPrefix(line, "-> Redirected") && strings.Contains(line, "."+host+":") {
				redirects.Add(1)
			}
		}
		if err == nil && acknowledged != len(keys) {
			err = fmt.Errorf("valkey-cli printed %q", output)
		}
		return slices.Repeat([]error{err}, len(keys))
	}
}

// serveNames answers testdata/resolver.c until the test ends, and returns the path of its socket.
func (s site) serveNames() string {
	s.t.Helper()
	// A test's own folder may have too long a name for a socket.
	path := filepath.Join(s.world.Plane.Dir, "resolver")
	listener, err := net.Listen("unix", path)
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(func() { s.Expect(listener.Close()).To(Succeed()) })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			// Whatever goes wrong here shows in valkey-cli, as a name that is not known.
			host, _ := bufio.NewReader(conn).ReadString('\n')
			if address, err := s.lookUp(strings.TrimSpace(host)); err == nil {
				_, _ = io.WriteString(conn, address.String())
			}
			_ = conn.Close()
		}
	}()
	return path
}
