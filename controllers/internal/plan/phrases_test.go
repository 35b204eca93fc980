package plan

import (
	"net/netip"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// apply takes in one phrase: of the cluster, or members and what is so of them, as in "0a,1a lost failed".
func (x *situation) apply(phrase []string) {
	if first := phrase[0][0]; first < '0' || first > '9' {
		x.applyToCluster(phrase[0], phrase[1:])
		return
	}
	for name := range strings.SplitSeq(phrase[0], ",") {
		m := x.member(name)
		for _, word := range phrase[1:] {
			if verb, object, relates := strings.Cut(word, "="); relates {
				x.relate(m, verb, object)
			} else {
				x.describe(m, word)
			}
		}
	}
}

var newImage = v1alpha1.MemberTemplate{Image: "valkey/valkey:9.1.1"}

func (x *situation) applyToCluster(verb string, args []string) {
	spec, status := &x.Cluster.Spec, &x.Cluster.Status
	switch verb {
	case "after":
		x.after = must(time.ParseDuration(args[0]))
	case "abandon-after":
		x.Wish.AbandonAfter = must(time.ParseDuration(args[0]))
	case "shards":
		spec.Shards = int32(number(args[0]))
	case "replicas":
		spec.ReplicasPerShard = int32(number(args[0]))
	case "accepted":
		status.Accepted.Shards, status.Accepted.ReplicasPerShard = spec.Shards, spec.ReplicasPerShard
	case "parallel":
		spec.MaxParallelShards = new(intstr.Parse(args[0]))
	case "paused":
		spec.Paused = true
	case "unresolved":
		x.Wish.Template, x.Wish.MenuProblem = nil, "the config is missing"
	case "nothing-to-build-from":
		x.last = append(x.last, func() { x.Desired, x.Proven = nil, nil })
	case "required":
		status.MemberTemplate.Placement = &v1alpha1.Placement{ZoneSpread: v1alpha1.ZoneSpreadRequired, Zones: args}
		for _, m := range x.servers {
			x.describe(m, "as-wished")
		}
	case "new-image", "new-memory":
		if x.Wish.Template = &newImage; verb == "new-memory" {
			x.Wish.Template = &v1alpha1.MemberTemplate{Image: status.MemberTemplate.Image, Memory: args[0]}
		}
		// No member has worked with it yet.
		x.last = append(x.last, func() { x.Proven = &model.Blueprint{Template: status.MemberTemplate, Zones: x.Desired.Zones} })
	case "named":
		status.MemberTemplate.Networking = &v1alpha1.Networking{PreferredEndpointType: v1alpha1.EndpointHostname}
		for _, m := range x.servers {
			x.describe(m, "as-wished")
		}
	case "new-users":
		x.Wish.UserLines, x.Wish.ACLProblem = "user app on\n", strings.Join(args, " ")
	case "zones":
		x.last = append(x.last, func() { x.Desired.Zones, x.Proven.Zones = args, args })
	case "no-secrets":
		x.Keys.ACL.Text, x.Keys.State = "", nil
	case "bad-certificate":
		x.Keys.TLS.Invalid = "the certificate is bad"
	case "forming":
		status.State = v1alpha1.StateCreating
		for _, m := range x.servers {
			x.describe(m, "fresh")
		}
	case "annotated":
		metav1.SetMetaDataAnnotation(&x.Cluster.ObjectMeta, "valkey.gomomento.com/"+args[0], args[1])
	case "lost-before":
		status.LastDataLoss = &v1alpha1.DataLoss{Slots: args[0]}
	case "timer": // key, subject, attempts and how long ago
		subject := map[string]string{"-": "", "old-image": templateID(status.MemberTemplate), "new-image": templateID(&newImage)}
		if _, named := subject[args[1]]; !named {
			subject[args[1]] = args[1]
		}
		x.addTimer(args[0], subject[args[1]], number(args[2]), must(time.ParseDuration(args[3])))
	case "stray": // its fate, and whether it has been unlisted
		fate := map[string]model.Fate{"proven": model.Proven, "unproven": model.Unproven, "defunct": model.Defunct}[args[0]]
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1alpha1.LabelName: v1alpha1.AppName}}}
		if len(args) > 1 {
			pod.Labels = nil
		}
		x.Strays = append(x.Strays, model.Stray{Name: args[0], Fate: fate, Pod: pod})
	default:
		panic("unknown phrase " + verb)
	}
}

// believe changes what viewer, or everyone else if that is nil, has on m's line.
func (x *situation) believe(viewer, m *model.Member, change func(*admin.Peer)) {
	x.beliefs = append(x.beliefs, func(v *model.Member, line *admin.Peer) {
		if line.ID == m.ID && (v == viewer || viewer == nil && v != m) {
			change(line)
		}
	})
}

// stop has the member fall silent, as its peers and its replicas see too.
func (x *situation) stop(m *model.Member, health model.Health, cause model.Cause) {
	m.Health, m.Trouble, m.Ready = health, model.Trouble{Cause: cause, Detail: "trouble"}, false
	x.describe(m, "suspected")
	for _, other := range x.servers {
		if other.Follows(m) {
			other.Report.Replication.LinkUp = false
		}
	}
}

func (x *situation) unstarted(m *model.Member, health model.Health, cause model.Cause) {
	x.describe(m, "fresh")
	m.Health, m.Trouble, m.ID, m.Ready = health, model.Trouble{Cause: cause, Detail: "trouble"}, "", false
}

func (x *situation) describe(m *model.Member, word string) {
	switch word {
	case "there":
	case "dead":
		x.stop(m, model.Dead, model.Exited)
	case "pod-gone":
		x.stop(m, model.Dead, model.PodGone)
	case "name-in-use":
		x.unstarted(m, model.Unborn, model.NameInUse)
	case "has-id":
		m.ID = admin.NodeID(m.Name)
	case "lost": // with its Node
		x.stop(m, model.Lost, model.HostSilent)
		m.HostSilent = true
	case "hung":
		x.stop(m, model.Lost, model.NoAnswer)
	case "cut-off": // from everyone, though Kubernetes says that it runs
		x.stop(m, model.Unreachable, model.NoAnswer)
	case "hidden": // from the operator alone
		m.Health, m.Trouble = model.Unreachable, model.Trouble{Cause: model.NoAnswer, Detail: "trouble"}
	case "locked-out":
		m.Health, m.Trouble = model.Unreachable, model.Trouble{Cause: model.LockedOut}
	case "unborn":
		x.unstarted(m, model.Unborn, model.NoTrouble)
	case "starting":
		x.unstarted(m, model.Starting, model.NoTrouble)
	case "unschedulable":
		x.unstarted(m, model.Starting, model.Unschedulable)
		m.Host = ""
	case "wont-pull":
		x.unstarted(m, model.Starting, model.CannotStart)
	case "never-answered":
		m.ID = ""
	case "fresh": // runs, and has yet to be attached
		m.Stage, m.Node.Spec.Lifecycle, m.Report.Keys, m.Report.Replication = model.Joining, v1alpha1.LifecycleJoining, 0, admin.Replication{}
		m.Line = admin.Peer{ID: m.ID, Addr: m.Addr}
	case "syncing":
		m.Stage, m.Node.Spec.Lifecycle, m.Report.Keys = model.Joining, v1alpha1.LifecycleJoining, 0
		m.Report.Replication.LinkUp, m.Report.Replication.EverLinked = false, false
	case "joining":
		m.Stage, m.Node.Spec.Lifecycle = model.Joining, v1alpha1.LifecycleJoining
	case "ousted":
		m.Stage = model.Ousted
	case "retired":
		m.Stage, m.Node.Spec.Lifecycle = model.Retired, v1alpha1.LifecycleLeaving
	case "leaving":
		m.Stage, m.Node.Spec.Lifecycle = model.Leaving, v1alpha1.LifecycleLeaving
	case "podless":
		m.Pod = nil
	case "stranger":
		m.Node = nil
	case "alone":
		x.beliefs = append(x.beliefs, func(viewer *model.Member, line *admin.Peer) {
			if (viewer == m) != (line.ID == m.ID) {
				line.ID = ""
			}
		})
	case "forgotten":
		x.believe(nil, m, func(line *admin.Peer) { line.ID = "" })
	case "suspected":
		x.believe(nil, m, func(line *admin.Peer) { line.Suspected = true })
	case "failed":
		x.believe(nil, m, func(line *admin.Peer) { line.Failed = true })
	case "vouched":
		x.believe(nil, m, func(line *admin.Peer) { line.Suspected = false })
	case "unprepared":
		m.Report.Settings[admin.PrimaryAuth] = ""
	case "linked", "unlinked":
		m.Report.Replication.LinkUp = word == "linked"
	case "demoted": // and has yet to sync
		m.Report.Replication.LinkUp, m.Report.Replication.EverLinked = false, false
	case "entrusted":
		metav1.SetMetaDataAnnotation(&m.Node.ObjectMeta, model.AnnotationEntrusted, "true")
	case "last-seen-leading":
		m.Node.Labels = map[string]string{v1alpha1.LabelRole: v1alpha1.RolePrimary}
	case "loading":
		m.Report.Loading = true
	case "writes-paused":
		m.Report.WritesPaused = true
	case "full":
		m.Report.Full = true
	case "cluster-down":
		m.Report.Cluster.OK = false
	case "ready", "unready":
		m.Ready = word == "ready"
	case "silent-host":
		m.HostSilent = true
	case "cordoned":
		m.Displacement = model.Displacement{Cause: model.Cordoned, Host: m.Host}
	case "as-wished":
		m.Node.Spec.MemberTemplate = *x.Wish.Template
	case "other-image":
		m.Node.Spec.Image = "valkey/valkey:9.0.3"
	case "at-a-port":
		m.Line.Addr = netip.MustParseAddrPort("10.96.0.2:7000")
	case "has-hostname":
		m.Line.Hostname = m.Name
	case "by-name":
		m.Node.Spec.Networking = &v1alpha1.Networking{PreferredEndpointType: v1alpha1.EndpointHostname}
	case "old-acl":
		m.Report.ACL.Revision = "old"
	case "freeing":
		m.Report.Memory.Freeing = true
	case "unweighed":
		m.Unweighed = true
	case "forking":
		m.Report.Fork.Snapshot = true
	case "exporting":
		m.Report.Fork.Export = true
	default:
		x.witness(m, word)
	}
}

func (x *situation) relate(m *model.Member, verb, object string) {
	name, detail, _ := strings.Cut(object, ":")
	switch verb {
	case "follows":
		follow(m, x.member(object))
	case "reaches", "mute-about":
		x.dissent(m, x.member(object), verb == "reaches")
	case "dials":
		m.Report.Replication.PrimaryHost = x.member(object).Addr.Addr().String()
	case "address-of":
		m.Addr = x.member(object).Addr
	case "owns": // as a primary: slots, or none
		m.Line.Replica, m.Line.Primary, m.Line.Slots, m.Report.Replication = false, "", parseSlots(object), admin.Replication{}
	case "suspects", "trusts":
		x.believe(m, x.member(object), func(line *admin.Peer) { line.Suspected = verb == "suspects" })
	case "condemns":
		x.believe(m, x.member(object), func(line *admin.Peer) { line.Failed = true })
	case "thinks-replica":
		x.believe(m, x.member(object), func(line *admin.Peer) { line.Replica = true })
	case "sees-open":
		x.believe(nil, x.member(object), func(line *admin.Peer) { line.OpenSlots = []int{5} })
	case "current-epoch":
		m.Report.Cluster.CurrentEpoch = uint64(number(object))
	case "promoted-at":
		m.Report.Replication.PromotedAt = int64(number(object))
	case "forgot":
		x.believe(m, x.member(object), func(line *admin.Peer) { line.ID = "" })
	case "credits": // member:slots
		x.believe(m, x.member(name), func(line *admin.Peer) { line.Replica, line.Primary, line.Slots = false, "", parseSlots(detail) })
	case "sends": // member:slots
		job := admin.Migration{Name: "job", Export: true, Source: m.ID, Target: x.member(name).ID, Slots: parseSlots(detail), State: "streaming"}
		m.Migrations = append(m.Migrations, job)
	case "open-slot":
		x.believe(m, m, func(line *admin.Peer) { line.OpenSlots = []int{number(object)} })
	case "epoch":
		m.Line.Epoch = uint64(number(object))
	case "keys":
		m.Report.Keys = int64(number(object))
	case "offset":
		m.Report.Replication.Offset = settings.Bytes(object)
	case "silence":
		m.Report.Replication.Silence = must(time.ParseDuration(object))
	case "zone":
		m.Zone = object
	case "aim": // zone, or zone:strict
		m.Node.Spec.Aim = &v1alpha1.Aim{Zone: name, Strict: detail != ""}
	case "avoids":
		m.Node.Spec.Aim = &v1alpha1.Aim{Avoid: []string{object}, Strict: true}
	case "version":
		m.Report.Version = object
	case "set": // name:value, on the running server
		m.Report.Settings[admin.Setting(name)] = detail
	case "configured": // name:value, in what it booted with
		m.Node.Spec.ValkeySettings = map[string]string{name: detail}
	case "limit":
		m.AskedLimit = settings.Bytes(object)
		m.Budget = settings.NewBudget(nil, m.AskedLimit, m.AskedLimit)
	case "holds":
		bytes := settings.Bytes(object)
		m.Report.Memory = admin.Memory{Used: bytes, Data: bytes, Resident: bytes}
	default:
		panic("unknown relation " + verb)
	}
}
