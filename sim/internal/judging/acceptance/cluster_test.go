//go:build linux

package acceptance

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// cluster is a ValkeyCluster under test.
type cluster struct {
	site
	key types.NamespacedName
}

// cluster names one, in a namespace of the same name. Its Events are shown if the test fails, and with -v.
func (s site) cluster(name string) cluster {
	c := cluster{s, types.NamespacedName{Namespace: name, Name: name}}
	s.Expect(s.world.Plane.EnsureNamespace(s.t.Context(), name)).To(Succeed())
	s.t.Cleanup(func() {
		if s.t.Failed() || testing.Verbose() {
			c.showEvents()
		}
	})
	return c
}

func (c cluster) showEvents() {
	var events corev1.EventList
	c.Expect(c.api.List(context.Background(), &events, client.InNamespace(c.key.Namespace))).To(Succeed())
	var text strings.Builder
	for _, event := range events.Items {
		fmt.Fprintf(&text, "%4.0fs  %s: %s\n", event.LastTimestamp.Sub(c.world.Epoch()).Seconds(), event.Reason, event.Message)
	}
	c.t.Logf("the Events of %s:\n%s", c.key, &text)
}

// start creates the cluster. Unless spec has a placement, it keeps to the Nodes that no test drains.
func (c cluster) start(spec string) {
	c.t.Helper()
	if !strings.Contains(spec, "placement:") {
		spec += ", placement: {zones: [zone-a, zone-b, zone-c]}"
	}
	c.create(fmt.Sprintf("apiVersion: %s\nkind: ValkeyCluster\nmetadata: {namespace: %s, name: %s}\nspec: {%s}",
		v1alpha1.GroupVersion, c.key.Namespace, c.key.Name, spec))
}

func (c cluster) stub() *v1alpha1.ValkeyCluster {
	return &v1alpha1.ValkeyCluster{ObjectMeta: metav1.ObjectMeta{Namespace: c.key.Namespace, Name: c.key.Name}}
}

func (c cluster) edit(spec string) {
	c.t.Helper()
	c.Expect(c.api.Patch(c.t.Context(), c.stub(), c.merge("spec: {"+spec+"}"))).To(Succeed())
}

func (c cluster) annotate(key, value string) {
	c.t.Helper()
	c.Expect(c.api.Patch(c.t.Context(), c.stub(), c.merge(fmt.Sprintf("metadata: {annotations: {%q: %q}}", key, value)))).To(Succeed())
}

// remove frees the machine for the tests that still run.
func (c cluster) remove() {
	c.t.Helper()
	c.Expect(c.api.Delete(c.t.Context(), c.stub())).To(Succeed())
}

func (c cluster) object() *v1alpha1.ValkeyCluster {
	c.t.Helper()
	object := &v1alpha1.ValkeyCluster{}
	c.Expect(c.api.Get(c.t.Context(), c.key, object)).To(Succeed())
	return object
}

func (c cluster) status() v1alpha1.ValkeyClusterStatus { return c.object().Status }

// awaitCondition waits for a condition of the present spec to have a status, and a message that holds text.
func (c cluster) awaitCondition(kind string, status metav1.ConditionStatus, text string) {
	c.t.Helper()
	c.Eventually(func(g Gomega) {
		object := c.object()
		g.Expect(meta.FindStatusCondition(object.Status.Conditions, kind)).To(And(Not(BeNil()),
			HaveField("ObservedGeneration", object.Generation), HaveField("Status", status), HaveField("Message", ContainSubstring(text))))
	}).Should(Succeed())
}

// settle waits until the status says that the spec is met and the servers agree, and returns the members.
func (c cluster) settle() (members []world.Member) {
	c.t.Helper()
	c.Eventually(func() (err error) {
		object := c.object()
		status := object.Status
		if status.ObservedGeneration != object.Generation || status.State != v1alpha1.StateActive ||
			!meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady) ||
			!meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionProgressing) {
			return fmt.Errorf("generation %d of %d is %s: %s", status.ObservedGeneration, object.Generation, status.State, status.Message)
		}
		members, err = c.whole(object.Spec)
		return err
	}).Should(Succeed())
	return members
}

// whole returns the members if, by the servers' own word, they are all that spec asks for.
func (c cluster) whole(spec v1alpha1.ValkeyClusterSpec) ([]world.Member, error) {
	members := c.world.Truth().Cluster(c.key).Members
	if wanted := int(spec.Shards * (1 + spec.ReplicasPerShard)); len(members) != wanted {
		return nil, fmt.Errorf("there are %d members, not %d", len(members), wanted)
	}
	var served admin.Slots
	for _, m := range members {
		if m.Pod == nil || m.Server == nil || !m.Server.LinkUp && len(m.Server.Slots) == 0 {
			return nil, fmt.Errorf("%s neither owns slots nor replicates", m.Name)
		}
		served = served.Union(m.Server.Slots)
	}
	if owners := len(primaries(members)); !served.Equal(admin.AllSlots()) || owners != int(spec.Shards) {
		return nil, fmt.Errorf("%d primaries serve the slots %v", owners, served)
	}
	return members, nil
}

func (c cluster) crash(m world.Member) {
	c.t.Helper()
	c.inject(world.Fault{Kind: world.Crash, Pods: []types.NamespacedName{{Namespace: c.key.Namespace, Name: m.Name}}})
}

// awaitReplacement returns the members once there are enough again without dead. The state may be any.
func (c cluster) awaitReplacement(dead world.Member) (members []world.Member) {
	c.t.Helper()
	c.Eventually(func(g Gomega) {
		object := c.object()
		g.Expect(meta.IsStatusConditionFalse(object.Status.Conditions, v1alpha1.ConditionDegraded)).To(BeTrue())
		g.Expect(c.podUIDs()).NotTo(ContainElement(dead.Pod.UID))
		var err error
		members, err = c.whole(object.Spec)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(members).To(HaveEach(HaveField("Node.Labels", HaveKeyWithValue(v1alpha1.LabelSynced, "true"))))
	}).Should(Succeed())
	return members
}

func (c cluster) podUIDs() (uids []types.UID) {
	c.t.Helper()
	var pods corev1.PodList
	c.Expect(c.api.List(c.t.Context(), &pods, client.InNamespace(c.key.Namespace))).To(Succeed())
	for _, pod := range pods.Items {
		uids = append(uids, pod.UID)
	}
	return uids
}

func primaries(members []world.Member) []world.Member {
	return slices.DeleteFunc(slices.Clone(members), func(m world.Member) bool { return len(m.Server.Slots) == 0 })
}

func replicas(members []world.Member) []world.Member {
	return slices.DeleteFunc(slices.Clone(members), func(m world.Member) bool { return !m.Server.Replica })
}

func names(members []world.Member) (all []string) {
	for _, m := range members {
		all = append(all, m.Name)
	}
	return all
}

// login is a user's name and password. The zero value is the default user.
type login struct{ user, password string }

var (
	root = login{"root", "password of root"}
	app  = login{"app", "password of app"}

	// rootAndApp binds one user that may do anything, and one with only the read and write categories.
	rootAndApp = "acl: [" + root.may("everything") + ", " + app.may("read-write") + "]"
)

func (l login) binding(permissions string) string {
	return fmt.Sprintf(`{username: %s, passwordHashes: ["%x"], permissions: [%s]}`, l.user, sha256.Sum256([]byte(l.password)), permissions)
}

// may binds the user to a role on every key.
func (l login) may(role string) string {
	return l.binding(`{roleRef: ` + role + `, keys: [{pattern: "*"}]}`)
}
