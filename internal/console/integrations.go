package console

import (
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/webhook"
)

var agentEditor = editor[engine.Agent]{
	noun: "agent", list: "/setup/agents", page: (*visit).agentPage,
	in:      func(w *engine.Workspace) *[]engine.Agent { return &w.Agents },
	out:     func(r *engine.Removal) *[]string { return &r.Agents },
	id:      func(a *engine.Agent) *string { return &a.ID },
	initial: func(*visit, engine.Workspace) engine.Agent { return engine.Agent{Kind: engine.AgentWebhook} },
}

var webhookEditor = editor[engine.Webhook]{
	noun: "webhook", list: "/setup/webhooks", page: (*visit).webhookPage,
	in:      func(w *engine.Workspace) *[]engine.Webhook { return &w.Webhooks },
	out:     func(r *engine.Removal) *[]string { return &r.Webhooks },
	id:      func(w *engine.Webhook) *string { return &w.ID },
	initial: func(*visit, engine.Workspace) (blank engine.Webhook) { return blank },
}

func (v *visit) webhooks() error {
	config, err := v.config()
	if err != nil {
		return err
	}
	states, err := webhook.States(v.ctx(), v.Store, v.Workspace, config.Webhooks)
	if err != nil {
		return err
	}
	return v.render(v.webhooksPage(paginate(v, "page", pageSize, states)))
}
