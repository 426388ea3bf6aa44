// Package webhook sends a workspace's events to its receivers: signed, in order and at least once.
//
// The event log is the only queue. Each webhook has a cursor into it, so a receiver that is down
// costs one row however long it stays down, and holds up nobody else.
package webhook

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/store"
)

const (
	// turn is how long Deliver goes on starting deliveries, and so how stale a webhook's settings can get.
	turn        = 5 * time.Second
	postTimeout = 20 * time.Second
	saveTimeout = 10 * time.Second
	// page is the most events that a crash can cause to be sent again.
	page = 100
	// window bounds the search for a kind of event that is rare.
	window = 50_000
)

// Sender delivers events. It is safe for concurrent use.
type Sender struct {
	store  *store.Store
	client *outbound.Client
}

func NewSender(st *store.Store, client *outbound.Client) *Sender {
	return &Sender{store: st, client: client}
}

// Deliver sends the events past a webhook's cursor for a few seconds, and reports whether more are
// left. It stops at the first that is not taken. Every error is worth a retry, even a permanent
// one: the receiver or its settings may be fixed, and no event may be skipped.
func (s *Sender) Deliver(ctx context.Context, workspace string, hook engine.Webhook) (more bool, err error) {
	cursor, err := s.store.WebhookCursor(ctx, workspace, hook.ID)
	if engine.CodeOf(err) == engine.NotFound {
		return false, nil
	} else if err != nil {
		return true, err
	}
	for until := time.Now().Add(turn); time.Now().Before(until); {
		last, err := s.store.LastSeq(ctx, workspace)
		if err != nil || cursor.Seq >= last {
			return err != nil, err
		}
		failure := s.sendPage(ctx, hook, &cursor, min(last, cursor.Seq+window), until)
		if err := errors.Join(failure, s.save(ctx, cursor)); err != nil {
			return true, err
		}
	}
	return true, nil
}

// sendPage moves the cursor towards the seq end.
func (s *Sender) sendPage(ctx context.Context, hook engine.Webhook, cursor *store.WebhookCursor, end int64, until time.Time) error {
	events, next, err := s.store.EventPage(ctx, cursor.Workspace.ID, store.EventQuery{After: cursor.Seq, Before: end + 1, Kinds: hook.Kinds, Limit: page})
	if err != nil {
		return err
	}
	for _, event := range events {
		if err := s.send(ctx, cursor.Workspace, hook, event); err != nil {
			if ctx.Err() == nil { // our own stopping is not the receiver's failure
				cursor.Failures, cursor.LastError = cursor.Failures+1, err.Error()
				cursor.FailingSince = cmp.Or(cursor.FailingSince, time.Now())
			}
			return err
		}
		cursor.Seq, cursor.DeliveredAt = event.Seq, time.Now()
		cursor.Failures, cursor.FailingSince, cursor.LastError = 0, time.Time{}, ""
		if cursor.DeliveredAt.After(until) {
			return nil
		}
	}
	if next == 0 {
		cursor.Seq = end
		cursor.Failures, cursor.FailingSince, cursor.LastError = 0, time.Time{}, ""
	}
	return nil
}

func (s *Sender) send(ctx context.Context, ws store.Workspace, hook engine.Webhook, event engine.Event) error {
	body, err := store.Encode(&event)
	if err != nil {
		return err
	}
	// The time is part of the id, since a database restored from a backup gives a seq out again.
	subject := hook.ID + " " + strconv.FormatInt(event.Seq, 10) + " " + strconv.FormatInt(event.At.UnixMicro(), 10)
	origin := outbound.Origin{ID: ws.ID, Secret: ws.Secret}
	header, err := origin.Sign(hook.SecretEnv, "evt_"+origin.Tag("event", subject), body)
	if err != nil {
		return err
	}
	header.Set("Allot-Workspace", ws.ID)
	res, err := s.client.Post(ctx, outbound.Request{URL: hook.URL, Header: header, Body: body, Timeout: postTimeout})
	if err != nil {
		return err
	}
	if failure := res.Failure(); failure != nil {
		return failure
	}
	return nil
}

// save outlives a cancellation, so that a worker which is told to stop repeats nothing later.
func (s *Sender) save(ctx context.Context, cursor store.WebhookCursor) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	return s.store.SaveWebhookCursor(ctx, cursor)
}
