package controllers

import (
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

func TestAConflictHidesNoOtherError(t *testing.T) {
	g := NewWithT(t)
	conflict := fmt.Errorf("a member: %w", apierrors.NewConflict(corev1.Resource("pods"), "a", errors.New("changed")))
	denied := apierrors.NewForbidden(corev1.Resource("services"), "b", errors.New("a policy"))
	g.Expect(lostRace(errors.Join(conflict, conflict))).To(BeTrue())
	for _, err := range []error{errors.Join(conflict, denied), errors.Join(denied, conflict), fmt.Errorf("both: %w", errors.Join(conflict, denied))} {
		g.Expect(lostRace(err)).To(BeFalse())
		g.Expect(raced(err)).To(BeTrue())
		g.Expect(withoutRaces(err)).To(MatchError(denied.Error()))
	}
}
