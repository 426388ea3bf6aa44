package webhook

import (
	"context"
	"strconv"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/store"
)

// send posts the first of the events, or as many as fit in a chat message, and returns how many were taken.
func (s *Sender) send(ctx context.Context, ws store.Workspace, hook engine.Webhook, events []engine.Event) (count int, err error) {
	origin := outbound.Origin{ID: ws.ID, Secret: ws.Secret}
	request := outbound.Request{URL: hook.URL, SecretURL: hook.URLEnv != "", Timeout: postTimeout}
	if request.SecretURL {
		if request.URL, err = origin.ReadSecret(hook.URLEnv); err != nil {
			return 0, err
		}
	}
	if to, ok := chats[hook.Format]; ok {
		request.Body, count, err = s.compose(ctx, ws, to, events)
	} else {
		count, err = 1, signEvent(&request, origin, hook, events[0])
	}
	if err != nil {
		return 0, err
	}
	res, err := s.client.Post(ctx, request)
	if err != nil {
		return 0, err
	}
	if failure := res.Failure(); failure != nil {
		if hook.Format == engine.FormatSlack && slackReason.Match(res.Body) {
			failure.Message += ": " + string(res.Body)
		}
		return 0, failure
	}
	return count, nil
}

// signEvent makes the event the request's body, under the Standard Webhooks headers.
func signEvent(request *outbound.Request, origin outbound.Origin, hook engine.Webhook, event engine.Event) (err error) {
	if request.Body, err = store.Encode(&event); err != nil {
		return err
	}
	// The time is part of the id, since a database restored from a backup gives a seq out again.
	subject := hook.ID + " " + strconv.FormatInt(event.Seq, 10) + " " + strconv.FormatInt(event.At.UnixMicro(), 10)
	if request.Header, err = origin.Sign(hook.SecretEnv, "evt_"+origin.Tag("event", subject), request.Body); err != nil {
		return err
	}
	request.Header.Set("Allot-Workspace", origin.ID)
	return nil
}
