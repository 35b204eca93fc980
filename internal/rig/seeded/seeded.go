// Package seeded makes a package's property tests draw the same cases on every run.
package seeded

import (
	"flag"
	"log"
	"testing"

	_ "pgregory.net/rapid" // It declares the flags.
)

// Main is a TestMain. The command line, which is read later, can choose another -rapid.seed.
func Main(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}
