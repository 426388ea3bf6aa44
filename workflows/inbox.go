package workflows

import (
	"encoding/json"
	"fmt"
	"slices"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"

	"github.com/allot/allot/protocol"
)

// message is a signal or an update that waits to go to the board. An update then waits for its reply.
type message struct {
	protocol.Message
	reply *protocol.Reply
}

// inbox gathers all that is sent to a run.
type inbox struct {
	pending   []*message
	watchers  []string
	stale     bool           // the item has to be looked at again
	news      *protocol.Seen // the latest that came since the last step began
	cancelled bool
	awaiting  []*message // updates that wait for a holder

	root     workflow.Context
	wakeup   workflow.Channel // wakes the selector for an update or a signal with an unknown name
	selector workflow.Selector
	counts   map[string]int
}

func newInbox(ctx workflow.Context) inbox {
	return inbox{root: ctx, wakeup: workflow.NewBufferedChannel(ctx, 1), counts: map[string]int{}}
}

// wait blocks until something arrives.
func (in *inbox) wait(ctx workflow.Context) {
	if in.selector == nil {
		in.listen(ctx)
	}
	in.selector.Select(ctx)
}

func (in *inbox) listen(ctx workflow.Context) {
	in.selector = workflow.NewSelector(ctx)
	for _, name := range protocol.Messages {
		in.selector.AddReceive(workflow.GetSignalChannel(ctx, name), func(workflow.ReceiveChannel, bool) { in.take(ctx, name) })
	}
	in.selector.AddReceive(in.wakeup, func(workflow.ReceiveChannel, bool) { in.wakeup.ReceiveAsync(nil) })
	in.selector.AddReceive(in.root.Done(), func(workflow.ReceiveChannel, bool) {})

	// A selector cannot wait for a name that it does not know, and a mistyped signal is to be refused.
	workflow.Go(ctx, func(ctx workflow.Context) {
		for workflow.Await(ctx, func() bool { return in.wakeup.Len() == 0 && len(otherSignals(ctx)) > 0 }) == nil {
			in.wakeup.SendAsync(nil)
			in.takeOthers(ctx)
		}
	})
}

// collect takes in all that has arrived.
func (in *inbox) collect(ctx workflow.Context) {
	in.takeOthers(ctx)
	for _, name := range protocol.Messages {
		for in.take(ctx, name) {
		}
	}
	if in.root.Err() != nil && !in.cancelled {
		in.cancelled = true
		in.pending = append(in.pending, &message{Message: cancellation(ctx)})
	}
}

// cancellation returns the message that stands for the workflow's cancellation. Answered keeps it off the timeline
// if the item has closed.
func cancellation(ctx workflow.Context) protocol.Message {
	return protocol.Message{Name: protocol.Cancel, Payload: []byte("{}"), ID: runID(ctx) + "/cancelled", Answered: true, Cancelled: true}
}

func otherSignals(ctx workflow.Context) []string {
	return slices.DeleteFunc(workflow.GetUnhandledSignalNames(ctx), func(name string) bool { return slices.Contains(protocol.Messages, name) })
}

func (in *inbox) takeOthers(ctx workflow.Context) {
	for _, name := range slices.Sorted(slices.Values(otherSignals(ctx))) {
		for in.take(ctx, name) {
		}
	}
}

// take takes in one signal, if there is one. Its id counts signals by name, because a workflow task
// that is tried again may see more of them, and in another order, than its first try.
func (in *inbox) take(ctx workflow.Context, name string) bool {
	var raw converter.RawValue
	if !workflow.GetSignalChannel(ctx, name).ReceiveAsync(&raw) {
		return false
	}
	in.counts[name]++
	payload := bytesOf(raw)
	switch watcher := watcherIn(name, payload); {
	case payload == nil && name != protocol.Cancel && slices.Contains(protocol.Messages, name):
		in.stale = true
	case name == protocol.News:
		in.hear(payload)
	case watcher != "":
		in.addWatchers(watcher)
	default:
		id := fmt.Sprintf("%s/signal/%s/%d", runID(ctx), name, in.counts[name])
		in.pending = append(in.pending, &message{Message: protocol.Message{Name: name, Payload: payload, ID: id}})
	}
	return true
}

// hear takes in [protocol.News]. Any that cannot be read, or comes out of order, is as good as a plain wake.
func (in *inbox) hear(payload []byte) {
	var news protocol.Seen
	//workflowcheck:ignore decoding JSON is deterministic
	if json.Unmarshal(payload, &news) != nil || in.news != nil && news.Seq <= in.news.Seq {
		in.stale = true
	}
	in.news = &news
}

func (in *inbox) addWatchers(ids ...string) {
	for _, id := range ids {
		if !slices.Contains(in.watchers, id) {
			in.watchers = append(in.watchers, id)
		}
	}
}

// watcherIn returns the workflow id in a Watch signal, or "" for any other signal.
func watcherIn(name string, payload []byte) (id string) {
	//workflowcheck:ignore decoding a string is deterministic
	if name != protocol.Watch || json.Unmarshal(payload, &id) != nil || len(id) > protocol.MaxID {
		return ""
	}
	return id
}
