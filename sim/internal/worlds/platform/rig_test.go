package platform_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// rig is a platform over a store, in virtual time. A Node is named after its zone and a digit.
type rig struct {
	*WithT
	*platform.Platform
	api       *store.Store
	now       time.Time
	processes map[string]*process
}

func newRig(t *testing.T, config platform.Config, nodes ...string) *rig {
	r := &rig{WithT: NewWithT(t), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), processes: map[string]*process{}}
	config.Now = func() time.Time { return r.now }
	r.api = store.New(config.Now)
	config.API, config.Runtime = r.api, r
	config.OnError = func(err error) { t.Error(err) }
	r.Platform = platform.New(config)
	for _, name := range nodes {
		r.Expect(r.AddNode(platform.NodeSpec{Name: name, Zone: name[:1]})).To(Succeed())
	}
	return r
}

func (r *rig) pass(d time.Duration) {
	end := r.now.Add(d)
	for next, ok := r.Next(); ok && !next.After(end); next, ok = r.Next() {
		if next.After(r.now) {
			r.now = next
		}
		r.Sync(r.now)
	}
	r.now = end
}

func (r *rig) atRest() bool {
	_, due := r.Next()
	return !due
}

func meta(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

var appA = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "a"}}

// run creates a pod, and gives it time to start.
func (r *rig) run(name string, edits ...func(*corev1.Pod)) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: meta(name), Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Name: "valkey", Image: "valkey:1",
		ReadinessProbe: &corev1.Probe{PeriodSeconds: 5, FailureThreshold: 2},
		Lifecycle:      &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 5}}},
	}}}}
	pod.Labels = appA.MatchLabels
	for _, edit := range edits {
		edit(pod)
	}
	r.Expect(r.api.Create(pod)).To(Succeed())
	r.pass(2 * time.Second)
	return r.pod(name)
}

func (r *rig) pod(name string) *corev1.Pod {
	pod, _ := r.api.Get(kube.Pod, types.NamespacedName{Namespace: "default", Name: name}).(*corev1.Pod)
	return pod
}

func (r *rig) current(object client.Object) client.Object {
	return r.api.Get(store.KindOf(object), store.Key(object))
}

func (r *rig) poke(name string) {
	after := store.Shallow(r.pod(name))
	after.Annotations = map[string]string{"poke": after.ResourceVersion}
	r.Expect(r.api.Update(r.pod(name), after)).To(Succeed())
	r.pass(0)
}

func (r *rig) Start(container platform.Container) (platform.Process, error) {
	p := &process{Container: container, health: platform.Health{Answers: true, KnowsSlots: container.Pod.Annotations["new"] == ""}}
	r.processes[container.Pod.Name] = p
	return p, nil
}

// process ignores SIGTERM.
type process struct {
	platform.Container
	health     platform.Health
	terminated bool
	exit       *platform.Exit
}

func (p *process) Mount(files platform.Files) { p.Files = files }
func (p *process) LimitMemory(int64)          {}
func (p *process) Terminate()                 { p.terminated = true }
func (p *process) Kill()                      { p.exit = &platform.Exit{Code: 137} }
func (p *process) Probe() platform.Health     { return p.health }

func (p *process) Exited() (platform.Exit, bool) {
	if p.exit == nil {
		return platform.Exit{}, false
	}
	return *p.exit, true
}

func (p *process) crash() {
	p.exit = &platform.Exit{Code: 1, Message: "last words"}
	p.Notify()
}
