package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Mirror keeps a tracker and Allot in step. The tracker owns each issue's content, and either side
// may change its assignee.
//
// An event from either side only says which issue to look at. Sync then compares the two as they
// are now, so an echo, a repeat or a late event finds nothing to do. Copying what an event says
// would let an old assignment overwrite a newer one, and then echo back as if a person had made it.
type Mirror struct {
	tracker  *Tracker
	allotURL string
	key      string
	verifier *standardwebhooks.Webhook

	mu sync.Mutex
	// agreed holds each issue's assignee as both sides last had it. Keep yours in a database.
	agreed map[string]string
}

type ticket struct {
	Assignee string `json:"assignee"`
}

// Sync brings one issue and its ticket into step. It is safe to repeat.
func (m *Mirror) Sync(ctx context.Context, id string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	issue := m.tracker.Issue(id)
	if issue.Version == 0 {
		return nil // a ticket from somewhere else
	}

	// A batch creates or updates. With a version that Allot has seen, it only reads.
	content := map[string]any{"id": id, "type": "issue", "group": "triage", "title": issue.Title, "status": "open", "version": issue.Version}
	if issue.Closed {
		content["status"] = "closed"
	}
	byHand := issue.Assignee != m.agreed[id]
	if byHand && issue.Version == 1 {
		content["assignee"] = issue.Assignee // so that Allot never picks for an issue that was opened with one
	}
	var batch struct{ Tickets [1]ticket }
	if err := m.call(ctx, http.MethodPost, "/v1/tickets/batch", map[string]any{"tickets": []any{content}}, &batch); err != nil {
		return err
	}
	now := batch.Tickets[0]

	// This goes without a version, which would make Allot ignore a name that the tracker has sent before.
	if byHand && now.Assignee != issue.Assignee {
		change := map[string]any{"assignee": nil}
		if issue.Assignee != "" {
			change["assignee"] = issue.Assignee
		}
		now = ticket{}
		if err := m.call(ctx, http.MethodPatch, "/v1/tickets/"+url.PathEscape(id), change, &now); err != nil {
			return err
		}
	}

	m.agreed[id] = now.Assignee
	m.tracker.Edit(id, func(current *Issue) {
		if current.Assignee == issue.Assignee { // an edit made meanwhile wins, in its own Sync
			current.Assignee = now.Assignee
		}
	})
	return nil
}

// ServeHTTP takes Allot's webhook. Until it answers 2xx, Allot sends the same event again.
func (m *Mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var event struct{ Ticket string }
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
	if err != nil || m.verifier.Verify(body, r.Header) != nil || json.Unmarshal(body, &event) != nil {
		http.Error(w, "not an event signed by Allot", http.StatusUnauthorized)
	} else if err := m.Sync(r.Context(), event.Ticket); err != nil && !refused(err) {
		http.Error(w, err.Error(), http.StatusBadGateway)
	}
}

// refusal is an answer from Allot that a retry would not change, such as to an unknown assignee.
// The issue is looked at again when someone mends it.
type refusal struct{ error }

func refused(err error) bool { return errors.As(err, new(refusal)) }

func (m *Mirror) call(ctx context.Context, method, path string, body, answer any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, m.allotURL+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+m.key)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return json.NewDecoder(response.Body).Decode(answer)
	}
	problem, _ := io.ReadAll(response.Body)
	err = fmt.Errorf("%s %s: %s", method, path, problem)
	if response.StatusCode == http.StatusUnprocessableEntity {
		return refusal{err}
	}
	return err
}
