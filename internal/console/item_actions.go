package console

import (
	"strconv"
	"strings"

	"github.com/allot/allot/engine"
)

// ref returns the item that an action is on. It names the instance that the page showed, so that a
// late click cannot reach the next instance of a stage.
func (v *visit) ref() engine.Ref {
	instance, _ := strconv.Atoi(v.param("instance"))
	return engine.Ref{Ticket: v.param("ticket"), Stage: v.param("stage"), Instance: instance}
}

// text returns what was typed into a control.
func (v *visit) text(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(v.param(name), "\r\n", "\n"))
}

func (v *visit) override() error {
	cmd := engine.Override{Ref: v.ref(), Note: v.text("note")}
	if v.param("do") != "return" {
		if cmd.Assignee, cmd.Agent = v.text("assignee"), v.param("agent"); cmd.Assignee+cmd.Agent == "" {
			return engine.Errorf(engine.Invalid, "assignee", "say who should have it")
		}
	}
	result, err := v.do(cmd)
	switch {
	case err != nil:
		return err
	case cmd.Agent != "":
		return v.done("Gave " + cmd.String() + " to the agent " + string(result.Item.Agent) + ".")
	case cmd.Assignee != "":
		return v.done("Gave " + cmd.String() + " to " + string(result.Item.Assignee) + ".")
	case result.Item.Assignee != "":
		return v.done("Returned " + cmd.String() + " to the queue, and it went to " + string(result.Item.Assignee) + ".")
	}
	return v.done("Returned " + cmd.String() + " to the queue.")
}

func (v *visit) updateTicket() error {
	update := engine.Ticket{ID: v.param("ticket")}
	if status := v.param("status"); status != "" {
		update.Status = engine.Set(status)
	}
	if priority := v.param("priority"); priority != "" {
		update.Priority = engine.Set(engine.Priority(priority))
	}
	return v.act(engine.Update{Ticket: update}, update.ID+" is now "+update.Status.Or(string(update.Priority.Value)+" priority")+".")
}

func (v *visit) respond() error {
	cmd := engine.Respond{Ref: v.ref(), Person: v.subject(), Accept: v.param("do") == "accept"}
	if cmd.Accept {
		return v.act(cmd, "Accepted "+cmd.String()+".")
	}
	return v.act(cmd, "Declined "+cmd.String()+".")
}
