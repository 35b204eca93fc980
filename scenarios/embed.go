// Package scenarios holds the simulator's built-in scenarios.
package scenarios

import "embed"

// Files holds the scenarios at its root, and under regressions/ those that the search once found to fail.
//
//go:embed *.yaml regressions
var Files embed.FS
