package invariant

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// meaning is the step that a write is part of.
type meaning string

const (
	adding      meaning = "adding members"
	removing    meaning = "removing members"
	introducing meaning = "introducing members"
	forgetting  meaning = "forgetting members"
	assigning   meaning = "assigning slots"
	attaching   meaning = "attaching replicas"
	handingOver meaning = "handing over"
	promoting   meaning = "promoting"
	migrating   meaning = "migrating slots"
	cancelling  meaning = "cancelling migrations or syncs"
	copying     meaning = "copying functions"
)

// Settings, ACLs and the upkeep of objects go with any step, and so have no meaning of their own.
var meanings = map[world.Verb]meaning{
	world.Meet: introducing, world.Forget: forgetting, world.Replicate: attaching,
	world.SetConfigEpoch: assigning, world.AddSlots: assigning, world.ClaimSlots: assigning,
	world.MigrateSlots: migrating, world.CancelMigrations: cancelling, world.LoadLibrary: copying,
	world.ShutDown: removing, world.CancelSnapshot: cancelling,
}

// oneStep lists the meanings that may add up to one step.
var oneStep = [][]meaning{
	{removing, attaching, promoting}, // fence a lost primary, point a replica at it, then take over
	{forgetting, removing},
	{assigning, promoting}, // a claimant of lost slots that already follows their owner takes them over
}

type passWrites struct{ meanings []meaning }

func (p *passWrites) within(step []meaning) bool {
	return !slices.ContainsFunc(p.meanings, func(m meaning) bool { return !slices.Contains(step, m) })
}

func meaningOf(call world.Call) meaning {
	kind := kube.KindOf(call.Object)
	switch ofMember := kind == kube.Pod && !world.IsMover(call.Object) || kind == kube.ValkeyNode; {
	case call.Verb == world.Create && ofMember:
		return adding
	case call.Verb == world.Delete && ofMember:
		return removing
	case call.Verb == world.Failover && call.Mode == admin.Coordinated:
		return handingOver
	case call.Verb == world.Failover:
		return promoting
	}
	return meanings[call.Verb]
}

func (c *Checker) notePassWrite(call world.Call) {
	step := meaningOf(call)
	if step == "" || call.Pass == 0 {
		return
	}
	if c.passes[call.Pass] == nil {
		c.passes[call.Pass] = &passWrites{}
	}
	writes := c.passes[call.Pass]
	if slices.Contains(writes.meanings, step) {
		return
	}
	writes.meanings = append(writes.meanings, step)
	if len(writes.meanings) > 1 && !slices.ContainsFunc(oneStep, writes.within) {
		c.fail(OneAction, "one pass took several steps: %v", writes.meanings)
	}
}

func (c *Checker) checkOneAction(pass world.Pass) {
	switch writes := c.passes[pass.Serial]; {
	case writes == nil || !c.binds(OneAction, true):
	case pass.Action == "":
		c.fail(OneAction, "a pass that reports no action was %s", writes.meanings[0])
	// Only a promotion ties these two together, though it may fail before it is asked for.
	case slices.Contains(writes.meanings, removing) && slices.Contains(writes.meanings, attaching) && pass.Action != "Promote":
		c.fail(OneAction, "one pass took several steps: %v", writes.meanings)
	}
	delete(c.passes, pass.Serial)
}

// shortestPassword keeps a password that a scenario chose, such as "a", from matching ordinary text.
const shortestPassword = 8

// checkPasswords learns the system passwords from their Secret, and looks for them in all else that is written.
func (c *Checker) checkPasswords(call world.Call) {
	if call.Target.User == admin.OperatorUser {
		c.learn(call.Target.Password)
	}
	if secret, isSecret := call.Object.(*corev1.Secret); isSecret && strings.HasSuffix(secret.Name, "-operator-auth") {
		c.learn(string(secret.Data["operator-password"]))
		c.learn(string(secret.Data["repl-password"]))
		return
	}
	if call.Object == nil {
		return
	}
	c.judged(PasswordsSecret)
	texts, err := written(call)
	if err != nil || slices.ContainsFunc(texts, c.holdsPassword) {
		c.fail(PasswordsSecret, "%s holds a system password", Describe(call))
	}
}

// written returns the texts that a write may have changed. Encoding whole objects would be a tenth of a search's time.
func written(call world.Call) (texts []string, err error) {
	var encoded []byte
	kind := kube.KindOf(call.Object)
	switch cluster, isCluster := call.Object.(*v1alpha1.ValkeyCluster); {
	case isCluster && call.Verb == world.PatchStatus:
		return freeText(&cluster.Status), nil
	case call.Verb == world.Delete:
		return nil, nil
	case call.Verb == world.Relabel, call.Verb == world.Patch && (kind == kube.ValkeyNode || kind == kube.Pod):
		labels, annotations := call.Object.GetLabels(), call.Object.GetAnnotations()
		texts = slices.AppendSeq(make([]string, 0, len(labels)+len(annotations)), maps.Values(labels))
		return slices.AppendSeq(texts, maps.Values(annotations)), nil
	case strings.HasPrefix(string(kind), "Valkey"):
		encoded, err = json.Marshal(call.Object)
	default:
		// Protocol buffers leave a Secret's bytes as they are.
		encoded, err = call.Object.(interface{ Marshal() ([]byte, error) }).Marshal()
	}
	return []string{string(encoded)}, err
}

// freeText lists the fields of a status that the operator words. Its member template is that of a ValkeyNode, which is searched whole.
func freeText(status *v1alpha1.ValkeyClusterStatus) []string {
	parts := append(make([]string, 0, 32), status.Message)
	for _, condition := range status.Conditions {
		parts = append(parts, condition.Message)
	}
	for _, timer := range status.Timers {
		parts = append(parts, timer.Key, timer.Subject, timer.Error)
	}
	for _, request := range []*v1alpha1.RequestStatus{status.Failover, status.RotateCredentials} {
		if request != nil {
			parts = append(parts, request.Message)
		}
	}
	if status.LastDataLoss != nil {
		parts = append(parts, status.LastDataLoss.Reason)
	}
	return parts
}

func (c *Checker) learn(password string) {
	if len(password) >= shortestPassword && !slices.Contains(c.passwords, password) {
		c.passwords = append(c.passwords, password)
	}
}

func (c *Checker) holdsPassword(text string) bool {
	return slices.ContainsFunc(c.passwords, func(password string) bool { return strings.Contains(text, password) })
}

func (c *Checker) checkText(text, where string) {
	if c.holdsPassword(text) {
		c.fail(PasswordsSecret, "%s holds a system password", where)
	}
}

// Describe writes a call on one line.
func Describe(call world.Call) string {
	if call.Object != nil {
		return fmt.Sprintf("%s %s %s", call.Verb, kube.KindOf(call.Object), call.Object.GetName())
	}
	words := []string{string(call.Verb), string(call.Mode), call.Slots.String()}
	for _, id := range call.IDs {
		words = append(words, string(id))
	}
	for _, move := range call.Moves {
		words = append(words, fmt.Sprintf("%s>%s", move.Slots, move.To))
	}
	to := string(call.Target.ID)
	if to == "" {
		to = call.Target.Addr.String()
	}
	return strings.Join(append(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "to", to), " ")
}
