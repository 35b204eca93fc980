package plan

import (
	"slices"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// takeBack deals with the members that an earlier cluster of this name left. While one of them may
// be this cluster's, the other rules would take its slots for lost, or form a second cluster.
func (p *planner) takeBack() {
	if len(p.Strays) == 0 {
		return
	}
	proven, defunct, unproven := p.straysOf(model.Proven), p.straysOf(model.Defunct), p.straysOf(model.Unproven)
	if p.halted = p.Incomplete(); p.halted {
		p.kept = append(p.kept, p.Cluster.Status.Timers...)
	}
	if len(proven) > 0 {
		p.act(Step{Action: TakeBack{proven}, Reason: "an earlier cluster of this name left " + strayNames(proven) + ", which this one takes back"})
		return
	}
	if len(defunct) > 0 {
		p.act(Step{
			Action: ClearAway{defunct}, Warning: true,
			Reason: "an earlier cluster of this name left " + strayNames(defunct) + " without the servers that held its data",
		})
	}
	if len(unproven) == 0 {
		return
	}
	p.blocked("%s is left from an earlier cluster of this name, and is not taken back: %s; if its data can go, delete its pod",
		unproven[0].Name, unproven[0].Doubt)
	listed := slices.DeleteFunc(unproven, func(s model.Stray) bool { return s.Pod.Labels[v1alpha1.LabelName] != v1alpha1.AppName })
	if len(listed) > 0 && !p.halted {
		p.act(Step{Action: Unlist{listed}, Warning: true, Reason: "clients of this cluster must not be sent to " + strayNames(listed)})
	}
}

func (f *facts) straysOf(fate model.Fate) []model.Stray {
	return slices.DeleteFunc(slices.Clone(f.Strays), func(s model.Stray) bool { return s.Fate != fate })
}

func strayNames(strays []model.Stray) string {
	list := make([]string, len(strays))
	for i, stray := range strays {
		list[i] = stray.Name
	}
	return some(list, ", ")
}
