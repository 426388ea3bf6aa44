package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/console/signin"
	"github.com/allot/allot/internal/sheet"
	"github.com/allot/allot/internal/store"
)

// visit is one request and the caller who made it.
type visit struct {
	*console
	access.Caller
	w http.ResponseWriter
	r *http.Request

	workspace store.Workspace
	now       time.Time
	zone      *time.Location // the browser's

	// version is set on a live page, and is what the browser sends when it asks again.
	version string
	// known holds the people whom the page shows by name.
	known map[string]engine.PersonView
	// openStages holds those of each ticket on the page that no rule covers, since they are then its work.
	openStages map[engine.Ref][]string
	// presenceTTL is set for a visitor who is a person, and so sends heartbeats.
	presenceTTL engine.Duration
	// names is nil until directory is called.
	names *directory
}

const (
	maxFormBytes = 1 << 20
	uploadTime   = 2 * time.Minute
	// liveAge is how long a live page may go without a redraw, since its waits grow with no event.
	liveAge = 6 * time.Second
)

func (c *console) handler(role access.Role, serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, w: w, r: r, now: time.Now(), zone: time.UTC, known: map[string]engine.PersonView{}, openStages: map[engine.Ref][]string{}}
		if zone, err := time.LoadLocation(signin.Cookie(v.r, zoneCookie)); err == nil {
			v.zone = zone
		}
		if v.posted() && role != anyone && !strings.HasSuffix(r.Pattern, "/simulate") {
			// What was sent is done even if the visitor has moved on. A simulation is only worth its answer.
			v.r = r.WithContext(context.WithoutCancel(r.Context()))
		}
		err := v.admit(role)
		if err == nil {
			err = serve(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

// admit finds the workspace and the session, checks the role, and only then reads the form.
func (v *visit) admit(role access.Role) (err error) {
	if id := v.r.PathValue("workspace"); id != "" {
		if v.workspace, err = v.Store.Workspace(v.ctx(), id); err != nil {
			return err
		}
	}
	if err := v.authorize(role); err != nil {
		return err
	}
	if err := v.readForm(); err != nil || !v.posted() {
		return err
	}
	// A client can hold back a form until after its session has ended.
	return v.authorize(role)
}

func (v *visit) authorize(role access.Role) error {
	if role == anyone {
		return nil
	}
	if err := v.resume(); err != nil {
		return err
	}
	return v.Allow(role)
}

// resume finds the visitor's session and name, or returns access.ErrEnded.
func (v *visit) resume() (err error) {
	v.Caller, err = v.sessions.Resume(v.r, v.workspace)
	if _, loaded := v.known[v.Person]; err != nil || v.Person == "" || loaded {
		return err
	}
	return v.look(func(b *scheduler.Board) {
		v.loadPeople(b, v.Person)
		v.presenceTTL = b.Config().PresenceTTL.Value
	})
}

func (v *visit) readForm() (err error) {
	connection := http.NewResponseController(v.w)
	_ = connection.SetReadDeadline(time.Now().Add(uploadTime)) // not every writer has deadlines
	defer func() { _ = connection.SetReadDeadline(time.Time{}) }()
	limit := int64(maxFormBytes)
	if strings.HasSuffix(v.r.Pattern, "/import") {
		limit += sheet.MaxBytes
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
	if err = v.r.ParseForm(); err == nil {
		err = v.r.ParseMultipartForm(limit)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return engine.Errorf(engine.TooLarge, "", "what was sent is over the limit of %d MiB", limit>>20)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return engine.Errorf(engine.Invalid, "", "the form cannot be read: %v", err)
	}
	return nil
}

// live makes a page ask for itself again, and answers "no change" without drawing it when it can.
func live(serve func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		seq, err := v.Store.LastSeq(v.ctx(), v.Workspace)
		if err != nil {
			return err
		}
		v.version = fmt.Sprint(seq, "-", v.now.Truncate(liveAge).Unix())
		// A search box inside the page sends the header too, and asks for something else.
		if v.r.Header.Get(versionHeader) == v.version && v.r.Header.Get("HX-Trigger") == "main" {
			v.w.WriteHeader(http.StatusNoContent)
			return nil
		}
		return serve(v)
	}
}

func (v *visit) ctx() context.Context { return v.r.Context() }

// param returns a value of the form or the query.
func (v *visit) param(name string) string { return v.r.Form.Get(name) }

func (v *visit) posted() bool { return v.r.Method == http.MethodPost }

func (v *visit) read(view func(*scheduler.Board) error, tickets ...string) error {
	return v.Dispatcher.Read(v.ctx(), v.workspace.ID, tickets, view)
}

// readQueues is read for a view that sums up the queues.
func (v *visit) readQueues(view func(*scheduler.Board) error) error {
	return v.Dispatcher.ReadQueues(v.ctx(), v.workspace.ID, view)
}

// look is read for a view that cannot fail.
func (v *visit) look(view func(*scheduler.Board)) error {
	return v.read(func(b *scheduler.Board) error {
		view(b)
		return nil
	})
}

// config returns the workspace without its people.
func (v *visit) config() (config engine.Workspace, err error) {
	err = v.look(func(b *scheduler.Board) { config = b.Config() })
	return config, err
}

// do sends a command as the visitor, if their role allows it.
func (v *visit) do(cmd engine.Command) (scheduler.Result, error) {
	request, err := v.Request(cmd)
	if err != nil {
		return scheduler.Result{}, err
	}
	return v.Dispatcher.Do(v.ctx(), v.Workspace, request)
}

// act sends a command and says that it is done.
func (v *visit) act(cmd engine.Command, message string) error {
	if _, err := v.confirm(cmd, prompt{}); err != nil {
		return err
	}
	return v.done(message)
}

// loadStages adds a ticket to v.openStages if it belongs there.
func (v *visit) loadStages(b *scheduler.Board, item engine.Item) {
	if item.Stage != "" || item.Reason != engine.ReasonNoRule && item.Reason != engine.ReasonNoGroup {
		return
	}
	var open []string
	for _, stage := range b.Stages(item.ID) {
		if stage.Open {
			open = append(open, stage.Stage)
		}
	}
	v.openStages[item.Ref()] = open
}

// events reads a page of the event log as the visitor may see it. Next is 0 if it is the last.
func (v *visit) events(query store.EventQuery) (events []engine.Event, next int64, err error) {
	events, next, err = v.Store.EventPage(v.ctx(), v.Workspace, query)
	for i, event := range events {
		events[i] = v.Event(event)
	}
	return events, next, err
}

// eventsWithoutOutputs reads up to the query's Limit of events, or all if it has none, and drops their
// outputs to save memory. The query must ask only for kinds that have no other large field.
func (v *visit) eventsWithoutOutputs(query store.EventQuery) (events []engine.Event, err error) {
	for event, err := range v.Store.AllEvents(v.ctx(), v.Workspace, query) {
		if err != nil {
			return nil, err
		}
		event.Output = nil
		if events = append(events, v.Event(event)); len(events) == query.Limit {
			break
		}
	}
	return events, nil
}

// items returns whole items, and loads the people who hold them.
func (v *visit) items(refs []engine.Ref) (items []engine.Item, err error) {
	if len(refs) == 0 {
		return nil, nil
	}
	err = v.Dispatcher.ReadWith(v.ctx(), v.workspace.ID, scheduler.ItemNeeds(refs...), func(b *scheduler.Board) error {
		for _, ref := range refs {
			if item, err := b.Item(ref); err == nil {
				items = append(items, item)
				v.loadPeople(b, string(item.Assignee), item.OfferedTo)
				v.loadStages(b, item)
			}
		}
		return nil
	})
	return items, err
}

// url returns the address of a page of this workspace. The query is given as keys and values.
func (v *visit) url(path string, query ...string) string {
	return withQuery("/w/"+v.workspace.ID+path, url.Values{}, query)
}

// here returns the address of this page with some of its query changed.
func (v *visit) here(query ...string) string {
	return withQuery(v.r.URL.EscapedPath(), v.r.URL.Query(), query)
}

func withQuery(path string, values url.Values, pairs []string) string {
	for i := 0; i < len(pairs); i += 2 {
		if values.Del(pairs[i]); pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	if len(values) == 0 {
		return path
	}
	return path + "?" + values.Encode()
}

func (v *visit) itemURL(ref engine.Ref) string {
	if ref.Ticket == "." || ref.Ticket == ".." { // which a browser would resolve, escaped or not
		return v.url("/ticket", "id", ref.Ticket, "stage", ref.Stage)
	}
	return v.url("/tickets/"+url.PathEscape(ref.Ticket), "stage", ref.Stage)
}

// when formats an instant in the browser's zone, with no more of the date than is needed.
func (v *visit) when(t time.Time) string {
	t, now := t.In(v.zone), v.now.In(v.zone)
	switch {
	case t.Year() != now.Year():
		return t.Format("2 Jan 2006, 15:04")
	case t.YearDay() != now.YearDay():
		return t.Format("2 Jan, 15:04")
	}
	return t.Format(time.TimeOnly)
}
