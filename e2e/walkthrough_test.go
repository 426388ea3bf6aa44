package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/e2e/harness"
)

// walkthroughs lists the pages whose console blocks are run, each on a new `allot dev`.
var walkthroughs = []string{"README.md", "docs/walkthrough.md", "docs/workflows.md"}

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
	// changing matches what differs from run to run: times, and waits such as 3s.
	changing = regexp.MustCompile(`\d{4}-\d\d-\d\d[ T][\d:.]+Z?|\b(\d+[dhm]|[\d.]+[mµ]?s)+\b`)
)

// TestWalkthroughs runs each `$ allot` and `$ temporal` line but `allot dev` from the root of the
// checkout, and compares what it prints with the lines below it. There, ... stands for any text.
func TestWalkthroughs(t *testing.T) {
	t.Parallel()
	binary, err := harness.Binary()
	require.NoError(t, err)
	temporal, err := harness.TemporalCommand()
	require.NoError(t, err)
	programs := map[string]string{"allot": binary, "temporal": temporal}
	for _, page := range walkthroughs {
		t.Run(page, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(harness.Root(), page))
			require.NoError(t, err)
			dev, ran := harness.Dev(t, harness.Options{}), 0
			for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
				for _, exchange := range prompt.Split(block[1], -1) {
					line, shown, _ := strings.Cut(strings.ReplaceAll(exchange, "\\\n", ""), "\n")
					program, arguments, _ := strings.Cut(line, " ")
					if programs[program] == "" || strings.HasPrefix(arguments, "dev") {
						continue
					}
					cmd := exec.CommandContext(t.Context(), "sh", "-c", `"$0" `+arguments, programs[program])
					cmd.Dir, cmd.Env = harness.Root(), harness.Environment("ALLOT_DATA="+dev.Dir, "TEMPORAL_ADDRESS="+dev.TemporalAddress)
					printed, err := cmd.CombinedOutput()
					require.Equal(t, strings.HasPrefix(shown, "allot: "), err != nil, "$ %s\n%s%v", line, printed, err)
					pattern := strings.ReplaceAll(regexp.QuoteMeta(steady(shown)), `\.\.\.`, ".*")
					require.Regexp(t, "^"+pattern+"$", steady(string(printed)), "$ %s\n%s", line, printed)
					ran++
				}
			}
			require.NotZero(t, ran)
		})
	}
}

func steady(output string) string {
	return strings.Join(strings.Fields(changing.ReplaceAllString(output, "~")), " ")
}
