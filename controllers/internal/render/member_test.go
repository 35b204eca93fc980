package render_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
	"github.com/valkeyoperator/valkey-operator/internal/rig/valkeyproc"
)

// host runs rendered pods as real servers, with a temporary directory for their root.
type host struct {
	bin    string
	subnet *valkeyproc.Subnet
	used   int
}

func newHost(t *testing.T, version string) *host {
	bin := tooltest.Valkey(t, version)
	subnet, err := valkeyproc.ReserveSubnet()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { NewWithT(t).Expect(subnet.Close()).To(Succeed()) })
	return &host{bin: bin, subnet: subnet}
}

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
	Context() context.Context
}

type member struct {
	*valkeyproc.Server
	bin, root string
	container corev1.Container
}

const aclPath = "etc/valkey/acl/users.acl"

// start runs a node's pod with files under its root. It fails if the server refuses to start.
func (h *host) start(t tester, node *v1.ValkeyNode, files map[string]string) (*member, error) {
	g := NewWithT(t)
	root, err := os.MkdirTemp("", "member")
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(os.RemoveAll(root)).To(Succeed()) })
	m := &member{bin: h.bin, root: root, container: render.Pod(newCluster(), node).Spec.Containers[0]}
	for _, mount := range m.container.VolumeMounts {
		g.Expect(os.MkdirAll(root+mount.MountPath, 0o700)).To(Succeed())
	}
	writeFile(t, root, aclPath, render.ACLFile(openUsers(t), passwords).Text)
	writeFile(t, root, m.container.Args[1], m.rooted(render.Conf(node).Data[render.ConfKey]))
	for path, text := range files {
		writeFile(t, root, path, text)
	}
	h.used++
	args := append([]string{root + m.container.Args[1]}, m.container.Args[2:]...)
	args[slices.Index(args, "$(POD_IP)")] = h.subnet.Addr(h.used).String()
	m.Server, err = valkeyproc.Start(valkeyproc.Spec{
		Bin: h.bin, Addr: h.subnet.Addr(h.used), Dir: root + m.container.WorkingDir,
		Args: args,
	})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(m.Kill)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	return m, m.WaitListening(ctx)
}

func (h *host) mustStart(t tester, template string, files map[string]string) *member {
	m, err := h.start(t, newNode(newCluster(), template, nil), files)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return m
}

func (m *member) rooted(text string) string {
	return strings.NewReplacer("/var/lib/valkey", m.root+"/var/lib/valkey", "/etc/valkey", m.root+"/etc/valkey").Replace(text)
}

func (m *member) login(t tester, user, password string) *redis.Client {
	client := redis.NewClient(&redis.Options{
		Addr: m.Addr().String(), Username: user, Password: password,
		Protocol: 2, MaxRetries: -1, PoolSize: 1, ReadTimeout: time.Minute,
	})
	t.Cleanup(func() { NewWithT(t).Expect(client.Close()).To(Succeed()) })
	return client
}

func (m *member) operator(t tester) *redis.Client { return m.login(t, admin.OperatorUser, "operator") }

// probe runs the pod's readiness probe once.
func (m *member) probe(t *testing.T) error {
	here := strings.NewReplacer("127.0.0.1", m.Addr().Addr().String(), "valkey-cli", filepath.Join(m.bin, "valkey-cli"))
	var words []string
	for _, word := range m.container.ReadinessProbe.Exec.Command {
		words = append(words, here.Replace(m.rooted(word)))
	}
	if said, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, said)
	}
	return nil
}

func openUsers(t tester) string {
	users, err := render.Users(nil, nil, role)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return render.UserLines(users)
}

func writeFile(t tester, dir, name, text string) string {
	path := filepath.Join(dir, name)
	NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}
