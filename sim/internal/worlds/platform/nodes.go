package platform

import (
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// NodeSpec describes a Node to add.
type NodeSpec struct {
	Name, Zone string
	Labels     map[string]string
	Taints     []corev1.Taint
	// Capacity overrides the default of 64 CPUs, 256Gi and 110 pods.
	Capacity corev1.ResourceList
}

// NodeState is the truth about a Node's machine, which Kubernetes learns late.
type NodeState int

// The states of a machine.
const (
	// NodeGone is also the state of a Node that never was.
	NodeGone NodeState = iota
	NodeUp
	// NodeCutOff runs its pods, but its kubelet cannot reach the API server.
	NodeCutOff
	NodeStopped
)

type machine struct {
	spec  NodeSpec
	state NodeState
	// silentSince is when the kubelet was last heard from, and beating whether its Lease is being renewed.
	silentSince time.Time
	beating     bool
	workers     []*worker
	draining    bool
	// evicts says that the Node has a NoExecute taint, and taintedAt since when.
	evicts    bool
	taintedAt time.Time
}

var defaultCapacity = corev1.ResourceList{
	corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("256Gi"), corev1.ResourcePods: resource.MustParse("110"),
}

// AddNode starts a machine and registers it.
func (p *Platform) AddNode(spec NodeSpec) error {
	labels := map[string]string{corev1.LabelHostname: spec.Name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64"}
	if spec.Zone != "" {
		labels[corev1.LabelTopologyZone] = spec.Zone
	}
	maps.Copy(labels, spec.Labels)
	capacity := maps.Clone(defaultCapacity)
	maps.Copy(capacity, spec.Capacity)
	err := p.api.Create(&corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: spec.Name, Labels: labels},
		Spec:       corev1.NodeSpec{Taints: spec.Taints},
		Status:     corev1.NodeStatus{Capacity: capacity, Allocatable: capacity, Conditions: nodeReadiness(true, p.config.Now())},
	})
	if err != nil {
		return err
	}
	p.machines[spec.Name] = &machine{spec: spec, state: NodeUp}
	p.wakePodsOn(spec.Name)
	return nil
}

// DeleteNode removes a Node. Its machine goes with it, however the object is deleted.
func (p *Platform) DeleteNode(name string) error {
	node := p.node(name)
	if node == nil {
		return unknownNode(name)
	}
	return p.api.Delete(node, store.DeleteOptions{})
}

// StopNode cuts a machine's power.
func (p *Platform) StopNode(name string) error { return p.setState(name, NodeStopped) }

// CutOffNode keeps a kubelet from the API server. The network between pods is the Runtime's.
func (p *Platform) CutOffNode(name string) error {
	if p.NodeState(name) == NodeStopped {
		return nil
	}
	return p.setState(name, NodeCutOff)
}

// RestoreNode undoes StopNode and CutOffNode.
func (p *Platform) RestoreNode(name string) error { return p.setState(name, NodeUp) }

// NodeState returns the state of a Node's machine.
func (p *Platform) NodeState(name string) NodeState {
	if m := p.machines[name]; m != nil {
		return m.state
	}
	return NodeGone
}

// NodesIn returns the sorted names of a zone's Nodes, or of all for the empty zone.
func (p *Platform) NodesIn(zone string) []string {
	var names []string
	for name, m := range p.machines {
		if zone == "" || m.spec.Zone == zone {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (p *Platform) setState(name string, state NodeState) error {
	m := p.machines[name]
	if m == nil {
		return unknownNode(name)
	}
	now := p.config.Now()
	if m.state == NodeUp {
		m.silentSince = now
	}
	m.state = state
	for _, w := range m.workers {
		if state == NodeStopped || state == NodeGone {
			p.powerOff(w, now)
		}
		p.agenda.soon(w.task)
	}
	p.wakePodsOn(name)
	p.agenda.soon(nodeTask(jobNode, name))
	return nil
}

// powerOff ends a pod's containers. One that had not started is started afresh when the machine returns.
func (p *Platform) powerOff(w *worker, now time.Time) {
	if w.started.IsZero() && w.exit == nil && w.machine.state != NodeGone {
		w.startAt = time.Time{}
		return
	}
	if w.exit == nil {
		if w.process != nil {
			w.process.Kill()
		}
		w.end(Exit{Code: 255, Reason: "Unknown"}, now, now)
	}
	p.tearDown(w)
}

func (p *Platform) wakePodsOn(node string) {
	for pod := range p.pods {
		if pod.Spec.NodeName == node {
			p.agenda.soon(kubeletTask(pod))
		}
	}
}

// Cordon marks a Node unschedulable, or lifts that and ends any drain.
func (p *Platform) Cordon(name string, cordoned bool) error {
	if m := p.machines[name]; m != nil && !cordoned {
		m.draining = false
	}
	return p.editNode(name, func(spec *corev1.NodeSpec) { spec.Unschedulable = cordoned })
}

// Taint adds a taint, in place of any with its key.
func (p *Platform) Taint(name string, taint corev1.Taint) error {
	return p.editNode(name, func(spec *corev1.NodeSpec) { spec.Taints = append(withoutTaints(spec.Taints, taint.Key), taint) })
}

// Untaint removes the taints with a key.
func (p *Platform) Untaint(name, key string) error {
	return p.editNode(name, func(spec *corev1.NodeSpec) { spec.Taints = withoutTaints(spec.Taints, key) })
}

func (p *Platform) editNode(name string, edit func(*corev1.NodeSpec)) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node, err := p.api.Fetch(kube.Node, types.NamespacedName{Name: name})
		if err != nil {
			return err
		}
		next := *node.(*corev1.Node)
		edit(&next.Spec)
		return p.api.Update(node, &next)
	})
}

func withoutTaints(taints []corev1.Taint, keys ...string) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(t corev1.Taint) bool { return slices.Contains(keys, t.Key) })
}

func unknownNode(name string) error { return fmt.Errorf("there is no Node %q", name) }
