package act

import (
	"context"
	"errors"
	"path"
	"strconv"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/keyring"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

func (a Actor) acceptACL(ctx context.Context, testers []*model.Member) error {
	err := a.times(len(testers), func(i int) error { return a.Valkey.TryACL(ctx, a.Target(testers[i]), a.Wish.UserRules) })
	if err != nil {
		return err
	}
	return a.Kube.Patch(ctx, a.Keys.State, a.Keys.WithUsers(a.Wish.UserLines))
}

// nudge asks the kubelet again for new files. It may have been asked before it knew of them.
func (a Actor) nudge(ctx context.Context, m *model.Member, attempt int32) error {
	if attempt == 0 || m.Pod == nil {
		return nil
	}
	return a.annotate(ctx, m.Pod, v1alpha1.AnnotationRefresh, a.FileRevisions()+" "+strconv.FormatInt(a.Now.UnixMilli(), 36))
}

func (a Actor) loadACL(ctx context.Context, m *model.Member, attempt int32) error {
	if err := errors.Join(a.Valkey.LoadACL(ctx, a.Target(m)), a.nudge(ctx, m, attempt)); err != nil {
		return err
	}
	// What was noted for this revision may itself have been changed by hand, so it is noted afresh.
	if m.Report.ACL.Revision == a.Keys.ACL.Revision && model.SameRevision(m.Node.Annotations[v1alpha1.AnnotationACL], m.Report.ACL) {
		return a.annotate(ctx, m.Node, v1alpha1.AnnotationACL, "")
	}
	return nil
}

func (a Actor) regainAccess(ctx context.Context, m *model.Member, attempt int32) error {
	target := a.Target(m)
	target.ID, target.User, target.Password = "", admin.ReloadUser, a.Keys.Reload
	return errors.Join(a.Valkey.LoadACL(ctx, target), a.nudge(ctx, m, attempt))
}

// reloadTLS names the CA file of the new revision. Valkey then reads the certificate and key again too.
func (a Actor) reloadTLS(ctx context.Context, m *model.Member, attempt int32) error {
	file := path.Join(path.Dir(m.Report.Settings[admin.CAFile]), keyring.CAFile(a.Keys.TLS.Revision))
	err := a.Valkey.Configure(ctx, a.Target(m), map[admin.Setting]string{admin.CAFile: file})
	// At first a refusal only means that the kubelet has yet to write the file.
	const patientAttempts = 5
	if _, refused := errors.AsType[admin.Refusal](err); refused && attempt < patientAttempts {
		return a.nudge(ctx, m, attempt)
	} else if err != nil {
		return errors.Join(err, a.nudge(ctx, m, attempt))
	}
	return nil
}

func (a Actor) adoptTLS(ctx context.Context) error {
	after := a.Keys.TLS.Secret.DeepCopy()
	after.Data = a.Keys.TLS.Next
	return a.Kube.Patch(ctx, a.Keys.TLS.Secret, after)
}

func (a Actor) startRotation(ctx context.Context, request string) error {
	after, err := a.Keys.WithNewPasswords(a.Random, request)
	if err != nil {
		return err
	}
	return a.Kube.Patch(ctx, a.Keys.Auth, after)
}
