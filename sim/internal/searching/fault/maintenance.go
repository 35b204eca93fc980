package fault

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

// maintenance is planned work on Nodes. The search draws it among the edits.
var maintenance = []Descriptor{
	{
		Name:    "cordon",
		Aim:     atHosts(func(s *step) scenario.Victims { return s.Cordon }),
		Planned: true,
	},
	{
		Name: "taint",
		Aim: func(s *step, pick Picker, f *Strike) (err error) {
			f.Name, f.Effect = s.Taint.Key, cmp.Or(corev1.TaintEffect(s.Taint.Effect), corev1.TaintEffectNoSchedule)
			if f.Effect == corev1.TaintEffectNoExecute {
				f.Excuse = invariant.Damaged
			}
			f.Hosts, f.Words, err = pick.Hosts(s.Taint.Nodes)
			f.Words += " with " + f.Name + ":" + string(f.Effect)
			return err
		},
		Planned: true,
	},
	{
		Name:    "drain",
		Aim:     atHosts(func(s *step) scenario.Victims { return s.Drain }),
		Excuse:  invariant.Upset,
		Planned: true,
	},
}
