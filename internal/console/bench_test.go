package console

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
)

// BenchmarkPages times each page, over HTTP, with 15,000 people and 100,000 tickets waiting.
// Everyone is in one group and has shifts, and a third are away with a ticket in hand.
func BenchmarkPages(b *testing.B) {
	const people, waiting = 15_000, 100_000
	s := newSite(b).busy()
	zones := []string{"UTC", "Asia/Kolkata", "America/New_York"}
	var staff []engine.Person
	var tickets []engine.Ticket
	for i := range people {
		id := fmt.Sprintf("p%05d", i)
		staff = append(staff, engine.Person{
			ID: id, Name: engine.Set("Person " + id), Groups: engine.Set([]string{"support"}), Timezone: engine.Set(zones[i%3]),
			Presence: engine.Set(engine.Presences[i%3]), Skills: engine.Set(map[string][]string{"language": {"english"}}),
			Shifts: engine.Set([]engine.Shift{{Days: engine.Weekdays[i%3:][:5], From: fmt.Sprintf("%02d:00", i%24), To: fmt.Sprintf("%02d:00", (i+8)%24)}}),
		})
		if i%3 == 1 {
			tickets = append(tickets, engine.Ticket{ID: "held-" + id, Type: engine.Set("request"), Group: engine.Set("support"), Assignee: engine.Set(id)})
		}
	}
	s.do(engine.Apply{File: engine.Workspace{People: staff}})
	for i := range waiting {
		tickets = append(tickets, engine.Ticket{
			ID: fmt.Sprintf("w%06d", i), Type: engine.Set("request"), Group: engine.Set("support"), Title: engine.Set("A ticket that waits"),
			Priority: engine.Set(engine.Priorities[i%5]), Fields: engine.Set(engine.Fields{"language": []string{"english", "hindi", "tamil"}[i%3]}),
		})
	}
	for batch := range slices.Chunk(tickets, engine.MaxBatch) {
		s.do(engine.Put{Tickets: batch})
	}
	admin := s.as(access.Admin, "asha")
	for _, path := range []string{
		"/floor", "/floor/queue?rule=support", "/floor/queue?rule=support&page=2000", "/floor/stranded", "/tickets", "/tickets/w099995",
		"/work", "/people", "/people?q=p149", "/people/suggest?for=q&q=p149", "/roster", "/setup/rules", "/setup/skills",
	} {
		b.Run(path[1:], func(b *testing.B) {
			for b.Loop() {
				require.Equal(b, http.StatusOK, admin.get(base+path).status)
			}
		})
	}
	b.Run("preview", func(b *testing.B) {
		for b.Loop() {
			got := admin.post(base+"/setup/rules/edit?id=support", "do=preview&types=request&groups=support&statuses=new&require_online=true&max_active=1")
			require.Contains(b, got.html, "would be handed out")
		}
	})
}
