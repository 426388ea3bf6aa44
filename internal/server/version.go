package server

import "runtime/debug"

// release is set by the linker in `make dist` and in the container image.
var release string

// Version is the release's name, or what `go build` or `go install` knew of the source.
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
