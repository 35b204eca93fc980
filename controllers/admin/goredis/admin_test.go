package goredis

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

const helloCommand = "hello 2 auth _momento_operator " + password

func TestTheIDIsCheckedOnceForEachConnection(t *testing.T) {
	s := newStub(t, nil)
	s.Expect(s.LoadACL(t.Context(), s.target)).To(Succeed())
	s.Expect(s.LoadACL(t.Context(), s.target)).To(Succeed())
	s.Expect(s.commands()).To(Equal([]string{helloCommand, "cluster myid", "acl load", "acl load"}))

	s.reply("cluster myid", bulk(idB))
	s.Release(s.target.Addr)
	for range 2 {
		s.Expect(s.LoadACL(t.Context(), s.target)).To(MatchError(admin.ErrWrongNode))
		s.Expect(s.commands()).To(Equal([]string{helloCommand, "cluster myid"}))
	}
}

func TestARefusedIDCheckSendsNoCommand(t *testing.T) {
	s := newStub(t, replies{"cluster myid": "-BUSY a script is running\r\n"})
	for range 2 {
		s.Expect(s.LoadACL(t.Context(), s.target)).To(Equal(admin.Refusal("BUSY a script is running")))
		s.Expect(s.commands()).To(Equal([]string{helloCommand, "cluster myid"}))
	}
}

func TestAnotherTargetReplacesTheConnection(t *testing.T) {
	s := newStub(t, nil)
	s.Expect(s.LoadACL(t.Context(), s.target)).To(Succeed())
	s.commands()
	s.Expect(s.LoadACL(t.Context(), admin.Target{Addr: s.target.Addr, User: "other", Password: "word"})).To(Succeed())
	s.Expect(s.commands()).To(Equal([]string{"hello 2 auth other word", "acl load"}))
	s.Eventually(s.server.ClientsLen, time.Minute).Should(Equal(1))
}

func TestConnectionsAreDropped(t *testing.T) {
	s := newStub(t, nil)
	var calls sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		calls.Go(func() { errs[i] = s.LoadACL(t.Context(), s.target) })
	}
	calls.Wait()
	s.Expect(errors.Join(errs...)).To(Succeed())
	s.Eventually(s.server.ClientsLen, time.Minute).Should(Equal(1), "after calls that overlap")

	s.idleLimit = time.Millisecond
	s.Expect(s.LoadACL(t.Context(), s.target)).To(Succeed())
	s.Eventually(s.server.ClientsLen, time.Minute).Should(BeZero(), "when idle")

	s.idleLimit = time.Hour
	s.Expect(s.LoadACL(t.Context(), s.target)).To(Succeed())
	s.Expect(s.Close()).To(Succeed())
	s.Expect(s.LoadACL(t.Context(), s.target)).To(Succeed())
	s.Eventually(s.server.ClientsLen, time.Minute).Should(BeZero(), "on Close, and after it")
}

func TestAHangEndsAtTheDeadline(t *testing.T) {
	for _, command := range []string{"hello", "acl list"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			s := newStub(t, replies{command: hang})
			s.Expect(errOf(s.Inspect(t.Context(), s.target))).To(MatchError(admin.ErrUnreachable))
			s.reply(command, array())
			s.Expect(errOf(s.Inspect(t.Context(), s.target))).To(Succeed())
		})
	}
}

func TestCancellingEndsACall(t *testing.T) {
	s := newStub(t, replies{"acl load": hang})
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() { result <- s.LoadACL(ctx, s.target) }()
	s.Eventually(s.commands, time.Minute).Should(ContainElement("acl load"))
	cancel()
	s.Expect(<-result).To(And(MatchError(admin.ErrUnreachable), MatchError(context.Canceled)))

	s.Expect(s.LoadACL(ctx, s.target)).To(MatchError(context.Canceled))
	s.Expect(s.commands()).To(BeEmpty())
}

func TestACommandIsSentOnce(t *testing.T) {
	for _, reply := range []string{hangUp, "-LOADING wait\r\n", "-TRYAGAIN soon\r\n", "-CLUSTERDOWN down\r\n"} {
		s := newStub(t, replies{"cluster failover": reply})
		s.Expect(s.Failover(t.Context(), s.target, admin.Takeover)).NotTo(Succeed())
		s.Expect(s.commands()).To(Equal([]string{helloCommand, "cluster myid", "cluster failover TAKEOVER"}))
	}
}

func TestAMemberWithoutAnAddressIsNotDialled(t *testing.T) {
	s := newStub(t, nil)
	for _, addr := range []netip.AddrPort{{}, netip.AddrPortFrom(netip.IPv4Unspecified(), s.target.Addr.Port())} {
		s.Expect(s.LoadACL(t.Context(), admin.Target{Addr: addr})).To(And(MatchError(admin.ErrUnreachable), MatchError(errNoAddress)))
	}
	s.Expect(s.server.TotalConnections()).To(BeZero())
}

func TestAnyErrorInAPipelineCounts(t *testing.T) {
	s := newStub(t, replies{
		"cluster delslotsrange": "-ERR Slot 5 is already unassigned\r\n",
		"cluster forget " + idA: "-ERR Unknown node " + idA + "\r\n",
		"cluster forget " + idC: hangUp,
	})
	slots := admin.Slots{{First: 0, Last: 9}}
	err := s.ClaimSlots(t.Context(), s.target, slots, admin.Slots{{First: 5, Last: 99}})
	s.Expect(err).To(Equal(admin.Refusal("ERR Slot 5 is already unassigned")))
	s.Expect(s.commands()[2:]).To(Equal([]string{"cluster bumpepoch", "cluster delslotsrange 5 9", "cluster addslotsrange 0 9"}))

	s.Expect(s.Forget(t.Context(), s.target, []admin.NodeID{admin.NodeID(idA), admin.NodeID(idB)})).To(Succeed())
	s.Expect(s.Forget(t.Context(), s.target, []admin.NodeID{admin.NodeID(idA), admin.NodeID(idC)})).To(MatchError(admin.ErrUnreachable))
}

func TestTheTrialUserIsNeverOnAndNeverStays(t *testing.T) {
	s := newStub(t, replies{"acl setuser": "-ERR no\r\n"})
	s.Expect(s.TryACL(t.Context(), s.target, [][]string{{"on", "nopass"}})).To(Equal(admin.Refusal("ERR no")))
	s.Expect(s.commands()[2:]).To(Equal([]string{"acl setuser _momento_trial reset on nopass off", "acl deluser _momento_trial"}))
}

func TestErrorsHoldNoPassword(t *testing.T) {
	const replication = "correct-horse"
	for _, canned := range []replies{
		{"hello": "-ERR no " + password + "\r\n", "auth": "-ERR no " + password + "\r\n"},
		{"config set": "-ERR invalid value '" + replication + "'\r\n"},
		{"config set": "-ERR unknown command 'config', with args beginning with: 'set' 'primaryauth' 'correct-ho\r\n"},
		{"config set": "*" + replication + "\r\n"},
	} {
		s := newStub(t, canned)
		err := s.Configure(t.Context(), s.target, map[admin.Setting]string{admin.PrimaryAuth: replication})
		s.Expect(err).To(MatchError(Not(Or(ContainSubstring(password), ContainSubstring("correct")))))
	}
}
