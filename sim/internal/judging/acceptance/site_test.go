//go:build linux

package acceptance

import (
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/liveworld/livetest"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

const menu = `
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: new}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: old}
spec: {imageRef: old}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: new}
spec: {imageRef: new}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: everything}
spec: {categories: [{name: all, access: allow}]}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: read-write}
spec: {categories: [{name: read, access: allow}, {name: write, access: allow}]}
`

// site is one test's hold on a world that it may share.
type site struct {
	*WithT
	t     *testing.T
	world *livetest.World
	api   client.Client
}

func newSite(t *testing.T, w *livetest.World) site {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(livetest.Patience)
	g.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	return site{WithT: g, t: t, world: w, api: w.Plane.Client}
}

// together runs subtests all at once. t.Parallel would run only as many as there are cores.
func (s site) together(tests map[string]func(site)) {
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { s.run(name, test) })
	}
	running.Wait()
}

func (s site) run(name string, test func(site)) {
	s.t.Run(name, func(t *testing.T) { test(newSite(t, s.world)) })
}

func (s site) step(name string) {
	s.t.Helper()
	s.t.Logf("%5.1fs  %s", s.world.Now().Seconds(), name)
}

func (s site) decode(manifests string) (objects []*unstructured.Unstructured) {
	s.t.Helper()
	decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(manifests), 4096)
	for {
		document := &unstructured.Unstructured{}
		err := decoder.Decode(document)
		if errors.Is(err, io.EOF) {
			return objects
		}
		s.Expect(err).NotTo(HaveOccurred())
		if !document.IsList() {
			objects = append(objects, document)
			continue
		}
		list, err := document.ToList()
		s.Expect(err).NotTo(HaveOccurred())
		for i := range list.Items {
			objects = append(objects, &list.Items[i])
		}
	}
}

func (s site) create(manifests string) {
	s.t.Helper()
	for _, object := range s.decode(manifests) {
		s.Expect(s.world.Create(s.t.Context(), object)).To(Succeed())
	}
}

// merge is a merge patch, written as YAML.
func (s site) merge(patch string) client.Patch {
	s.t.Helper()
	// A leading brace would pass for JSON.
	data, err := yaml.ToJSON([]byte("---\n" + patch))
	s.Expect(err).NotTo(HaveOccurred())
	return client.RawPatch(client.Merge.Type(), data)
}

func (s site) secret(namespace, name string) *corev1.Secret {
	s.t.Helper()
	secret := &corev1.Secret{}
	s.Expect(s.api.Get(s.t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, secret)).To(Succeed())
	return secret
}

var faultSerials atomic.Int32

func (s site) inject(fault world.Fault) (end func()) {
	s.t.Helper()
	fault.Serial = int(faultSerials.Add(1))
	s.Expect(s.world.Inject(s.t.Context(), fault)).To(Succeed())
	return func() {
		fault.End = true
		s.Expect(s.world.Inject(s.t.Context(), fault)).To(Succeed())
	}
}

func (s site) kubectl(args ...string) {
	s.t.Helper()
	home := s.t.TempDir()
	kubeconfig := filepath.Join(home, "kubeconfig")
	s.Expect(s.world.Plane.Admin.WriteKubeconfig(kubeconfig)).To(Succeed())
	cmd := exec.CommandContext(s.t.Context(), tooltest.Program(s.t, "kubectl"), args...)
	cmd.Env = []string{"KUBECONFIG=" + kubeconfig, "HOME=" + home}
	output, err := cmd.CombinedOutput()
	s.Expect(err).NotTo(HaveOccurred(), "kubectl %v: %s", args, output)
}
