package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/workflows"
)

var languages = []string{"hindi", "tamil", "telugu", "bengali", "marathi", "kannada"}

// Episode is the pipeline's input.
type Episode struct{ Workspace, ID, Title, Genre string }

// Verdict is the output of a review, as studio.yaml declares it.
type Verdict struct {
	Approved bool   `json:"approved"`
	Note     string `json:"note,omitzero"`
}

// Produce takes an episode through its script, and then through every language side by side.
// It closes the ticket, and returns who did what.
func Produce(ctx workflow.Context, episode Episode) ([]string, error) {
	p := &production{Episode: episode}
	script, err := p.run(ctx, protocol.Start{Stage: "script", Ticket: engine.Ticket{
		Type: engine.Set("episode"), Title: engine.Set(episode.Title), Fields: engine.Set(engine.Fields{"genre": episode.Genre}),
	}})
	if err != nil {
		return nil, err
	}
	results := workflow.NewBufferedChannel(ctx, len(languages))
	for _, language := range languages {
		workflow.Go(ctx, func(ctx workflow.Context) { results.Send(ctx, p.localise(ctx, language, script)) })
	}
	for range languages {
		// Returning early cancels the stages that are still open, and frees their people.
		if results.Receive(ctx, &err); err != nil {
			return nil, err
		}
	}
	_, err = workflows.CloseTicket(ctx, protocol.Close{Workspace: episode.Workspace, Ticket: episode.ID})
	return p.credits, err
}

type production struct {
	Episode
	credits []string
}

// localise translates the script, and dubs it until a review approves.
func (p *production) localise(ctx workflow.Context, language string, script json.RawMessage) error {
	run := func(stage string, input json.RawMessage) (json.RawMessage, error) {
		// The key says what skill is needed: dub:hindi goes to someone who has Hindi.
		return p.run(ctx, protocol.Start{Stage: stage + ":" + language, Input: input})
	}
	translation, err := run("translate", script)
	if err != nil {
		return err
	}
	for verdict := (Verdict{}); !verdict.Approved; {
		//workflowcheck:ignore package json is deterministic
		brief, err := json.Marshal(map[string]any{"translation": translation, "note": verdict.Note})
		if err != nil {
			return err
		}
		take, err := run("dub", brief)
		if err != nil {
			return err
		}
		review, err := run("review", take)
		if err != nil {
			return err
		}
		//workflowcheck:ignore package json is deterministic
		if err := json.Unmarshal(review, &verdict); err != nil {
			return err
		}
	}
	return nil
}

// run runs one stage, notes who did it, and returns their output.
func (p *production) run(ctx workflow.Context, start protocol.Start) (json.RawMessage, error) {
	start.Workspace, start.Ticket.ID = p.Workspace, p.ID
	stage, err := workflows.RunStage(ctx, start)
	if err == nil {
		p.credits = append(p.credits, fmt.Sprintf("%s #%d by %s", stage.Stage, stage.Instance, stage.Assignee+stage.Agent))
	}
	return stage.Output, err
}

// Draft is the agent that writes a first draft when no writer is online. A real one would run an
// activity that calls a model.
func Draft(_ workflow.Context, job protocol.Job) (string, error) {
	return "FADE IN: " + strings.ToUpper(job.Ticket.Title), nil
}
