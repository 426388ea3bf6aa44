package worker

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/agent"
	"github.com/allot/allot/internal/mail"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/internal/store"
	"github.com/allot/allot/internal/webhook"
)

// outside is the real mail server, agents and receivers, and counts their failures.
type outside struct {
	store  *store.Store
	mailer *mail.Mailer
	caller *agent.Caller
	sender *webhook.Sender

	mailFailures, agentFailures, webhookFailures prometheus.Counter
}

func newOutside(parts Parts) *outside {
	failures := func(what, help string) prometheus.Counter {
		return promauto.With(parts.Metrics).NewCounter(prometheus.CounterOpts{Name: "allot_" + what + "_failures_total", Help: help})
	}
	return &outside{
		store:  parts.Store,
		mailer: parts.Mailer,
		caller: agent.NewCaller(parts.Outbound, parts.PublicURL),
		sender: webhook.NewSender(parts.Store, parts.Outbound),

		mailFailures:    failures("mail", "Attempts to send a mail that failed."),
		agentFailures:   failures("agent", "Attempts to call a webhook or openai agent that failed."),
		webhookFailures: failures("webhook", "Attempts to deliver events that failed."),
	}
}

func (o *outside) origin(ctx context.Context, workspace string) (outbound.Origin, error) {
	ws, err := o.store.Workspace(ctx, workspace)
	return outbound.Origin{ID: ws.ID, Secret: ws.Secret}, err
}

func (o *outside) Mail(ctx context.Context, workspace, address string, due engine.Mail, item engine.Item) error {
	origin, err := o.origin(ctx, workspace)
	if err != nil {
		return err
	}
	return count(o.mailFailures, o.mailer.Notice(ctx, origin, address, due, item))
}

func (o *outside) Digest(ctx context.Context, workspace, address string, due engine.Digest) error {
	origin, err := o.origin(ctx, workspace)
	if err != nil {
		return err
	}
	return count(o.mailFailures, o.mailer.Digest(ctx, origin, address, due))
}

func (o *outside) Call(ctx context.Context, workspace string, call engine.Call, item, ticket engine.Item) (*engine.Answer, error) {
	origin, err := o.origin(ctx, workspace)
	if err != nil {
		return nil, err
	}
	answer, err := o.caller.Call(ctx, agent.Job{Workspace: origin, Call: call, Item: item, Ticket: ticket})
	if answer != nil && answer.Failure != "" {
		o.agentFailures.Inc()
	}
	return answer, count(o.agentFailures, err)
}

func (o *outside) Deliver(ctx context.Context, workspace string, hook engine.Webhook) (bool, error) {
	more, err := o.sender.Deliver(ctx, workspace, hook)
	return more, count(o.webhookFailures, err)
}

func count(failures prometheus.Counter, err error) error {
	if err != nil {
		failures.Inc()
	}
	return err
}
