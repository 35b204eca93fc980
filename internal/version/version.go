// Package version names the build of the running program.
package version

import "runtime/debug"

// stamp is set by the linker in `make build` and `make release`.
var stamp string

// String returns the release stamp, else the module version that `go install` recorded, else "dev".
func String() string {
	info, _ := debug.ReadBuildInfo()
	return choose(stamp, info)
}

func choose(stamp string, info *debug.BuildInfo) string {
	switch {
	case stamp != "":
		return stamp
	case info != nil && info.Main.Version != "" && info.Main.Version != "(devel)":
		return info.Main.Version
	default:
		return "dev"
	}
}
