package api_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
)

// batchOf returns a batch of n support tickets, t000 and up.
func batchOf(n int) string {
	tickets := make([]string, n)
	for i := range tickets {
		tickets[i] = fmt.Sprintf(`{"id": "t%03d", "type": "request", "group": "support"}`, i)
	}
	return `{"tickets": [` + strings.Join(tickets, ",") + `]}`
}

func TestATicketsLife(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	created := u.want(201, "POST /v1/tickets", `{"id": "t1", "type": "request", "group": "support", "fields": {"amount": 5}}`)
	assert.Subset(t, created, map[string]any{"id": "t1", "assignee": "asha", "agent": nil, "reason": nil, "subscribers": []any{"asha"}})
	assert.Equal(t, created, u.want(200, "GET /v1/tickets/t1", ""))
	u.want(409, "POST /v1/tickets", `{"id": "t1", "type": "request"}`)
	assert.InDelta(t, 1, u.want(200, "GET /v1/people/asha", "")["load"], 0)

	assert.Equal(t, map[string]any{"amount": 5.0, "note": "x"}, u.want(200, "PATCH /v1/tickets/t1", `{"fields": {"note": "x"}}`)["fields"])
	assert.Equal(t, "ben", u.want(200, "POST /v1/tickets/t1/override", `{"assignee": "ben", "note": "knows them"}`)["assignee"])
	assert.Equal(t, "asha", u.want(200, "POST /v1/tickets/t1/override", `{"assignee": null}`)["assignee"])

	assert.Subset(t, u.want(200, "POST /v1/tickets/t1/stages/dub:hindi/activate", `{"input": {"reel": 1}}`),
		map[string]any{"instance": 1.0, "status": "open", "assignee": "asha", "input": map[string]any{"reel": 1.0}})
	u.want(409, "POST /v1/tickets/t1/stages/dub:hindi/complete", `{"instance": 2}`)
	u.want(200, "POST /v1/tickets/t1/stages/dub:hindi/complete", `{"instance": 1, "output": "done"}`)
	assert.Subset(t, u.want(200, "GET /v1/tickets/t1/stages/dub:hindi", ""), map[string]any{"status": "completed", "output": "done"})
	u.want(200, "POST /v1/tickets/t1/stages/dub:hindi/activate", "")
	assert.Equal(t, []any{"dub"}, column(u.want(200, "GET /v1/tickets/t1/explain?stage=dub:hindi", "")["rules"], "rule"))
	u.want(200, "POST /v1/tickets/t1/stages/dub:hindi/cancel", "")
	assert.Equal(t, []any{"completed", "cancelled"}, column(u.want(200, "GET /v1/tickets/t1/stages", "")["stages"], "status"))

	u.want(204, "DELETE /v1/tickets/t1", "")
	u.want(404, "GET /v1/tickets/t1", "")
	kinds := column(u.want(200, "GET /v1/tickets/t1/timeline", "")["events"], "kind")
	assert.Equal(t, []any{"created", "assigned"}, kinds[:2])
	assert.Equal(t, "deleted", kinds[len(kinds)-1])
	u.want(404, "GET /v1/tickets/never/timeline", "")
}

func TestAnyPrintableIDWorksInAPath(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	for _, id := range []string{"acme/app#12", "..", ".", "/", "a%2Fb", "a/b", "batch", "a b+c?d", "//x/../", "नमस्ते", "{id}", strings.Repeat("x", 200)} {
		_, err := u.Create(t.Context(), engine.Ticket{ID: id, Type: engine.Set("request")})
		require.NoError(t, err, id)
		item, err := u.Update(t.Context(), engine.Ticket{ID: id, Title: engine.Set("titled")})
		require.NoError(t, err, id)
		assert.Equal(t, id, item.ID)

		path := "/v1/tickets/" + url.PathEscape(id) // which leaves dots as they are
		assert.Equal(t, id, u.want(200, "GET "+path, "")["id"])
		assert.Equal(t, id, u.want(200, "POST "+path+"/stages/dub/activate", "")["id"])
		u.want(204, "DELETE "+path, "")
		assert.Equal(t, id, column(u.want(200, "GET "+path+"/timeline", "")["events"], "ticket")[0])
	}
}

func TestABatchIsAllOrNothingUnlessPartial(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	const tickets = `"tickets": [{"id": "a", "type": "request", "group": "support"}, {"id": "b", "type": "nonsense"}]`
	assert.Equal(t, "tickets[1].type", u.want(422, "POST /v1/tickets/batch", `{`+tickets+`}`)["field"])
	tried := u.want(200, "POST /v1/tickets/batch?dry_run=true", `{"partial": true, `+tickets+`}`)
	u.want(404, "GET /v1/tickets/a", "")

	for _, answer := range []map[string]any{tried, u.want(200, "POST /v1/tickets/batch", `{"partial": true, `+tickets+`}`)} {
		assert.Equal(t, []any{"asha"}, column(answer["tickets"], "assignee"))
		assert.Equal(t, []any{"b"}, column(answer["refused"], "id"))
	}
	assert.Equal(t, map[string]any{"tickets": []any{}, "refused": []any{}}, u.want(200, "POST /v1/tickets/batch", `{"tickets": []}`))
}

func TestListsPageAndFilter(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	u.want(200, "POST /v1/tickets/batch", batchOf(6))
	u.want(200, "PATCH /v1/tickets/t005", `{"priority": "urgent"}`)
	u.want(200, "PATCH /v1/tickets/t004", `{"status": "resolved"}`)
	u.want(201, "POST /v1/tickets", `{"id": "x", "type": "request"}`)

	for _, c := range []struct {
		path, list string
		ids        []any
		more       map[string]any
	}{
		{"tickets?limit=2", "tickets", []any{"t000", "t001"}, map[string]any{"next": "t001"}},
		{"tickets?limit=2&after=t004", "tickets", []any{"t005", "x"}, map[string]any{}},
		{"tickets?assignee=ASHA&group=Support&type=request", "tickets", []any{"t000", "t001"}, map[string]any{}},
		{"tickets?state=closed", "tickets", []any{"t004"}, map[string]any{}},
		{"tickets?status=new&prefix=x", "tickets", []any{"x"}, map[string]any{}},
		{"tickets?prefix=%25", "tickets", []any{}, map[string]any{}},
		{"people?limit=1", "people", []any{"asha"}, map[string]any{"next": "asha"}},
		{"people?limit=1&after=asha", "people", []any{"ben"}, map[string]any{}},
		{"people?group=SALES&presence=online", "people", []any{"asha"}, map[string]any{}},
		{"people?role=editor&search=okri", "people", []any{"ben"}, map[string]any{}},
		{"people/asha/items?offset=1", "items", []any{"t001"}, map[string]any{"total": 2.0}},
		{"queues/support?limit=2", "items", []any{"t005", "t002"}, map[string]any{"total": 3.0}},
		{"queues/support?offset=9", "items", []any{}, map[string]any{"total": 3.0}},
		{"unrouted", "items", []any{"x"}, map[string]any{"total": 1.0}},
	} {
		answer := u.want(200, "GET /v1/"+c.path, "")
		assert.Equal(t, c.ids, column(answer[c.list], "id"), c.path)
		delete(answer, c.list)
		assert.Equal(t, c.more, answer, c.path)
	}
	assert.Subset(t, u.want(200, "GET /v1/stats", ""), map[string]any{
		"open": 6.0, "waiting": 3.0, "held": 2.0, "people": 2.0, "reasons": map[string]any{"at_capacity": 3.0},
	})
}

func TestADryRunShowsWhatApplyWouldDoAndChangesNothing(t *testing.T) {
	t.Parallel()
	u := newHelpdesk(t)
	u.want(200, "POST /v1/tickets/batch", batchOf(3))
	const file = `{"people": [{"id": "ben", "groups": ["support"]}]}`
	before := u.seq()
	tried := u.want(200, "POST /v1/apply?dry_run=true", file)
	assert.Equal(t, before, u.seq())
	assert.Equal(t, []any{"t002"}, column(tried["assignments"], "ticket"))
	assert.Equal(t, []any{"ben"}, column(tried["assignments"], "assignee"))
	assert.Subset(t, tried, u.want(200, "POST /v1/apply", file))

	export := u.send("GET /v1/export", "").body
	assert.Empty(t, u.want(200, "POST /v1/apply?prune=true", export)["changes"])
	u.want(200, "POST /v1/apply", `{"groups": ["extra"]}`)
	assert.Equal(t, []any{"extra"}, column(u.want(200, "POST /v1/apply?prune=true", export)["changes"], "id"))
}
