package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

// nowhere is an address for what is set up and, with the relay paused, never called.
const nowhere = "http://127.0.0.1:9"

// sideRule offers the work of a team of one, which is the same in an office of any size.
var sideRule = engine.Rule{ID: "side", Type: "request", Groups: []string{"side"}, Statuses: []string{"new"}, MaxActive: new(100), Offer: hour}

// addSideTeam adds that team, a connector whose tickets go to it, and a group without work.
func (o *office) addSideTeam() *office {
	o.apply(engine.Workspace{
		Groups: []string{"side", "vacant"}, People: []engine.Person{{ID: "side", Groups: engine.Set(sideRule.Groups)}}, Rules: []engine.Rule{sideRule},
		Connectors: sideConnector("forge"),
	})
	return o
}

func sideConnector(id string) []engine.Connector {
	return []engine.Connector{{
		ID: id, Kind: engine.ConnectorGitea, URL: nowhere, SecretEnv: "ALLOT_SECRET_FORGE", WebhookSecretEnv: "ALLOT_SECRET_HOOK",
		Projects: []string{"acme/" + id}, Type: "request", Group: "side",
	}}
}

func (o *office) apply(file engine.Workspace) { o.post("/v1/apply", file) }

func applying(name string, file func(o *office, i int) engine.Workspace) chore {
	return chore{name: name, do: func(o *office, i int) { o.apply(file(o, i)) }}
}

func removing(name, list, prefix string) chore {
	return chore{name: name, do: func(o *office, i int) { must(o.call(http.MethodDelete, fmt.Sprint("/v1/", list, "/", prefix, i), nil)) }}
}

func editingPerson(name string, patch func(o *office, i int) engine.Person) chore {
	return chore{name: name, do: func(o *office, i int) {
		o.patch("/v1/people/p4", patch(o, i))
		o.get("/v1/queues") // which has to take the change in
	}}
}

var reorderingSide = applying("reorder a small team's queue", func(_ *office, i int) engine.Workspace {
	rule := sideRule
	rule.Order = []engine.Order{{By: engine.ByPriority, Worth: engine.Duration(i+1) * hour}}
	return engine.Workspace{Rules: []engine.Rule{rule}}
})

func dialAsRoot(o *office, i int) {
	if i == 0 {
		o.other = o.dial(o.rootKey)
	}
}

var recovering = chore{
	name: "recover a workspace",
	prepare: func(o *office, i int) {
		dialAsRoot(o, i)
		keys := decode[client.Keys](o.get("/v1/keys")).Keys
		own := slices.IndexFunc(keys, func(k client.Key) bool { return k.Role == "admin" && k.RevokedAt.IsZero() })
		must(o.call(http.MethodDelete, "/v1/keys/"+keys[own].ID, nil))
	},
	do: func(o *office, _ int) {
		key := decode[client.CreatedWorkspace](o.other.post("/v1/workspaces/"+o.id+"/recover", struct{}{})).Key
		o.headers, o.key = strings.Replace(o.headers, o.key, key, 1), key
	},
}

// setupChores change or read an office's setup, people and keys. One that moves every waiting item, such as a new order
// for the main queue, is timed among the extras.
var setupChores = []chore{
	editingPerson("change a person's group", func(_ *office, i int) engine.Person {
		return engine.Person{Groups: engine.Set([]string{fmt.Sprint("g", i%officeGroups)})}
	}),
	editingPerson("change a person's skills", func(o *office, _ int) engine.Person {
		return engine.Person{Skills: engine.Set(map[string][]string{"skills": o.someSkills(officeSkills / 2)})}
	}),
	editingPerson("deactivate or activate a person", func(_ *office, i int) engine.Person { return engine.Person{Active: engine.Set(i%2 == 1)} }),
	applying("add a person", func(_ *office, i int) engine.Workspace {
		return engine.Workspace{People: []engine.Person{{ID: fmt.Sprint("new", i), Groups: engine.Set([]string{"vacant"})}}}
	}),
	removing("remove a person", "people", "new"),
	applying("add a group", func(_ *office, i int) engine.Workspace {
		return engine.Workspace{Groups: []string{fmt.Sprint("team", i)}}
	}),
	applying("add a rule", func(_ *office, i int) engine.Workspace {
		rule := sideRule
		rule.ID, rule.Groups = fmt.Sprint("added", i), []string{fmt.Sprint("team", i)}
		return engine.Workspace{Rules: []engine.Rule{rule}}
	}),
	removing("remove a rule", "rules", "added"),
	removing("remove a group", "groups", "team"),
	applying("add a webhook", func(_ *office, i int) engine.Workspace {
		return engine.Workspace{Webhooks: []engine.Webhook{{ID: fmt.Sprint("hook", i), URL: nowhere}}}
	}),
	readingAt("list the webhooks", "/v1/webhooks"),
	removing("remove a webhook", "webhooks", "hook"),
	applying("add a type", func(_ *office, i int) engine.Workspace {
		return engine.Workspace{Types: []engine.Type{{ID: fmt.Sprint("type", i), Statuses: []string{"new"}}}}
	}),
	applying("add a calendar", func(_ *office, i int) engine.Workspace {
		return engine.Workspace{Calendars: []engine.Calendar{{ID: fmt.Sprint("calendar", i), Timezone: "UTC"}}}
	}),
	applying("add an SLA", func(_ *office, i int) engine.Workspace {
		return engine.Workspace{SLAs: []engine.SLA{{ID: fmt.Sprint("sla", i), Type: fmt.Sprint("type", i), Within: hour}}}
	}),
	applying("add an agent", func(o *office, i int) engine.Workspace {
		added := o.file.Agents[0]
		added.ID = fmt.Sprint("agent", i)
		return engine.Workspace{Agents: []engine.Agent{added}}
	}),
	applying("add a connector", func(_ *office, i int) engine.Workspace {
		return engine.Workspace{Connectors: sideConnector(fmt.Sprint("connector", i))}
	}),
	removing("remove an agent", "agents", "agent"),
	removing("remove an SLA", "slas", "sla"),
	removing("remove a calendar", "calendars", "calendar"),
	removing("remove a type", "types", "type"),
	{
		name: "take a tracker's webhook",
		prepare: func(o *office, i int) {
			if i == 0 {
				o.other = o.dial("none")
				o.other.headers += "X-Hub-Signature-256: " + emptyHookSignature() + "\r\n"
			}
		},
		do: func(o *office, _ int) { must(o.other.call(http.MethodPost, "/v1/hooks/"+o.id+"/forge", nil)) },
	},
	applying("add a status and a field", func(o *office, i int) engine.Workspace {
		t := &o.file.Types[0]
		t.Statuses, t.Fields = append(t.Statuses, fmt.Sprint("status", i)), append(t.Fields, engine.Field{ID: fmt.Sprint("field", i), Kind: engine.FieldText})
		return engine.Workspace{Types: o.file.Types}
	}),
	reorderingSide,
	applying("exclude someone from the main rule", func(o *office, i int) engine.Workspace {
		o.rule().Exclude = append(slices.Clip(o.rule().Exclude), fmt.Sprint("p", i))
		return engine.Workspace{Rules: []engine.Rule{*o.rule()}}
	}),
	{name: "make and revoke a key", do: func(o *office, _ int) {
		key := decode[client.Key](o.post("/v1/keys", client.NewKey{Role: "member", Person: "p6"}))
		must(o.call(http.MethodDelete, "/v1/keys/"+key.ID, nil))
	}},
	{name: "make a sign-in link", do: func(o *office, _ int) { o.post("/v1/sign-in-links", client.NewSignIn{Role: "member", Person: "p6"}) }},
	{name: "make a workspace", prepare: dialAsRoot, do: func(o *office, i int) {
		o.other.post("/v1/workspaces", client.NewWorkspace{ID: fmt.Sprint(o.id, "-", i)})
	}},
	{name: "list the workspaces", prepare: dialAsRoot, do: func(o *office, _ int) { o.other.get("/v1/workspaces") }},
	recovering,
	readingAt("describe the caller", "/v1/me"),
	readingAt("list the keys", "/v1/keys"),
	readingAt("list the connectors", "/v1/connectors"),
	readingAt("read the setup", "/v1/config"),
	readingAt("export", "/v1/export"),
}
