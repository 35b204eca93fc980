package observe

import (
	"bytes"
	"context"
	"errors"
	"net/netip"
	"path"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/keyring"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// smallCluster is the number of members up to which a glance reads every primary's own view.
// Only that shows a slot left open by hand; larger clusters find one before they act.
const smallCluster = 12

var errNotAsked = errors.New("it has no server to ask")

// survey asks a cluster's members, and keeps why each gave no answer.
type survey struct {
	*Observer
	s     *model.Snapshot
	errs  []error
	hung  hung
	brief model.Brief
	began time.Time
	// hurried is true of a glance at a cluster with a dead primary. Others may have died with it,
	// and the cache may not know yet.
	hurried bool
	// pressed is true if a fork or a meeting may have to be stopped at once.
	pressed bool
}

func newSurvey(o *Observer, s *model.Snapshot, memo *Memo) *survey {
	v := &survey{Observer: o, s: s, hung: memo.hung, pressed: memo.pressed(), brief: o.Brief(s.Cluster), began: o.Now(), errs: make([]error, len(s.Members))}
	for i, m := range s.Members {
		if !v.dialable() || !m.Addr.IsValid() {
			v.errs[i] = errNotAsked
		}
	}
	return v
}

// dialable is false while the operator lacks its password, or would send it in the clear for want of its trust.
func (v *survey) dialable() bool {
	keys := v.s.Keys
	return keys.Operator.InForce != "" && keys.TLS.Enabled == keys.TLS.Trust.Enabled()
}

// each runs ask, at once, for the members that have answered so far and that want picks.
func (v *survey) each(want func(*model.Member) bool, ask func(*model.Member) error) {
	picked := make([]int, 0, len(v.s.Members))
	for i, m := range v.s.Members {
		if v.errs[i] == nil && want(m) {
			picked = append(picked, i)
		}
	}
	if len(picked) > 0 {
		v.FanOut(len(picked), func(n int) { v.errs[picked[n]] = ask(v.s.Members[picked[n]]) })
	}
}

func everyone(*model.Member) bool { return true }

// askEverything reads each member's own report, view and migrations.
func (v *survey) askEverything(ctx context.Context) {
	v.each(everyone, func(m *model.Member) error {
		if err := v.inspect(ctx, m); err != nil {
			return err
		}
		if err := v.view(ctx, m); err != nil {
			return err
		}
		return v.migrations(ctx, m)
	})
}

// askEnough reads each member's report, but only one view unless the reports disagree with it:
// a view grows with the cluster, so reading them all is quadratic.
func (v *survey) askEnough(ctx context.Context) {
	v.hurried = model.First(v.s.Members, func(m *model.Member) bool {
		return m.Node.Labels[v1alpha1.LabelRole] == v1alpha1.RolePrimary && exited(m)
	}) != nil
	v.each(everyone, func(m *model.Member) error { return v.inspect(ctx, m) })

	var witness *model.Member
	for i, m := range v.s.Members {
		if v.errs[i] == nil && (witness == nil || m.Report.Cluster.KnownNodes > witness.Report.Cluster.KnownNodes) {
			witness = m
		}
	}
	view := func(m *model.Member) error { return v.view(ctx, m) }
	small := len(v.s.Members) <= smallCluster
	v.each(func(m *model.Member) bool { return m == witness || small && !m.Report.Replication.Replica }, view)
	v.each(func(m *model.Member) bool {
		if m.View == nil && v.agrees(m, witness) {
			m.View = witness.View
		}
		return m.View == nil
	}, view)
	if v.brief.Migrating {
		v.each(everyone, func(m *model.Member) error { return v.migrations(ctx, m) })
	}
}

// agrees reports whether the member's report is just what the witness's view predicts.
func (v *survey) agrees(m, witness *model.Member) bool {
	line := witness.View.Find(m.ID)
	own, theirs := m.Report.Cluster, witness.Report.Cluster
	if line == nil || own.KnownNodes != len(witness.View) || own.Suspects != theirs.Suspects ||
		own.SlotsAssigned != theirs.SlotsAssigned || own.SlotsOK != theirs.SlotsOK ||
		own.Epoch != line.Epoch || line.Replica != m.Report.Replication.Replica {
		return false
	}
	if !line.Replica {
		return true
	}
	primary := witness.View.Find(line.Primary)
	return primary != nil && m.Report.Replication.LinkUp && m.Dials(v.podAddress(primary))
}

// podAddress is where a node really is. Its line says so only if it announces no other address to clients.
func (v *survey) podAddress(line *admin.Peer) netip.AddrPort {
	if model.ThroughService(line) {
		if m := model.First(v.s.Members, func(m *model.Member) bool { return m.ID == line.ID }); m != nil {
			return m.Addr
		}
	}
	return line.Addr
}

func (v *survey) inspect(ctx context.Context, m *model.Member) error {
	target := v.s.Target(m)
	target.Patience = v.patience(m)
	report, err := v.Valkey.Inspect(ctx, target)
	if err != nil {
		return err
	}
	// At first contact there is no ID to check, and the address may have passed to a sibling.
	if m.ID == "" && report.Settings[admin.NodeName] != m.Name {
		return admin.ErrWrongNode
	}
	m.ID, m.Report = report.ID, report

	tls := &v.s.Keys.TLS
	if !tls.InForce() || path.Base(report.Settings[admin.CAFile]) != keyring.CAFile(tls.Revision) {
		return nil
	}
	if m.ServesCertificate = m.Node.Annotations[v1alpha1.AnnotationTLS] == tls.Revision; !m.ServesCertificate {
		leaf, err := v.Valkey.Certificate(ctx, v.s.Target(m))
		m.ServesCertificate = err == nil && bytes.Equal(leaf, tls.Leaf)
	}
	return nil
}

func (v *survey) view(ctx context.Context, m *model.Member) error {
	view, err := v.Valkey.View(ctx, v.s.Target(m))
	if err != nil {
		return err
	}
	if view.Find(m.ID) == nil {
		return admin.ErrWrongNode
	}
	m.View = view
	return nil
}

func (v *survey) migrations(ctx context.Context, m *model.Member) (err error) {
	if !m.Report.Replication.Replica && !m.Report.Loading {
		m.Migrations, err = v.Valkey.Migrations(ctx, v.s.Target(m))
	}
	return err
}
