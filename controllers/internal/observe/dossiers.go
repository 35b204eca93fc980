package observe

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// dossiers saves reading the objects of a member again while they stay as they are. It is keyed by name.
type dossiers struct{ byName map[string]*dossier }

type dossier struct {
	from dossierSources
	// member has no Node and no Pod, since it must not keep objects from a live read in memory.
	member model.Member
	hasPod bool
}

// dossierSources changes whenever what readObjects makes of a member may.
type dossierSources struct {
	node, pod string
	template  *v1alpha1.MemberTemplate
}

// fillIn is readObjects, for a member that has only its name and its record.
func (d *dossiers) fillIn(m *model.Member, pod *corev1.Pod, wish *model.Wish) {
	node, from := m.Node, dossierSources{node: m.Node.ResourceVersion, template: wish.Template}
	if pod != nil {
		from.pod = pod.ResourceVersion
	}
	known := d.byName[m.Name]
	if known != nil && known.from == from {
		if *m = known.member; known.hasPod {
			m.Pod = pod
		}
		m.Node = node
		return
	}
	if known == nil {
		known = &dossier{}
		d.byName[m.Name] = known
	}
	readObjects(m, pod, wish)
	known.from, known.member, known.hasPod = from, *m, m.Pod != nil
	known.member.Node, known.member.Pod = nil, nil
}

// trim starts over once many of the dossiers are of members that have gone.
func (d *dossiers) trim(members int) {
	if d.byName == nil || len(d.byName) > members+members/2+2 {
		d.byName = make(map[string]*dossier, members)
	}
}
