package act

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/keyring"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
)

// replica follows the primary at an address, or none, and counts the orders to take over.
type replica struct {
	admin.ClusterAdmin
	follows string
	orders  int
}

func (r *replica) Inspect(context.Context, admin.Target) (admin.Report, error) {
	return admin.Report{Replication: admin.Replication{PrimaryHost: r.follows}}, nil
}

func (r *replica) Failover(context.Context, admin.Target, admin.FailoverMode) error {
	r.orders++
	return nil
}

func TestNoPromotionOnceTheShardHasChangedPrimary(t *testing.T) {
	g := NewWithT(t)
	seen := &model.Member{Report: admin.Report{Replication: admin.Replication{PrimaryHost: "10.0.0.1"}}}
	for follows, orders := range map[string]int{"10.0.0.1": 1, "10.0.0.2": 0, "": 0} {
		server := &replica{follows: follows}
		actor := Actor{Snapshot: &model.Snapshot{Keys: &keyring.Keyring{}}, Valkey: server}
		err := actor.promote(t.Context(), plan.Promotion{Replica: seen, Mode: admin.Force})
		g.Expect(server.orders).To(Equal(orders), follows)
		g.Expect(err == nil).To(Equal(orders == 1), follows)
	}
}
