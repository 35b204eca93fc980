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
		if err := judge(ctx, m, v.errs[i], hosts, v.s); err != nil {
			return err
		}
		switch {
		// One that has never answered holds no data.
		case m.ID == "":
		// Its pod is gone, but its server has outlived that.
		case m.Health == model.Dead && m.Pod == nil && signOfLife(v.errs[i]) && v.heardByPeer(m):
			m.Health, m.Terminating, m.Trouble = model.Unreachable, true, describeSilence(v.errs[i])
		case m.Health != model.Lost:
		case signOfLife(v.errs[i]) && !v.displaced(m):
			m.Health, m.Trouble = model.Unreachable, describeSilence(v.errs[i])
		case !heard && !m.HostSilent:
			m.Health, m.Trouble = model.Unreachable, "no member answers while their Nodes run, so the fault may be the operator's"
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
	return slices.ContainsFunc(v.s.Members, func(viewer *model.Member) bool { return viewer.Knows(m) && !viewer.Suspects(m) }) && !v.displaced(m)
}

// displaced reports whether a member has met another node at m's address, whose signs of life are not m's.
func (v *survey) displaced(m *model.Member) bool {
	return slices.ContainsFunc(v.s.Members, func(viewer *model.Member) bool {
		line := viewer.View.Find(m.ID)
		return viewer != m && line != nil && !line.Addr.IsValid()
	})
}

// judge sets a member's health, given why it did not answer, if it did not.
func judge(ctx context.Context, m *model.Member, silence error, hosts *hosts, s *model.Snapshot) error {
	if silence == nil {
		m.Health = model.Up
		// A server that outlives its pod is about to be killed.
		m.Terminating = m.Terminating || m.Pod == nil || ending(m.Pod, serverStatus(m.Pod)) != ""
		return nil
	}
	if m.Pod == nil {
		if m.Node.Annotations[v1alpha1.AnnotationPodUID] != "" {
			m.Health, m.Trouble = model.Dead, "its pod is gone"
		} else if attempt := model.FindTimer(s.Cluster, model.StartPodsTimer); attempt != nil {
			m.Trouble = attempt.Error
		}
		return nil
	}
	server := serverStatus(m.Pod)
	if m.Trouble = ending(m.Pod, server); m.Trouble != "" {
		m.Trouble += lastWords(m, server, s.Keys)
		m.Health, m.Ended = model.Dead, true
		return nil
	}
	if m.Host == "" {
		m.Health = model.Starting
		if scheduled := podCondition(m.Pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
			m.Unschedulable, m.Trouble = true, "its pod cannot be scheduled: "+cmp.Or(scheduled.Message, scheduled.Reason)
		}
		return nil
	}

	host, err := hosts.state(ctx, m.Host)
	if err != nil {
		return err
	}
	m.HostSilent = host != hostAlive
	started := m.ID != "" || server.State.Running != nil
	switch {
	case host == hostGone:
		m.Health, m.Trouble = model.Dead, "its Node "+m.Host+" is gone"
	case m.HostSilent && started:
		m.Health, m.Trouble = model.Lost, "its Node "+m.Host+" is silent"
	case m.HostSilent:
		m.Health, m.Trouble = model.Starting, "its Node "+m.Host+" is silent"
	case !started:
		m.Health, m.Trouble = model.Starting, startProblem(m.Pod)
	case !server.Ready:
		m.Health, m.Trouble = model.Lost, "it is not ready, and "+describeSilence(silence)
	default:
		m.Health, m.Trouble = model.Unreachable, describeSilence(silence)
	}
	refusal, _ := errors.AsType[admin.Refusal](silence)
	m.LockedOut = m.Silent() && (errors.Is(silence, admin.ErrAuth) || strings.HasPrefix(string(refusal), "NOPERM"))
	return nil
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
