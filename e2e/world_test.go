package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
)

// patience allows for a real cluster that has to pull images.
const patience = 4 * time.Minute

func newGomega(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(patience)
	g.SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	return g
}

// playground is a running valkey-sim up.
type playground struct {
	// bin holds the project's programs.
	bin        string
	kubeconfig string
}

func startPlayground(t *testing.T) playground {
	t.Helper()
	g := newGomega(t)
	if runtime.GOOS != "linux" {
		t.Skip("valkey-sim up needs Linux")
	}
	tooltest.ControlPlane(t)
	for _, version := range toolbox.ValkeyVersions() {
		tooltest.Valkey(t, version)
	}
	p := playground{bin: t.TempDir(), kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	g.Expect(linkPrograms(p.bin)).To(Succeed())

	output := gbytes.NewBuffer()
	up := exec.Command(filepath.Join(p.bin, "valkey-sim"), "up", "--kubeconfig", p.kubeconfig)
	up.Stdout, up.Stderr = output, output
	g.Expect(up.Start()).To(Succeed())
	ended := make(chan error, 1)
	go func() { ended <- up.Wait() }()
	if deadline, ok := t.Deadline(); ok {
		// A test that times out runs no cleanup.
		backstop := time.AfterFunc(time.Until(deadline)-time.Second, func() { _ = up.Process.Signal(os.Interrupt) })
		t.Cleanup(func() { backstop.Stop() })
	}
	t.Cleanup(func() {
		if t.Failed() || testing.Verbose() {
			t.Logf("valkey-sim up printed:\n%s", output.Contents())
		}
		g.Expect(up.Process.Signal(os.Interrupt)).To(Succeed())
		g.Eventually(ended).Should(Receive(Succeed()))
	})
	g.Eventually(func() error {
		if len(ended) > 0 {
			return StopTrying("valkey-sim up ended")
		}
		_, err := os.Stat(p.kubeconfig)
		return err
	}).Should(Succeed())
	return p
}

// world is a namespace and a menu of the tests' own, in a Kubernetes cluster that runs the operator.
type world struct {
	config    *rest.Config
	api       client.Client
	namespace string
}

func newWorld(t *testing.T, kubeconfig string) world {
	t.Helper()
	g := newGomega(t)
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	g.Expect(err).NotTo(HaveOccurred())
	config.QPS = -1
	scheme := kruntime.NewScheme()
	builder := kruntime.NewSchemeBuilder(corev1.AddToScheme, policyv1.AddToScheme, v1alpha1.AddToScheme)
	g.Expect(builder.AddToScheme(scheme)).To(Succeed())
	api, err := client.New(config, client.Options{Scheme: scheme, Log: klog.Background()})
	g.Expect(err).NotTo(HaveOccurred())

	w := world{config: config, api: api, namespace: "e2e-" + rand.String(5)}
	w.create(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name:   w.namespace,
		Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}})
	for _, version := range toolbox.ValkeyVersions() {
		name := metav1.ObjectMeta{Name: w.configOf(version)}
		w.create(t, &v1alpha1.ValkeyImage{ObjectMeta: name, Spec: v1alpha1.ValkeyImageSpec{Repository: "valkey/valkey", Tag: version, Version: version}})
		w.create(t, &v1alpha1.ValkeyConfig{ObjectMeta: name, Spec: v1alpha1.ValkeyConfigSpec{
			ImageRef:  name.Name,
			Resources: &v1alpha1.Resources{Memory: "256Mi"},
		}})
	}
	return w
}

func (w world) configOf(version string) string { return w.namespace + "-" + version }

// create makes an object that lasts until the test ends.
func (w world) create(t *testing.T, object client.Object) {
	t.Helper()
	g := newGomega(t)
	g.Expect(w.api.Create(t.Context(), object)).To(Succeed())
	t.Cleanup(func() {
		g.Expect(client.IgnoreNotFound(w.api.Delete(context.Background(), object))).To(Succeed())
	})
}
