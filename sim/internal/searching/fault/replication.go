package fault

import (
	"time"

	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

// replication holds the faults that get in the way of syncs and migrations.
var replication = []Descriptor{
	{
		Name: "slowSync",
		Aim: func(s *step, _ Picker, f *Strike) error {
			f.Delay, f.Words = time.Duration(s.SlowSync), "each full sync takes "+s.SlowSync.String()+" longer"
			return nil
		},
		Hindrances: []Draw{func(d Dice) []step { return d.lasting(step{SlowSync: d.Between(time.Second, 40*time.Second)}) }},
	},
	{
		Name: "replicationLag",
		Aim: func(s *step, pick Picker, f *Strike) (err error) {
			f.Pods, f.Hosts, f.Words, err = pick.Side(s.ReplicationLag.Members)
			f.Delay, f.Words = time.Duration(s.ReplicationLag.By), f.Words+" by "+s.ReplicationLag.By.String()
			return err
		},
		Hindrances: []Draw{func(d Dice) []step {
			return d.lasting(step{ReplicationLag: &scenario.Lag{Members: d.Members(), By: d.Between(20*time.Millisecond, 2*time.Second)}})
		}},
	},
	{
		Name:       "failMigrations",
		Aim:        says("slot migrations fail"),
		Hindrances: []Draw{func(d Dice) []step { return d.duringResize(step{FailMigrations: true}) }},
	},
	{
		Name:       "stallMigrations",
		Aim:        says("slot migrations make no progress"),
		Hindrances: []Draw{func(d Dice) []step { return d.duringResize(step{StallMigrations: true}) }},
	},
	{
		Name: "loadFunction",
		Aim: func(s *step, pick Picker, f *Strike) (err error) {
			f.Pods, _, err = pick.Servers(who(scenario.Primaries, scenario.AnyShard))
			f.Name, f.Words = s.LoadFunction, "library "+s.LoadFunction+" on every primary"
			return err
		},
		Hindrances: []Draw{func(d Dice) []step { return d.duringResize(step{LoadFunction: "library"}) }},
	},
}
