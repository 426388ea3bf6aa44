//go:build !linux

package sameuser

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// lsof is part of macOS, whose own interfaces for this need cgo or private structures.
const lsof = "/usr/sbin/lsof"

// owner returns the user whose process has the socket that connects from one address to another.
// Unless this process is root's, it is shown only its own user's sockets.
func owner(from, to netip.AddrPort) (int, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	// The output has one field a line: u and a user's id for each process, then n and the addresses of each socket.
	output, err := exec.CommandContext(ctx, lsof, "-n", "-P", "-w", "-Fun", fmt.Sprintf("-iTCP:%d", from.Port())).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) { // 1 is for no match.
		return 0, fmt.Errorf("run %s: %w", lsof, err)
	}
	var uid string
	for line := range strings.SplitSeq(string(output), "\n") {
		if id, ok := strings.CutPrefix(line, "u"); ok {
			uid = id
		} else if line == "n"+from.String()+"->"+to.String() {
			return strconv.Atoi(uid)
		}
	}
	return 0, errNoOwner
}
