package plan

import (
	"os"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
)

func TestEveryActionIsListed(t *testing.T) {
	g := NewWithT(t)
	source, err := os.ReadFile("actions.go")
	g.Expect(err).NotTo(HaveOccurred())
	var declared, listed []string
	for _, match := range regexp.MustCompile(`func \((\w+)\) Kind\(\)`).FindAllSubmatch(source, -1) {
		declared = append(declared, string(match[1]))
	}
	for _, action := range Actions {
		listed = append(listed, action.Kind())
	}
	g.Expect(listed).To(ConsistOf(declared))
}
