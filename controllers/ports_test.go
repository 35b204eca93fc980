package controllers

import (
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
)

func TestFanOutHandsAPanicToItsCaller(t *testing.T) {
	g := NewWithT(t)
	var ran atomic.Int32
	g.Expect(func() {
		fanOut(5, func(i int) {
			ran.Add(1)
			if i == 2 {
				panic("odd member")
			}
		})
	}).To(PanicWith(MatchError(ContainSubstring("odd member"))))
	g.Expect(ran.Load()).To(BeEquivalentTo(5))
}
