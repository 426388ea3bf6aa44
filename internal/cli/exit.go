package cli

import (
	"github.com/spf13/cobra"

	"github.com/allot/allot/engine"
)

// The exit codes, as docs/cli.md lists them.
const (
	exitOK = iota
	exitFailed
	exitUsage
	exitInvalid
	exitNotFound
	exitConflict
	exitForbidden
	exitUnavailable
)

func exitCode(err error) int {
	switch engine.CodeOf(err) {
	case engine.Invalid, engine.TooLarge:
		return exitInvalid
	case engine.NotFound:
		return exitNotFound
	case engine.Conflict:
		return exitConflict
	case engine.Forbidden:
		return exitForbidden
	case engine.Unavailable:
		return exitUnavailable
	}
	return exitFailed
}

// watchStart reports whether a command's own code has begun. Any error before that is cobra's,
// and so a mistake of usage.
func watchStart(root *cobra.Command) *bool {
	started := new(bool)
	var watch func(*cobra.Command)
	watch = func(cmd *cobra.Command) {
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				*started = true
				return run(cmd, args)
			}
		}
		for _, child := range cmd.Commands() {
			watch(child)
		}
	}
	watch(root)
	return started
}
