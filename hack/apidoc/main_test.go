package main

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/deploy"
)

func TestReferenceShowsFieldsWithTheirRules(t *testing.T) {
	g := NewWithT(t)
	page, err := render(deploy.CRDs)
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(page).To(MatchRegexp("`spec.shards` . integer .*required; 1 to 1000"))
	g.Expect(page).To(MatchRegexp("`spec.acl...permissions...keys...access` .*default `readwrite`; one of `read`, `write`, `readwrite`"))
	g.Expect(page).To(ContainSubstring(`^(never\|0\|`), "a bar must not end a table cell")
	g.Expect(page).NotTo(ContainSubstring("securityContext.runAsUser"))
}
