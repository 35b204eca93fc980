package invariant

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// The invariants of staged roll-outs. They judge edits of the image, the CPU, the memory and stagedSettings.
const (
	WavesInOrder Name = "waves-go-in-order"
	WithinCap    Name = "updates-within-the-cap"
	WithinWindow Name = "menu-rolls-start-in-the-window"
)

// windowSlack is how long after a window has closed a pass that began inside it may still add a member.
const windowSlack = 5 * time.Second

// stagedSettings can be set live, and the operator sets them for no reason of its own.
var stagedSettings = [...]admin.Setting{"lfu-decay-time", "maxmemory-samples", "tcp-keepalive", "timeout"}

// shell is the part of a build that only a new member can change.
type shell struct{ image, cpu, memory string }

// build is what the menu gave a member.
type build struct {
	shell
	settings [len(stagedSettings)]string
}

func newBuild(s shell, configured map[string]string, given admin.LiveSettings) build {
	b := build{shell: s}
	for i, name := range stagedSettings {
		b.settings[i] = cmp.Or(given[name], configured[string(name)], watchedDefaults[name])
	}
	return b
}

func (w *watch) buildOf(node *v1alpha1.ValkeyNode) build {
	b, known := w.builds[node]
	if !known {
		image, _, _ := strings.Cut(node.Spec.Image, "@")
		b = newBuild(shell{image, node.Spec.CPU, node.Spec.Memory}, node.Spec.ConfigSettings, w.given[node.UID])
		w.builds[node] = b
	}
	return b
}

// noteSettings takes in what a running member has been given, which the truth does not show.
func (c *Checker) noteSettings(call world.Call) {
	if call.Verb != world.Configure || call.Failed || call.Refusal != "" || call.Before == nil ||
		!slices.ContainsFunc(stagedSettings[:], func(name admin.Setting) bool { return call.Settings[name] != "" }) {
		return
	}
	w := c.subject(call)
	if w == nil {
		return
	}
	node := recipient(call, call.Before.Cluster(w.Key)).Node
	if node == nil {
		return
	}
	if w.given == nil {
		w.given = map[types.UID]admin.LiveSettings{}
	}
	if w.given[node.UID] == nil {
		w.given[node.UID] = admin.LiveSettings{}
	}
	maps.Copy(w.given[node.UID], call.Settings)
	clear(w.builds)
	if !w.Now.Deleted() {
		w.followMenu(w.Now)
	}
}

// passage is how a cluster has followed the menu since it last settled.
type passage struct {
	// uid, config and window are as they were then.
	uid    types.UID
	config string
	window *v1alpha1.MaintenanceWindow
	// free is true if it is new, or its team has chosen another config. It needs no turn, and holds nobody back.
	free bool
	// unstaged is true if it has been without a rollout, and rewindowed if its window has changed.
	unstaged, rewindowed bool
	// stuck is true if it has been in trouble in the middle of an update. That has begun, and may take a remedy at once.
	stuck bool
	// live is true if its config has had liveSettings.
	live bool
	// mostAtOnce and leastSoak are the laxest that its rollout has asked.
	mostAtOnce int
	leastSoak  time.Duration

	// had lists the builds that it has had a member of, and cleared those that the earlier waves have let pass.
	had, cleared []build
	// has is what all its members that have synced are, since hasSince, and first the earliest such build.
	has, first build
	hasSince   time.Duration
	// uncountedSince is since when no member has counted, or 0. It may have had any build from then on.
	uncountedSince time.Duration
}

// stage is a cluster's place in a roll-out.
type stage struct {
	// setter names the config with the rollout, and is empty if there is none.
	setter string
	wave   int
	cap    int
	soak   time.Duration
	wanted build
	live   bool
}

// placement is the stage of one version of a cluster under one version of the menu.
type placement struct {
	edition int
	config  string
	labels  map[string]string
	stage   stage
}

// stage returns the cluster's place in a roll-out, which it works out only after an edit.
func (w *watch) stage(object *v1alpha1.ValkeyCluster) stage {
	menu, p := &w.checker.Menu, &w.placement
	if p.edition != menu.edition || p.config != object.Spec.ConfigRef || !maps.Equal(p.labels, object.Labels) {
		*p = placement{menu.edition, object.Spec.ConfigRef, object.Labels, menu.stageOf(object)}
	}
	return p.stage
}

func (m Menu) stageOf(cluster *v1alpha1.ValkeyCluster) stage {
	want := m.resolve(cluster.Spec.ConfigRef)
	configured, live := m.liveSettings(cluster.Spec.ConfigRef)
	s, name := stage{cap: math.MaxInt, live: live, wanted: newBuild(shell{want.image, want.cpu, want.memory}, configured, nil)}, cluster.Spec.ConfigRef
	for range longestChain {
		i := slices.IndexFunc(m.configs, func(c *v1alpha1.ValkeyConfig) bool { return c.Name == name })
		if i < 0 {
			break
		}
		rollout := m.configs[i].Spec.Rollout
		if rollout == nil {
			name = m.configs[i].Spec.BaseRef
			continue
		}
		s.setter, s.cap, s.wave = name, cmp.Or(int(rollout.MaxClusters), s.cap), slices.IndexFunc(rollout.Waves, func(wave v1alpha1.Wave) bool {
			selector, err := metav1.LabelSelectorAsSelector(&wave.Selector)
			return err == nil && selector.Matches(labels.Set(cluster.Labels))
		})
		if s.wave < 0 {
			s.wave = len(rollout.Waves)
		} else {
			s.soak, _ = time.ParseDuration(rollout.Soak) // Unset is none.
		}
		break
	}
	return s
}

func (m Menu) stagesAny() bool {
	return slices.ContainsFunc(m.configs, func(c *v1alpha1.ValkeyConfig) bool { return c.Spec.Rollout != nil })
}

// syncedBuilds lists the builds of the members that have synced and are staying.
func (w *watch) syncedBuilds() (builds []build) {
	for i := range w.Now.Members {
		if m := &w.Now.Members[i]; m.Node != nil && m.Node.Spec.Lifecycle == v1alpha1.LifecycleActive && w.counts(m) && !slices.Contains(builds, w.buildOf(m.Node)) {
			builds = append(builds, w.buildOf(m.Node))
		}
	}
	return builds
}

// followMenu takes in the cluster's next state, and judges a roll that has started in it.
func (w *watch) followMenu(cluster *world.Cluster) {
	c, p, object := w.checker, &w.passage, cluster.Object
	atRest := p.uid == ""
	if atRest {
		p.uid, p.config, p.window, p.leastSoak = object.UID, object.Spec.ConfigRef, object.Spec.MaintenanceWindow, math.MaxInt64
	}
	window := object.Spec.MaintenanceWindow
	p.rewindowed = p.rewindowed || window == nil || p.window == nil || *window != *p.window
	if p.unstaged = p.unstaged || !c.Menu.stagesAny(); p.unstaged && p.rewindowed {
		return
	}
	s, synced := w.stage(object), w.syncedBuilds()
	p.free = p.free || p.uid != object.UID || p.config != object.Spec.ConfigRef || len(synced) == 0 && object.Status.MemberTemplate == nil
	p.unstaged, p.stuck = p.unstaged || s.setter == "", p.stuck || blockedOnEdit(&object.Status)
	p.mostAtOnce, p.leastSoak, p.live = max(p.mostAtOnce, s.cap), min(p.leastSoak, s.soak), p.live || s.live
	if len(synced) == 1 && synced[0] != p.has {
		p.has, p.hasSince, p.first = synced[0], cmp.Or(p.uncountedSince, c.now), cmp.Or(p.first, synced[0])
	}
	if p.uncountedSince = cmp.Or(p.uncountedSince, c.now); len(synced) > 0 {
		p.uncountedSince = 0
	}
	c.clearWaves()
	for i := range cluster.Members {
		if node := cluster.Members[i].Node; node != nil && !slices.Contains(p.had, w.buildOf(node)) {
			if !atRest && !p.free {
				w.checkStart(node)
			}
			p.had = append(p.had, w.buildOf(node))
		}
	}
	if w.rolls(s) {
		w.checkCap(s)
	}
}

func blockedOnEdit(status *v1alpha1.ValkeyClusterStatus) bool {
	troubled := status.Health == v1alpha1.HealthBlocked || status.Health == v1alpha1.HealthDegraded || status.Health == v1alpha1.HealthUnavailable
	rollout := status.Rollout
	return troubled && (rollout == nil || rollout.Begun || rollout.Phase == v1alpha1.UpdateUpdating || rollout.Phase == v1alpha1.UpdateFinishing)
}

// staged yields the clusters that a roll-out has a say in.
func (c *Checker) staged(yield func(*watch, stage) bool) {
	for _, w := range c.clusters {
		if p := &w.passage; p.uid != "" && !p.free && !p.unstaged && !w.Now.Deleted() && !yield(w, w.stage(w.Now.Object)) {
			return
		}
	}
}

// clearWaves notes who may start now. A turn that was rightly given holds, whatever is edited next.
func (c *Checker) clearWaves() {
	for w, s := range c.staged {
		if !slices.Contains(w.passage.cleared, s.wanted) && c.ahead(s) == nil {
			w.passage.cleared = append(w.passage.cleared, s.wanted)
		}
	}
}

// ahead returns a cluster of an earlier wave that lacks the menu, or has yet to soak on it, or else nil.
func (c *Checker) ahead(of stage) *watch {
	for w, s := range c.staged {
		if s.setter != of.setter || s.wave >= of.wave {
			continue
		}
		p := &w.passage
		soaks := c.exact && w.told&(Hindered|Mistimed) == 0 && p.has != p.first && c.now-p.hasSince < p.leastSoak
		if soaks || slices.ContainsFunc(w.syncedBuilds(), func(b build) bool { return b != s.wanted }) {
			return w
		}
	}
	return nil
}

// checkStart judges the first member of a build that the cluster has not had.
func (w *watch) checkStart(node *v1alpha1.ValkeyNode) {
	c, p, start := w.checker, &w.passage, w.buildOf(node)
	if !p.unstaged && c.binds(WavesInOrder, !p.stuck && !slices.Contains(w.undoable, start)) && !slices.Contains(p.cleared, start) {
		c.fail(WavesInOrder, "%s starts an update of cluster %s, though an earlier wave has not finished and soaked", node.Name, w.Key.Name)
	}
	// Live settings need no window, and a member that is added for another reason may be the first to have them.
	rolled := !p.live || !slices.ContainsFunc(p.had, func(b build) bool { return b.shell == start.shell })
	if rolled && !p.rewindowed && c.binds(WithinWindow, !p.stuck && w.told&(Hindered|Mistimed) == 0) && !within(p.window, node.CreationTimestamp.Time) {
		c.fail(WithinWindow, "%s starts a roll of cluster %s at %s, outside its maintenance window", node.Name, w.Key.Name, node.CreationTimestamp.UTC().Format(time.TimeOnly))
	}
}

func within(window *v1alpha1.MaintenanceWindow, at time.Time) bool {
	openings, err := cron.ParseStandard("CRON_TZ=" + cmp.Or(window.TimeZone, "UTC") + " " + window.Schedule)
	lasts, _ := time.ParseDuration(window.Duration) // Admission has seen it.
	return err == nil && !openings.Next(at.Add(-lasts-windowSlack)).After(at)
}

// rolls reports whether some members, but not all, have what the menu asks for.
func (w *watch) rolls(s stage) bool {
	synced := w.syncedBuilds()
	return !w.passage.free && !w.passage.unstaged && len(synced) > 1 && slices.Contains(synced, s.wanted)
}

func (w *watch) checkCap(own stage) {
	if w.passage.mostAtOnce == math.MaxInt {
		return
	}
	var rolling []string
	for other, s := range w.checker.staged {
		if s.setter == own.setter && other.rolls(s) {
			rolling = append(rolling, other.Key.Name)
		}
	}
	w.checker.judged(WithinCap)
	if len(rolling) > w.passage.mostAtOnce {
		w.checker.fail(WithinCap, "clusters %s all update, and maxClusters is %d", strings.Join(rolling, ", "), w.passage.mostAtOnce)
	}
}

// unfinishedRollout leaves a paused cluster be.
func unfinishedRollout(object *v1alpha1.ValkeyCluster) string {
	if record := object.Status.Rollout; record != nil && record.Phase != v1alpha1.UpdateUpdated && (!object.Spec.Paused || record.Phase == v1alpha1.UpdateSoaking) {
		return "its update is " + string(record.Phase) + ": " + object.Status.Message
	}
	return ""
}
