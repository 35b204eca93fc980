//go:build linux

package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// standbyFinishesARoll has CRDs that are newer than the operator, as they are after a rollback.
func standbyFinishesARoll(s site, binary program, leader, standby *process) {
	ctx, c := s.t.Context(), s.cluster("takeover")
	s.addField("valkeyclusters", "spec")
	s.addField("valkeyclusters", "status")
	s.addField("valkeynodes", "spec")
	nodeHistory := s.record(v1alpha1.GroupVersion.WithResource("valkeynodes"))

	// The operator's first write to a cluster, its finalizer, comes only once. So the field must be there from the start.
	s.Eventually(func() error {
		return s.api.Create(ctx, s.decode(`
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {namespace: takeover, name: takeover}
spec: {configRef: old, shards: 2, replicasPerShard: 1, future: kept}`)[0], client.FieldValidation(metav1.FieldValidationStrict))
	}).Should(Succeed())
	before := c.settle()
	s.Eventually(func() error {
		return s.api.Status().Patch(ctx, c.stub(), s.merge("status: {future: kept}"), client.FieldValidation(metav1.FieldValidationStrict))
	}).Should(Succeed())
	for _, m := range before {
		s.Eventually(func() error {
			return s.api.Patch(ctx, m.Node.DeepCopy(), s.merge("spec: {future: kept}"), client.FieldValidation(metav1.FieldValidationStrict))
		}).Should(Succeed())
	}
	valkey, writes := c.stockClient(), &ledger{site: s}
	stop := writes.keepWriting(oneByOne(valkey), 1, 10*time.Millisecond)

	s.step("the leader is killed as it retires the first member")
	s.Eventually(standby.sent).WithArguments(aboutLease).ShouldNot(BeEmpty())
	s.Expect(standby.sent(writesBeyondLease)).To(BeEmpty())
	firstHolder := s.leaseHolder()
	leader.intercept(func(r request) {
		if r.Method == http.MethodDelete && r.in(c.key.Namespace) {
			leader.kill()
		}
	})
	c.edit("configRef: new")
	s.Eventually(leader.ended).Should(BeClosed())
	status := c.status()
	s.Expect(status.UpToDateMembers).To(And(BeNumerically(">", 0), BeNumerically("<", status.Members)), "the roll is under way")

	s.Eventually(s.leaseHolder).ShouldNot(Equal(firstHolder))
	s.step("the standby leads, and the first operator is back")
	restarted := s.launch(binary, nil, "--leader-elect")
	for _, m := range c.settle() {
		s.Expect(c.info(m, login{}, "valkey_version")).To(Equal("9.1.0"))
	}
	// The first leader got as far as one member.
	s.Expect(len(standby.sent(func(r request) bool {
		return r.Method == http.MethodPost && r.in(c.key.Namespace) && strings.HasSuffix(r.Path, "/pods")
	}))).To(BeNumerically(">=", len(before)-1), "pods that the standby made")
	s.Eventually(restarted.sent).WithArguments(aboutLease).ShouldNot(BeEmpty())
	s.Expect(restarted.sent(writesBeyondLease)).To(BeEmpty())
	stop()
	writes.expectNoLoss(valkey)

	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("ValkeyCluster"))
	s.Expect(s.api.Get(ctx, c.key, stored)).To(Succeed())
	s.Expect(stored.Object["spec"]).To(HaveKeyWithValue("future", "kept"))
	s.Expect(stored.Object["status"]).To(HaveKeyWithValue("future", "kept"))
	for _, m := range before {
		s.Eventually(func() (lastSpec any) {
			for _, version := range nodeHistory.all() {
				if version.GetUID() == m.Node.UID {
					lastSpec = version.Object["spec"]
				}
			}
			return lastSpec
		}).Should(And(HaveKeyWithValue("lifecycle", "Leaving"), HaveKeyWithValue("future", "kept")))
	}
}

// addField gives a CRD the string field "future" under parent.
func (s site) addField(resource, parent string) {
	s.t.Helper()
	crd := s.decode("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition")[0]
	crd.SetName(resource + "." + v1alpha1.GroupVersion.Group)
	patch := fmt.Appendf(nil,
		`[{"op": "add", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/%s/properties/future", "value": {"type": "string"}}]`, parent)
	s.Expect(s.api.Patch(s.t.Context(), crd, client.RawPatch(types.JSONPatchType, patch))).To(Succeed())
}

func (s site) leaseHolder() string {
	s.t.Helper()
	var lease coordinationv1.Lease
	err := s.api.Get(s.t.Context(), client.ObjectKey{Namespace: "valkey-operator", Name: "valkey-operator"}, &lease)
	s.Expect(client.IgnoreNotFound(err)).To(Succeed())
	if lease.Spec.HolderIdentity == nil {
		return ""
	}
	return *lease.Spec.HolderIdentity
}

func aboutLease(r request) bool { return strings.HasSuffix(r.Path, "/leases/valkey-operator") }

func writesBeyondLease(r request) bool { return r.writes() && !aboutLease(r) }
