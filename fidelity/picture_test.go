package fidelity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// sight is all that a member says of itself. It is zero for one that has ended.
type sight struct {
	admin.Report
	view      admin.View
	jobs      []admin.Migration
	libraries []admin.Library
}

// picture describes a side, one fact a line. It leaves out what chance decides or the fake
// only approximates: the values of epochs, offsets, memory, and the names of jobs.
func (w *twins) picture(s *side) (lines []string) {
	for _, m := range w.members {
		if m.hung {
			continue
		}
		var seen sight
		facts := []string{"has ended"}
		if s.processes[m].Running() {
			seen, facts = w.look(s, m)
		}
		if s == w.fake {
			m.seen = seen
		}
		for _, fact := range facts {
			lines = append(lines, m.name+" "+w.withNames(fact))
		}
	}
	slices.Sort(lines)
	return lines
}

func (w *twins) look(s *side, m *member) (seen sight, facts []string) {
	var errs [4]error
	seen.Report, errs[0] = s.Inspect(w.ctx, m.target)
	seen.view, errs[1] = s.View(w.ctx, m.target)
	seen.jobs, errs[2] = s.Migrations(w.ctx, m.target)
	seen.libraries, errs[3] = s.Libraries(w.ctx, m.target)
	if err := errors.Join(errs[:]...); err != nil {
		return seen, []string{"cannot be read: " + err.Error()}
	}
	return seen, seen.facts()
}

func (s sight) facts() []string {
	link, cluster := s.Replication, s.Cluster
	facts := []string{
		fmt.Sprintf("holds %d keys%s%s", s.Keys, flag(s.Loading, "loading"), flag(s.WritesPaused, "paused")),
		fmt.Sprintf("counts %d nodes, %d suspects, %d slots, %d of them ok%s",
			cluster.KnownNodes, cluster.Suspects, cluster.SlotsAssigned, cluster.SlotsOK, flag(!cluster.OK, "down")),
	}
	if link.Replica {
		facts = append(facts, fmt.Sprintf("dials %q%s%s", link.PrimaryHost, flag(link.LinkUp, "linked"), flag(link.EverLinked, "has synced")))
	}
	for _, peer := range s.view {
		facts = append(facts, describePeer(peer))
	}
	for i, job := range s.jobs {
		facts = append(facts, fmt.Sprintf("lists job %d, %s from %q to %q%s: %s",
			i, job.Slots, job.Source, job.Target, flag(job.Export, "export"), describeState(job)))
	}
	for _, library := range s.libraries {
		facts = append(facts, "has library "+library.Name)
	}
	return facts
}

func describePeer(peer admin.Peer) string {
	if peer.Handshake {
		return "greets " + peer.Addr.String()
	}
	role := "primary"
	if peer.Replica {
		role = "replica of " + string(cmp.Or(peer.Primary, "nobody"))
	}
	return fmt.Sprintf("sees %s as %s with slots [%s]%s%s%s", peer.ID, role, peer.Slots,
		flag(peer.Suspected, "suspected"), flag(peer.Failed, "failed"), flag(!peer.Myself && !peer.Addr.IsValid(), "no address"))
}

func describeState(job admin.Migration) string {
	if job.Running() {
		return "running"
	}
	return string(job.State)
}

func flag(set bool, name string) string {
	if set {
		return ", " + name
	}
	return ""
}

// compare lists the lines that only one side has.
func compare(fake, real []string) string {
	var differences []string
	only := func(name string, these, those []string) {
		for _, line := range these {
			if !slices.Contains(those, line) {
				differences = append(differences, "  "+name+": "+line)
			}
		}
	}
	only("fake", fake, real)
	only("real", real, fake)
	return strings.Join(differences, "\n")
}

func TestAPictureShowsWhatDiffers(t *testing.T) {
	g := NewWithT(t)
	base := func() sight {
		return sight{
			Report: admin.Report{Replication: admin.Replication{Replica: true}},
			view:   admin.View{{ID: "a", Myself: true}, {ID: "b", Replica: true}}, jobs: []admin.Migration{{}},
		}
	}
	g.Expect(compare(base().facts(), base().facts())).To(BeEmpty())
	for name, change := range map[string]func(*sight){
		"keys":    func(s *sight) { s.Keys++ },
		"role":    func(s *sight) { s.Replication.Replica = false },
		"link":    func(s *sight) { s.Replication.LinkUp = true },
		"state":   func(s *sight) { s.Cluster.OK = true },
		"slots":   func(s *sight) { s.view[0].Slots = admin.AllSlots() },
		"primary": func(s *sight) { s.view[1].Primary = "a" },
		"failure": func(s *sight) { s.view[1].Failed = true },
		"peers":   func(s *sight) { s.view = s.view[:1] },
		"job":     func(s *sight) { s.jobs[0].State = admin.MigrationFailed },
	} {
		changed := base()
		change(&changed)
		g.Expect(compare(base().facts(), changed.facts())).NotTo(BeEmpty(), name)
	}
}
