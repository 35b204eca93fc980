package scenario

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers"
)

func TestUnknownNamesAreRefusedWithTheirLine(t *testing.T) {
	rule := controllers.Rules()[0]
	for step, want := range map[string]string{
		"expect: {actions: {Promot: 0}}":                                     `11: unknown action "Promot"; did you mean "Promote"?`,
		"expect:\n    actions:\n      Promote: 0\n      retire: 0":           `14: unknown action "retire"; did you mean "Retire"?`,
		"expect: {actions: {any: 0}}":                                        `11: unknown action "any"; the choices are `,
		"expect: {actions: {'': 0}}":                                         `11: unknown action ""`,
		"wait:\n    within: 1s\n    action: MoveSlot":                        `13: unknown action "MoveSlot"; did you mean "MoveSlots"?`,
		"wait: {rule: " + rule + "x}":                                        `11: unknown rule "` + rule + `x"; did you mean "` + rule + `"?`,
		"wait:\n    until:\n      events:\n      - Promote\n      - DataLos": `15: unknown Event reason "DataLos"; did you mean "DataLoss"?`,
		"expect:\n    events:\n    - count: 0\n      reason: Promot":         `14: unknown Event reason "Promot"`,
		"expect:\n    conditions:\n      Redy: true":                         `13: unknown condition "Redy"; did you mean "Ready"?`,
		"expect:\n    conditions:\n      Ready:\n        reason: Promote":    `14: unknown Ready reason "Promote"; the choices are `,
		"expect: {settings: {maxmemroy: ''}}":                                `11: unknown setting "maxmemroy"; did you mean "maxmemory"?`,
		"expect:\n    objects:\n    - has:\n        spec:\n          tsl: ~": `15: unknown field "spec.tsl" of a ValkeyCluster`,
		"heal: nodedown": `11: unknown lasting step "nodedown"; did you mean "nodeDown"?`,
		"crahs: all":     `11: unknown step "crahs"; did you mean "crash"?`,
	} {
		_, err := read(steps(step))
		NewWithT(t).Expect(err).To(MatchError(HavePrefix("dir/s.yaml:"+want)), step)
	}
}

func TestEveryNameThatTheOperatorHasIsAccepted(t *testing.T) {
	lines := []string{"wait: {action: any, reason: whatever it says}"}
	add := func(format string, names []string) {
		for _, name := range names {
			lines = append(lines, fmt.Sprintf(format, name))
		}
	}
	add("wait: {action: %q}", controllers.Actions())
	add("wait: {rule: %q}", controllers.Rules())
	add("expect: {actions: {%q: 0}}", controllers.Actions())
	add("expect: {events: [%q]}", controllers.EventReasons())
	for condition, reasons := range controllers.ConditionReasons() {
		add("expect: {conditions: {"+condition+": {reason: %q}}}", reasons)
	}
	_, err := read(steps(lines...))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
}
