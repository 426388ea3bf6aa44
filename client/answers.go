package client

import (
	"time"

	"github.com/allot/allot/engine"
)

// Problem is an error, as RFC 9457 describes it.
type Problem struct {
	Title  string      `json:"title"`
	Status int         `json:"status"`
	Detail string      `json:"detail" doc:"The place and the cause, in plain words."`
	Code   engine.Code `json:"code,omitzero" enum:"invalid,not_found,conflict,too_large,forbidden,unavailable"`
	Field  string      `json:"field,omitzero" doc:"The place in the request, such as rules[0].exclude[1]."`
}

// CreatedWorkspace is a new workspace.
type CreatedWorkspace struct {
	ID  string `json:"id"`
	Key string `json:"key" doc:"An admin key. It is not shown again."`
}

// Workspaces lists every workspace.
type Workspaces struct {
	Workspaces []string `json:"workspaces"`
}

// Key describes a key.
type Key struct {
	ID        string    `json:"id"`
	Key       string    `json:"key,omitzero" doc:"The secret, shown only when the key is created."`
	Role      string    `json:"role" enum:"member,pipeline,supervisor,admin"`
	Person    string    `json:"person,omitzero"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}

// Keys lists a workspace's keys, oldest first.
type Keys struct {
	Keys []Key `json:"keys"`
}

// SignIn is a one-time link to the console.
type SignIn struct {
	URL     string    `json:"url"`
	Expires time.Time `json:"expires,omitzero"`
}

// Outcome is what a workspace file changed, or would change.
type Outcome struct {
	engine.Applied
	DryRun      bool           `json:"dry_run,omitzero"`
	Assignments []engine.Event `json:"assignments,omitzero" doc:"In a dry run: the first 1,000 assignments that it would cause."`
}

// BatchResult is what a batch did.
type BatchResult struct {
	Tickets []engine.Item    `json:"tickets"`
	Refused []engine.Refusal `json:"refused"`
}

// Tickets is a page of tickets.
type Tickets struct {
	Tickets []engine.Item `json:"tickets"`
	Next    string        `json:"next,omitzero" doc:"The after of the next page, if there is one."`
}

// Stages lists every instance of a ticket's stages, oldest first.
type Stages struct {
	Stages []engine.Item `json:"stages"`
}

// People is a page of people.
type People struct {
	People []engine.PersonView `json:"people"`
	Next   string              `json:"next,omitzero" doc:"The after of the next page, if there is one."`
}

// Items is a page of tickets and stage instances.
type Items struct {
	Items []engine.Item `json:"items"`
	Total int           `json:"total" doc:"The length of the whole list."`
}

// StrandedItems is a page of the items whose holder has left or is away.
type StrandedItems struct {
	Stranded []engine.Stranded `json:"stranded"`
	Total    int               `json:"total" doc:"The length of the whole list."`
}

// Events is a timeline, or a page of events.
type Events struct {
	Events []engine.Event `json:"events"`
	Next   int64          `json:"next,omitzero" doc:"The after of the next page, or with newest its before, if there is one."`
}

// Queues sums up each rule's queue, in the order of the rules.
type Queues struct {
	Queues []engine.Queue `json:"queues"`
}

// Stats sums up a workspace.
type Stats struct {
	engine.Totals
	People   int            `json:"people" doc:"Active people."`
	Presence map[string]int `json:"presence" doc:"Active people, counted by presence."`
	Ready    int            `json:"ready" doc:"Active people who are ready for work."`
	Reasons  map[string]int `json:"reasons" doc:"Waiting items, counted by reason."`
	Oldest   time.Time      `json:"oldest,omitzero" doc:"When the longest wait began."`
	Seq      int64          `json:"seq" doc:"The seq of the latest event."`
}

// Webhooks says how each webhook's deliveries stand.
type Webhooks struct {
	Webhooks []WebhookState `json:"webhooks"`
}

// WebhookState is how a webhook's deliveries stand.
type WebhookState struct {
	ID           string    `json:"id"`
	URL          string    `json:"url" doc:"Blank if url_env holds the address."`
	URLEnv       string    `json:"url_env,omitzero"`
	Cursor       int64     `json:"cursor" doc:"Every event up to this seq has been delivered, or is not of its kinds."`
	Lag          int64     `json:"lag" doc:"How many events are still to be delivered."`
	Oldest       time.Time `json:"oldest,omitzero" doc:"The time of the first of those."`
	DeliveredAt  time.Time `json:"delivered_at,omitzero" doc:"When the receiver last took an event."`
	Failures     int       `json:"failures" doc:"Attempts that have failed since then."`
	FailingSince time.Time `json:"failing_since,omitzero"`
	LastError    string    `json:"last_error,omitzero"`
}

// Principal is whose a key is.
type Principal struct {
	Workspace string `json:"workspace"`
	Role      string `json:"role" enum:"member,pipeline,supervisor,admin"`
	Person    string `json:"person,omitzero" doc:"The person whom the caller acts as. A member always has one."`
	Name      string `json:"name,omitzero" doc:"The actor on the timeline, unless there is a person."`
}
