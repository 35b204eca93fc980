package observe

import (
	"os"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

func TestPatienceFollowsTheLastLook(t *testing.T) {
	const usual = time.Duration(0)
	for name, c := range map[string]struct {
		id      admin.NodeID
		hurried bool
		silence error
		later   time.Duration
		want    time.Duration
	}{
		"it answered":                         {id: "a", want: usual},
		"it timed out":                        {id: "a", silence: os.ErrDeadlineExceeded, want: shortWait},
		"it timed out a while ago":            {id: "a", silence: os.ErrDeadlineExceeded, later: fullWaitEvery, want: usual},
		"it timed out without the usual time": {id: "a", hurried: true, silence: os.ErrDeadlineExceeded, want: usual},
		"its server has gone":                 {id: "a", silence: syscall.ECONNREFUSED, want: shortWait},
		"its server has gone with another":    {id: "a", hurried: true, silence: syscall.ECONNREFUSED, want: shortWait},
		"its server has yet to listen":        {silence: syscall.ECONNREFUSED, want: usual},
	} {
		t.Run(name, func(t *testing.T) {
			m := &model.Member{Name: "m", ID: c.id, Node: &v1alpha1.ValkeyNode{}, Pod: &corev1.Pod{}}
			last := &survey{s: &model.Snapshot{Members: []*model.Member{m}}, errs: []error{c.silence}, began: time.Unix(1e9, 0), hurried: c.hurried}
			next := &survey{hung: last.stillHung(), began: last.began.Add(c.later)}
			NewWithT(t).Expect(next.patience(m)).To(Equal(c.want))
		})
	}
}
