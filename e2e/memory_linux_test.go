package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
)

// underCap is a shell script that runs its arguments with at most 1 GiB of data. Linux counts all
// private writable memory against that limit, and a Go program that passes it crashes.
const underCap = `ulimit -d 1048576 && exec "$0" "$@"`

// cappedServer is an allot serve that has 1 GiB of memory.
type cappedServer struct {
	*harness.Allot
	t   *testing.T
	key string
}

func startCapped(t *testing.T) cappedServer {
	a, err := harness.New("serve", harness.Options{DatabaseURL: pgtest.URL(t), Args: []string{"--no-worker"}})
	require.NoError(t, err)
	a.Path, a.Args = "/bin/sh", append([]string{"-c", underCap, a.Path}, a.Args...)
	t.Cleanup(a.Close)
	require.NoError(t, a.Restart(t.Context()))
	s := cappedServer{a, t, a.Key}
	require.Equal(t, 200, s.status("POST /v1/apply", `{"groups": ["g"],
		"types": [{"id": "job", "statuses": ["new"], "stages": ["dub"], "fields": [{"id": "language", "kind": "text"}]}]}`))
	return s
}

// status makes a call, reads the whole answer, and returns its status. It is 0 if the call failed.
func (s cappedServer) status(call, body string) int {
	method, path, _ := strings.Cut(call, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Authorization", "Bearer "+s.key)
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
	}
	if !assert.NoError(s.t, err, "%s\n%.1000s", call, s.Log()) {
		return 0
	}
	return response.StatusCode
}

// atOnce makes a call n times together, and counts the statuses.
func (s cappedServer) atOnce(n int, call, body string) map[int]int {
	var (
		mu       sync.Mutex
		callers  sync.WaitGroup
		statuses = map[int]int{}
	)
	for range n {
		callers.Go(func() {
			status := s.status(call, body)
			mu.Lock()
			defer mu.Unlock()
			statuses[status]++
		})
	}
	callers.Wait()
	return statuses
}

// wantPeakBelow checks the most memory that the server has had resident so far.
func (s cappedServer) wantPeakBelow(mebibytes int) {
	s.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.PID()))
	require.NoError(s.t, err, "the server has ended:\n%.1000s", s.Log())
	peak, err := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindStringSubmatch(string(status))[1])
	require.NoError(s.t, err)
	s.t.Logf("peak: %d MiB", peak>>10)
	assert.Less(s.t, peak>>10, mebibytes)
}

func TestReadsOfLargeOutputsStayWithinAMemoryCap(t *testing.T) {
	t.Parallel()
	s := startCapped(t)
	c, output := s.Client(), json.RawMessage(strconv.Quote(strings.Repeat("subtitle ", 11_000)))
	const tickets, instances = 100, 10
	var writers sync.WaitGroup
	for i := range tickets {
		writers.Go(func() {
			ref := engine.Ref{Ticket: fmt.Sprint("t", i), Stage: "dub"}
			_, err := c.Create(t.Context(), engine.Ticket{ID: ref.Ticket, Type: engine.Set("job")})
			for n := 0; n < instances && err == nil; n++ {
				if _, err = c.Send(t.Context(), engine.Activate{Ticket: engine.Ticket{ID: ref.Ticket}, Stage: ref.Stage}); err == nil {
					_, err = c.Send(t.Context(), engine.End{Ref: ref, Output: output})
				}
			}
			assert.NoError(t, err)
		})
	}
	writers.Wait()
	s.Kill() // so that the peak is that of the reads
	require.NoError(t, s.Restart(t.Context()))

	for _, path := range []string{"events?kinds=completed", "tickets?limit=1000", "unrouted", "tickets/t0/stages", "tickets/t0/timeline"} {
		assert.Equal(t, map[int]int{200: 8}, s.atOnce(8, "GET /v1/"+path, ""), path)
	}
	flood := s.atOnce(200, "GET /v1/events?kinds=completed", "")
	assert.Equal(t, 200, flood[200]+flood[503], flood)

	read := 0
	for event, err := range c.AllEvents(t.Context(), client.EventFilter{Kinds: []string{"completed"}}) {
		require.NoError(t, err)
		require.Len(t, event.Output, len(output))
		read++
	}
	assert.Equal(t, tickets*instances, read)
	s.wantPeakBelow(512)
}

// repeated returns about that many bytes of the entry, with commas between.
func repeated(entry string, bytes int) string {
	return strings.Repeat(entry+",", bytes/(len(entry)+1)) + entry
}

func TestBodiesThatWouldFillMemoryAreRefusedUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	s := startCapped(t)
	const size = 29 << 20
	for _, c := range []struct{ call, body string }{
		{"POST /v1/apply", `{"people": [{"id": "a", "shifts": [` + repeated(`{}`, size) + `]}]}`},
		{"POST /v1/apply", `{"people": [` + repeated(`{"id": "a", "shifts": [`+repeated(`{}`, 3000)+`]}`, size) + `]}`},
		{"POST /v1/apply", `{"people": [{"id": "a", "roles": [` + repeated(`""`, size) + `]}]}`},
		{"POST /v1/tickets/batch", `{"tickets": [` + repeated(`{"fields": {"x": [`+repeated(`{"a":0}`, 60_000)+`]}}`, size) + `]}`},
	} {
		require.Equal(t, 413, s.status(c.call, c.body), "%.60s", c.body)
	}
	s.wantPeakBelow(400)
}

func TestInvalidBodiesJustWithinTheLimitsAreDecodedInTurnUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	s := startCapped(t)
	_, other := s.Workspace(t)
	servers := []cappedServer{s, {s.Allot, t, other.Key}}
	levels := make([]string, 1000)
	for i := range levels {
		levels[i] = fmt.Sprintf(`"%d":{"x":1}`, i)
	}
	for _, body := range []string{
		`{"people": [` + repeated(`{"id": "a", "shifts": [`+repeated(`{}`, 2_350_000)+`]}`, 2_400_000) + `]}`,
		`{"people": [` + strings.Repeat(`{"id": "a", "levels": {`+strings.Join(levels, ",")+`}},`, 1590) + `{}]}`,
	} {
		var workspaces sync.WaitGroup
		for _, s := range servers {
			workspaces.Go(func() {
				statuses := s.atOnce(4, "POST /v1/apply", body)
				assert.Equal(t, 4, statuses[422]+statuses[503], statuses)
			})
		}
		workspaces.Wait()
	}
	s.wantPeakBelow(1024)
}

func TestTheLargestStatedInputLoadsUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	s := startCapped(t)
	people, tickets := make([]string, engine.MaxPeople), make([]string, engine.MaxBatch)
	for i := range people {
		people[i] = fmt.Sprintf(`{"id": "p%d", "email": "p%[1]d@example.com", "groups": ["g"], "timezone": "Asia/Kolkata",
			"skills": {"language": ["hindi", "tamil"]}, "levels": {"language": {"hindi": 3}},
			"shifts": [{"days": ["mon", "tue", "wed", "thu", "fri"], "from": "09:00", "to": "17:00"}, {"date": "2027-03-06", "from": "10:00", "to": "14:00"}],
			"leave": [{"from": "2027-04-01", "to": "2027-04-09"}], "attendance": {"2027-03-01": "present", "2027-03-02": "absent"}}`, i)
	}
	for i := range tickets {
		tickets[i] = fmt.Sprintf(`{"id": "t%d", "type": "job", "group": "g", "title": %q, "fields": {"language": "hindi", "reels": [%s]}}`,
			i, strings.Repeat("x", 1000), repeated(`{"reel": 1, "minutes": 20}`, 200))
	}
	require.Equal(t, 200, s.status("POST /v1/apply", `{"people": [`+strings.Join(people, ",")+`]}`))
	require.Equal(t, 200, s.status("POST /v1/tickets/batch", `{"tickets": [`+strings.Join(tickets, ",")+`]}`))
	export, err := s.Client().Export(t.Context())
	require.NoError(t, err)
	outcome, err := s.Client().Apply(t.Context(), export, client.ApplyOptions{})
	require.NoError(t, err)
	assert.Empty(t, outcome.Changes)
	s.wantPeakBelow(1024)
}

func TestAFileThatWouldFillMemoryIsRefusedUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	binary, err := harness.Binary()
	require.NoError(t, err)
	shifts := repeated(`{}`, 29<<20)
	for name, text := range map[string]string{
		"file.yaml": "people:\n  - id: a\n    shifts: [" + shifts + "]\n",
		"file.json": `{"people": [{"id": "a", "shifts": [` + shifts + `]}]}`,
	} {
		command := exec.CommandContext(t.Context(), "/bin/sh", "-c", underCap, binary, "test", writeFile(t, name, text))
		command.Env = harness.Environment()
		output, _ := command.CombinedOutput() // it says why it failed
		assert.Contains(t, string(output[:min(len(output), 1000)]), "more than the limit of 3,500,000 lists and maps", name)
	}
}
