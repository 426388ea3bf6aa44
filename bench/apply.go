package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/prometheus/procfs"

	"github.com/allot/allot/e2e/harness"
)

// apply measures the memory that the command allot apply takes for a long list of people in YAML.
func apply(b *bench) {
	if runtime.GOOS != "linux" {
		return // Only Linux tells a process's own memory from the pages of its program.
	}
	site, people, path := b.paused(), b.size(50_000), filepath.Join(b.folder(), "workspace.yaml")
	text := bytes.NewBufferString("groups: [east, west]\ntypes:\n  - {id: request, statuses: [new], fields: [{id: language, kind: text}]}\npeople:\n")
	for n := range people {
		fmt.Fprintf(text, "  - id: %[1]s\n    name: %[2]s\n    email: %[1]s@example.com\n    groups: [east, west]\n    roles: [agent]\n"+
			"    timezone: Asia/Kolkata\n    skills: {language: [hindi, tamil]}\n", personID(n), personName(n))
	}
	check(os.WriteFile(path, text.Bytes(), 0o600))
	cmd := exec.CommandContext(b.ctx, must(harness.Binary()), "apply", path)
	cmd.Env, cmd.Stderr = harness.Environment("ALLOT_URL="+site.URL, "ALLOT_KEY="+site.Key), os.Stderr
	check(cmd.Start())
	process, ended := must(procfs.NewProc(cmd.Process.Pid)), make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	var own, resident uint64
	for ; len(ended) == 0; time.Sleep(time.Millisecond) {
		status, _ := process.NewStatus() // it may just have ended
		own, resident = max(own, status.RssAnon), max(resident, status.VmHWM)
	}
	check(<-ended)
	if applied := b.dial(site.workspace).stats().People; applied != people {
		failf("%d people were applied, and %d should be", applied, people)
	}
	b.row(growth, fmt.Sprintf("`allot apply` of %s people (%.1f MB)", count(people), float64(text.Len())/1e6), "Its own memory at the most", "", "",
		fmt.Sprintf("%d MB, and %d MB with the program's pages", own/1e6, resident/1e6), verdict("150 MB", own <= 150e6))
}
