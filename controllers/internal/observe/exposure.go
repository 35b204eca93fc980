package observe

import (
	"context"
	"errors"
	"maps"
	"net/netip"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

// portPatience is short, since a port that drops packets slows every pass until it is mended.
const portPatience = 400 * time.Millisecond

// findExposure fills in the snapshot's Exposure, if the cluster has one.
func (o *Observer) findExposure(ctx context.Context, s *model.Snapshot) error {
	from := o.Kube.Cached()
	if render.ExposeOf(s.Cluster) == nil {
		marked := func(m *model.Member) bool { return m.Node.Annotations[v1alpha1.AnnotationPort] != "" }
		if meta.FindStatusCondition(s.Cluster.Status.Conditions, v1alpha1.ConditionExposed) == nil && model.First(s.Members, marked) == nil {
			return nil
		}
		// Once nothing seems to be left, no pass looks again.
		from = o.Kube.Live()
	}
	var service *corev1.Service
	var slices map[string]*discoveryv1.EndpointSlice
	key := client.ObjectKeyFromObject(s.Cluster)
	err := errors.Join(one(ctx, from, named(key.Namespace, render.PortsName(key.Name)), &service)(), byName(ctx, from, key, &slices)())
	if err != nil {
		return err
	}
	foreign := func(object metav1.Object) bool {
		return !metav1.IsControlledBy(object, s.Cluster) && !model.Abandoned(object, key.Name, s.Cluster)
	}
	if service != nil && foreign(service) {
		service = nil
	}
	// Kubernetes copies a Service's labels to the slices that it makes itself.
	maps.DeleteFunc(slices, func(_ string, slice *discoveryv1.EndpointSlice) bool {
		return slice.Labels[discoveryv1.LabelManagedBy] != v1alpha1.GroupVersion.Group || foreign(slice)
	})

	s.Exposure = model.NewExposure(s, service, slices)
	if s.Exposure.Open() && s.Wish.Bindings == 0 && s.Wish.ACLProblem == "" {
		s.Wish = new(*s.Wish)
		s.Wish.ACLProblem = "with no binding anyone may connect, so the load balancer has to go first"
	}
	o.tryPorts(ctx, s)
	return nil
}

// tryPorts dials the ports that are about to be announced, unless a failover, or the stopping of a fork, would have to wait for that.
func (o *Observer) tryPorts(ctx context.Context, s *model.Snapshot) {
	e := s.Exposure
	due := model.Where(s.Members, func(m *model.Member) bool { return e.Offers(m) && e.Behind(m) && e.LeadsTo(s.Cluster, e.Port(m), m) })
	failing := func(m *model.Member) bool {
		return (!m.Present() || m.Health == model.Lost) && model.First(m.Shard.Members, func(r *model.Member) bool { return r.Copy.Promotable() }) != nil
	}
	if len(due) == 0 || model.First(s.Owners, failing) != nil || model.First(s.Members, forksWithLittleRoom) != nil {
		return
	}
	proofs := make([]model.Proof, len(due))
	o.FanOut(len(due), func(i int) { proofs[i] = o.prove(ctx, s, due[i]) })
	e.Proofs = make(map[*model.Member]model.Proof, len(due))
	for i, m := range due {
		e.Proofs[m] = proofs[i]
	}
}

// prove dials only addresses that Kubernetes gave the Service, and never a name that a user chose.
func (o *Observer) prove(ctx context.Context, s *model.Snapshot, m *model.Member) model.Proof {
	e := s.Exposure
	inside := o.dialPort(ctx, s, m, e.ClusterIP())
	if inside != model.Leads || !e.Front.Outside {
		return inside
	}
	if e.Front.IP != e.ClusterIP() {
		if outside := o.dialPort(ctx, s, m, e.Front.IP); outside != model.NoReply {
			return outside
		}
	}
	return model.LeadsInside
}

func (o *Observer) dialPort(ctx context.Context, s *model.Snapshot, m *model.Member, ip netip.Addr) model.Proof {
	target := s.Target(m)
	target.Addr, target.Patience = netip.AddrPortFrom(ip, s.Exposure.Port(m)), portPatience
	// A connection that is kept says nothing of where a new one would go.
	defer o.Valkey.Release(target.Addr)
	switch _, err := o.Valkey.Inspect(ctx, target); {
	case err == nil:
		return model.Leads
	case errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded):
		return model.NoReply
	}
	return model.Astray
}
