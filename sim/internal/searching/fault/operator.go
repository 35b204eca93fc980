package fault

import (
	"fmt"
	"time"

	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

// operator holds the faults of the operator's own process and of its way to the API server.
var operator = []Descriptor{
	{
		Name:       "operatorDown",
		Aim:        says("the operator is stopped"),
		Excuse:     invariant.Hindered,
		Hindrances: []Draw{func(d Dice) []step { return d.lasting(step{OperatorDown: true}) }},
	},
	{
		Name: "restartOperator",
		Aim: func(s *step, _ Picker, f *Strike) error {
			if f.Count, f.Words = s.RestartOperator.BeforeWrite, "now"; f.Count > 0 {
				f.Words = fmt.Sprintf("before write %d from now", f.Count)
			}
			return nil
		},
		Hindrances: []Draw{
			func(d Dice) []step { return do(step{RestartOperator: &scenario.Restart{BeforeWrite: d.IntN(40)}}) },
			func(d Dice) []step { return do(step{RestartOperator: &scenario.Restart{BeforeWrite: d.IntN(12)}}) },
		},
	},
	{
		Name:       "secondOperator",
		Aim:        says("two operators run at once"),
		Hindrances: []Draw{func(d Dice) []step { return d.lingering(step{SecondOperator: true}) }},
	},
	{
		Name: "staleCache",
		Aim: func(s *step, _ Picker, f *Strike) error {
			f.Delay, f.Words = time.Duration(s.StaleCache), "the operator's cache lags by up to "+s.StaleCache.String()
			return nil
		},
		Excuse: invariant.Hindered,
		Hindrances: []Draw{func(d Dice) []step {
			return d.lingering(step{StaleCache: d.Between(200*time.Millisecond, 15*time.Second)})
		}},
	},
	{
		Name: "apiErrors",
		Aim: func(s *step, _ Picker, f *Strike) error {
			f.Percent, f.Words = s.APIErrors, fmt.Sprintf("%d%% of the operator's requests fail", s.APIErrors)
			return nil
		},
		Excuse:     invariant.Hindered,
		Hindrances: []Draw{func(d Dice) []step { return d.lingering(step{APIErrors: oneOf(d, 2, 10, 30)}) }},
	},
	{
		Name: "lostReplies",
		Aim: func(s *step, _ Picker, f *Strike) error {
			f.Percent, f.Words = s.LostReplies, fmt.Sprintf("%d%% of the operator's writes take effect and time out", s.LostReplies)
			return nil
		},
		Excuse:     invariant.Hindered,
		Hindrances: []Draw{func(d Dice) []step { return d.lingering(step{LostReplies: oneOf(d, 5, 20, 50)}) }},
	},
}
