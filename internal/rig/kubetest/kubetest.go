// Package kubetest lets a test use kubectl against a control plane of its own.
package kubetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/internal/rig/apiserver"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
)

// ControlPlane is an etcd and a kube-apiserver, with no controllers.
type ControlPlane struct {
	// Admin may do anything.
	Admin User

	server *apiserver.Server
}

// Start runs a control plane until the test ends.
func Start(t *testing.T) *ControlPlane {
	t.Helper()
	g := NewWithT(t)
	tooltest.ControlPlane(t)
	server, err := apiserver.Start(t.Context(), apiserver.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(server.Stop()).To(Succeed()) })
	plane := &ControlPlane{server: server}
	plane.Admin = plane.AddUser(t, "admin", "system:masters")
	return plane
}

// User is someone with a kubeconfig.
type User struct {
	// Kubeconfig is the path of that file.
	Kubeconfig string

	kubectl, home string
}

// AddUser makes a user with no rights but those of its group.
func (p *ControlPlane) AddUser(t *testing.T, name, group string) User {
	t.Helper()
	g := NewWithT(t)
	_, kubeconfig, err := p.server.AddUser(name, group)
	g.Expect(err).NotTo(HaveOccurred())
	home := t.TempDir()
	user := User{Kubeconfig: filepath.Join(home, "kubeconfig"), kubectl: tooltest.Program(t, "kubectl"), home: home}
	g.Expect(os.WriteFile(user.Kubeconfig, kubeconfig, 0o600)).To(Succeed())
	return user
}

// Run runs a program with the user's kubeconfig, an empty home and nothing else of this
// process's environment. It returns standard output and standard error together.
func (u User) Run(input, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"KUBECONFIG=" + u.Kubeconfig, "HOME=" + u.home}
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), strings.Join(args, " "), err, output)
	}
	return string(output), err
}

// Kubectl runs kubectl as the user.
func (u User) Kubectl(args ...string) (string, error) { return u.Run("", u.kubectl, args...) }

// Must runs kubectl as the user, and ends the test if that fails.
func (u User) Must(t *testing.T, args ...string) string {
	t.Helper()
	output, err := u.Kubectl(args...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return output
}

// Apply applies manifests as the user, and ends the test if that fails.
func (u User) Apply(t *testing.T, manifests string) {
	t.Helper()
	_, err := u.Run(manifests, u.kubectl, "apply", "--filename=-")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
}
