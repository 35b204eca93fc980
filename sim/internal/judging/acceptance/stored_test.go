//go:build linux

package acceptance

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// quietSpell is longer than two of the operator's polls of a cluster at rest.
const quietSpell = 25 * time.Second

// storedCluster is a cluster from testdata/stored, and the members that it had before any operator saw it.
type storedCluster struct {
	key     types.NamespacedName
	members []world.Member
}

func storedClustersAreLeftAlone(s site, operator *process, stored []storedCluster) {
	for _, before := range stored {
		c := cluster{s, before.key}
		// The stored status says that all is well, so only the metrics show that this operator thinks so too.
		s.Eventually(c.scrape).WithArguments(operator.metrics).Should(And(
			HaveKeyWithValue("members", float64(len(before.members))), HaveKeyWithValue("outdated_members", 0.0),
			HaveKeyWithValue(`condition type="Ready"`, 1.0), HaveKeyWithValue(`condition type="Progressing"`, 0.0),
			HaveKeyWithValue(`condition type="ACLApplied"`, 1.0), HaveKeyWithValue(`condition type="TLSReady"`, 1.0)))
	}

	s.step("a settled cluster causes no write")
	// A member that a busy machine makes slow to answer is news, so one quiet spell is all that can be asked.
	start := time.Now()
	s.Eventually(func(g Gomega) {
		g.Expect(operator.sent(func(r request) bool {
			return r.writes() && !aboutLease(r) && !r.in("metrics") && time.Since(r.At) < quietSpell
		})).To(BeEmpty())
		g.Expect(time.Since(start)).To(BeNumerically(">", quietSpell))
	}).Should(Succeed())

	for _, before := range stored {
		c := cluster{s, before.key}
		s.Expect(operator.sent(func(r request) bool {
			return r.in(c.key.Namespace) && (r.Method == http.MethodDelete || r.Method == http.MethodPost && !strings.HasSuffix(r.Path, "/events"))
		})).To(BeEmpty(), "objects that were made or deleted")
		var pods []types.UID
		for _, m := range before.members {
			pods = append(pods, m.Pod.UID)
		}
		s.Expect(c.podUIDs()).To(ConsistOf(pods))

		s.step("the operator still heals " + c.key.Name)
		dead := replicas(c.settle())[0]
		c.crash(dead)
		c.awaitReplacement(dead)
		s.Expect(c.podUIDs()).To(ContainElements(slices.DeleteFunc(pods, func(uid types.UID) bool { return uid == dead.Pod.UID })))
		c.remove()
	}
}

// loadStored brings back every stored cluster. No operator may be running.
func (s site) loadStored() (stored []storedCluster) {
	s.t.Helper()
	files, err := filepath.Glob("testdata/stored/*.yaml")
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(files).NotTo(BeEmpty())
	var clusters []cluster
	for _, file := range files {
		text, err := os.ReadFile(file)
		s.Expect(err).NotTo(HaveOccurred())
		c := s.cluster(strings.TrimSuffix(filepath.Base(file), ".yaml"))
		c.restoreObjects(s.decode(string(text)))
		clusters = append(clusters, c)
	}
	for _, c := range clusters {
		c.restoreServers()
	}
	for _, c := range clusters {
		stored = append(stored, storedCluster{c.key, c.awaitRestored()})
	}
	return stored
}

// restoreObjects creates objects as they were stored, owners first. The API server hands out new
// UIDs, so mentions of the old ones follow. A pod's status is for its kubelet to write.
func (c cluster) restoreObjects(objects []*unstructured.Unstructured) {
	c.t.Helper()
	var uids []string
	for _, stored := range objects {
		text, err := stored.MarshalJSON()
		c.Expect(err).NotTo(HaveOccurred())
		object := c.decode(strings.NewReplacer(uids...).Replace(string(text)))[0]
		status := object.Object["status"]
		object.SetUID("")
		object.SetResourceVersion("")
		c.Expect(c.api.Create(c.t.Context(), object)).To(Succeed())
		if status != nil && object.GroupVersionKind().Group == v1alpha1.GroupVersion.Group {
			object.Object["status"] = status
			c.Expect(c.api.Status().Update(c.t.Context(), object)).To(Succeed())
		}
		was, is, inSecret := []byte(stored.GetUID()), []byte(object.GetUID()), base64.StdEncoding.EncodeToString
		uids = append(uids, string(was), string(is), inSecret(was), inSecret(is))
	}
}

// restoreServers puts the servers that the stored pods have started in the roles that their ValkeyNodes
// record. Node IDs, addresses and pod UIDs cannot be chosen, so there the records follow.
func (c cluster) restoreServers() {
	c.t.Helper()
	var members []world.Member
	c.Eventually(func(g Gomega) {
		truth := c.world.Truth().Cluster(c.key)
		g.Expect(truth).NotTo(BeNil())
		members = truth.Members
		g.Expect(members).To(And(HaveLen(int(c.status().Members)), HaveEach(And(
			HaveField("Server", Not(BeNil())), HaveField("Node", Not(BeNil())), HaveField("Pod", Not(BeNil()))))))
	}).Should(Succeed())
	logins := c.systemLogins()
	tell := func(m world.Member, command ...any) {
		c.t.Helper()
		c.Eventually(c.ask).WithArguments(append([]any{m, logins[0]}, command...)...).Should(Equal("OK"))
	}

	owners := map[int]world.Member{}
	for _, m := range members {
		c.Expect(c.api.Patch(c.t.Context(), m.Node.DeepCopy(), c.merge(fmt.Sprintf("metadata: {annotations: {%q: %q, %q: %q, %q: %q}}",
			v1alpha1.AnnotationNodeID, m.Server.ID, v1alpha1.AnnotationAddress, m.Server.Addr, v1alpha1.AnnotationPodUID, m.Pod.UID)))).To(Succeed())
		tell(m, "config", "set", "primaryauth", logins[1].password, "repl-diskless-sync-delay", 0, "availability-zone", m.Zone)
		if m.Node.Labels[v1alpha1.LabelRole] == v1alpha1.RolePrimary {
			owners[m.Shard] = m
			tell(m, "cluster", "set-config-epoch", 1+m.Shard)
			first, last, _ := strings.Cut(m.Node.Annotations[v1alpha1.AnnotationSlots], "-")
			tell(m, "cluster", "addslotsrange", first, last)
		}
	}
	for i, m := range members {
		for _, peer := range members[:i] {
			tell(m, "cluster", "meet", peer.Server.Addr.String(), admin.ClientPort)
		}
	}
	for _, m := range members {
		if owner := owners[m.Shard]; owner.Name != m.Name {
			tell(m, "cluster", "replicate", string(owner.Server.ID))
		}
	}
}

func (c cluster) awaitRestored() (members []world.Member) {
	c.t.Helper()
	c.Eventually(func() (err error) {
		members, err = c.whole(c.object().Spec)
		return err
	}).Should(Succeed())
	for _, m := range members {
		c.Eventually(func() bool {
			pod := &corev1.Pod{}
			c.Expect(c.api.Get(c.t.Context(), client.ObjectKeyFromObject(m.Pod), pod)).To(Succeed())
			return store.Ready(pod)
		}).Should(BeTrue(), "%s is Ready", m.Name)
	}
	return members
}
