package main

import (
	"fmt"
	"net/http"
	"slices"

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
		Connectors: []engine.Connector{{
			ID: "forge", Kind: engine.ConnectorGitea, URL: nowhere, SecretEnv: "ALLOT_SECRET_FORGE", Projects: []string{"acme/app"}, Type: "request", Group: "side",
		}},
	})
	return o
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
	readingAt("list the keys", "/v1/keys"),
	readingAt("list the connectors", "/v1/connectors"),
	readingAt("read the setup", "/v1/config"),
	readingAt("export", "/v1/export"),
}
