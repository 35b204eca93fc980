package observe

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// judgeAll sets the health of every member.
func (v *survey) judgeAll(ctx context.Context, hosts *hosts) error {
	heard := slices.Contains(v.errs, nil)
	for i, m := range v.s.Members {
		if err := v.judge(ctx, m, v.errs[i], hosts); err != nil {
			return err
		}
		switch {
		// One that has never answered holds no data.
		case m.ID == "":
		// Its pod is gone, but its server has outlived that.
		case m.Health == model.Dead && m.Pod == nil && (signOfLife(v.errs[i]) && v.heardByPeer(m) || v.feedsReplica(m)):
			m.Health, m.Stage, m.Trouble = model.Unreachable, model.StageOf(m.Node, true), unanswered(v.errs[i])
		case m.Health != model.Lost:
		case signOfLife(v.errs[i]) && !v.addressTaken(m):
			m.Health, m.Trouble = model.Unreachable, unanswered(v.errs[i])
		case !heard && !m.HostSilent:
			m.Health, m.Trouble = model.Unreachable, model.Trouble{Cause: model.NoAnswer, Detail: "no member answers while their Nodes run, so the fault may be the operator's"}
		}
	}
	return nil
}

// signOfLife reports whether something at the address did more than keep silent or refuse the connection.
func signOfLife(err error) bool {
	_, replied := errors.AsType[admin.Refusal](err)
	return replied || errors.Is(err, admin.ErrTurnedAway) || errors.Is(err, admin.ErrAuth) || errors.Is(err, admin.ErrUntrusted)
}

func (v *survey) heardByPeer(m *model.Member) bool {
	return slices.ContainsFunc(v.s.Members, func(viewer *model.Member) bool { return viewer.Knows(m) && !viewer.Suspects(m) }) && !v.addressTaken(m)
}

// feedsReplica reports whether a replica has heard from m within the last second, so that m may still be taking writes.
func (v *survey) feedsReplica(m *model.Member) bool {
	return slices.ContainsFunc(v.s.Members, func(replica *model.Member) bool {
		line, link := replica.View.Find(replica.ID), replica.Report.Replication
		return line != nil && line.Primary == m.ID && link.LinkUp && link.Silence == 0 && replica.Dials(m.Addr)
	})
}

// addressTaken reports whether a member has met another node at m's address, whose signs of life are not m's.
func (v *survey) addressTaken(m *model.Member) bool {
	return slices.ContainsFunc(v.s.Members, func(viewer *model.Member) bool {
		line := viewer.View.Find(m.ID)
		return viewer != m && line != nil && !line.Addr.IsValid()
	})
}

// judge sets a member's health, given why it did not answer, if it did not.
func (v *survey) judge(ctx context.Context, m *model.Member, silence error, hosts *hosts) error {
	switch {
	case silence == nil:
		m.Health = model.Up
		// A server that outlives its pod is about to be killed.
		if m.Pod == nil || ended(m.Pod) {
			m.Stage = model.StageOf(m.Node, true)
		}
	case m.Pod == nil && m.Node.Annotations[v1alpha1.AnnotationPodUID] != "":
		m.Health, m.Trouble = model.Dead, model.Trouble{Cause: model.PodGone}
	case m.Pod == nil:
		m.Health, m.Trouble = model.Unborn, v.brief.Unborn(m.Name)
	case ended(m.Pod):
		m.Health, m.Trouble = model.Dead, model.Trouble{Cause: model.Exited, Detail: describeEnd(m.Pod) + lastWords(m, serverStatus(m.Pod), v.s.Keys)}
	case m.Host == "":
		m.Health = model.Starting
		if scheduled := podCondition(m.Pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
			m.Trouble = model.Trouble{Cause: model.Unschedulable, Detail: cmp.Or(scheduled.Message, scheduled.Reason)}
		}
	default:
		host, err := hosts.state(ctx, m.Host)
		if err != nil {
			return err
		}
		judgePlaced(m, silence, host)
	}
	return nil
}

// judgePlaced is for a member that did not answer, and whose pod is on a Node.
func judgePlaced(m *model.Member, silence error, host hostState) {
	server := serverStatus(m.Pod)
	started := m.ID != "" || server.State.Running != nil
	m.HostSilent = host != hostAlive
	switch {
	case host == hostGone:
		m.Health, m.Trouble = model.Dead, model.Trouble{Cause: model.HostGone, Detail: m.Host}
	case m.HostSilent && started:
		m.Health, m.Trouble = model.Lost, model.Trouble{Cause: model.HostSilent, Detail: m.Host}
	case m.HostSilent:
		m.Health, m.Trouble = model.Starting, model.Trouble{Cause: model.HostSilent, Detail: m.Host}
	case !started:
		m.Health, m.Trouble = model.Starting, startProblem(m.Pod)
	case !server.Ready:
		m.Health, m.Trouble = model.Lost, unanswered(silence)
		m.Trouble.Detail = "it is not ready, and " + m.Trouble.Detail
	default:
		m.Health, m.Trouble = model.Unreachable, unanswered(silence)
	}
}

func unanswered(err error) model.Trouble {
	trouble := model.Trouble{Cause: model.NoAnswer, Detail: describeSilence(err)}
	if errors.Is(err, admin.ErrAuth) || notPermitted(err) {
		trouble.Cause = model.LockedOut
	}
	return trouble
}

func notPermitted(err error) bool {
	refusal, _ := errors.AsType[admin.Refusal](err)
	return strings.HasPrefix(string(refusal), "NOPERM")
}

// describeSilence is the same from pass to pass, which the error's own text may not be.
func describeSilence(err error) string {
	for _, cause := range []error{admin.ErrAuth, admin.ErrUntrusted, admin.ErrWrongNode} {
		if errors.Is(err, cause) {
			return cause.Error()
		}
	}
	switch refusal, replied := errors.AsType[admin.Refusal](err); {
	case refusal.Full():
		return "it is full: clients hold every connection that maxclients allows"
	case replied:
		return "it answers " + string(refusal)
	case errors.Is(err, admin.ErrTurnedAway):
		return "it drops each new connection, as a server does that is full (maxclients)"
	}
	return "it does not answer"
}
