package allottest

import (
	"context"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// outside keeps the mail, and asks the test for the agents' answers. Nothing leaves the process.
type outside struct{ *Workspace }

func (o outside) Mail(_ context.Context, _, address string, due scheduler.Mail, item engine.Item) error {
	o.keep(Mail{Address: address, About: item.Ref(), Reason: due.Reason, Count: 1})
	return nil
}

func (o outside) Digest(_ context.Context, _, address string, due scheduler.Digest) error {
	o.keep(Mail{Address: address, About: due.Items[0], Count: due.Count})
	return nil
}

func (o outside) keep(mail Mail) {
	o.mu.Lock()
	defer o.mu.Unlock()
	mail.At = o.env.Now()
	o.mails = append(o.mails, mail)
}

func (o outside) Call(_ context.Context, _ string, call scheduler.Call, item, _ engine.Item) (*engine.Answer, error) {
	o.mu.Lock()
	agent := o.agents[engine.Fold(call.Agent.ID)]
	o.mu.Unlock()
	if agent == nil {
		return nil, nil
	}
	answer := &engine.Answer{Ref: item.Ref(), Call: call.ID}
	if output, err := agent(item); err != nil {
		answer.HandBack = err.Error()
	} else {
		answer.Output = o.marshal(output)
	}
	return answer, nil
}

func (outside) Deliver(context.Context, string, engine.Webhook) (bool, error) { return false, nil }
