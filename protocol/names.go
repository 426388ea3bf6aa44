// Package protocol is the contract between Allot's workflows and whoever drives them: the names of
// workflows, messages and activities, workflow ids, payloads and failures.
//
// Every payload is plain JSON, so any Temporal SDK and the temporal command can speak it. Go
// programs use it through the packages starter and workflows.
package protocol

const (
	// TaskQueue carries all of Allot's workflows and activities.
	TaskQueue = "allot"
	// DefaultWorkspace is the workspace of a start that names none.
	DefaultWorkspace = "default"
)

// The workflow types.
const (
	// RunStageWorkflow takes a [Start] under any id, and does for any SDK what workflows.RunStage does for Go.
	RunStageWorkflow = "allot.RunStage"
	// CloseTicketWorkflow takes a [Close] under any id, and ends with the ticket.
	CloseTicketWorkflow = "allot.CloseTicket"
	// TicketWorkflow takes a [Start], and ends with the item when the ticket is done or deleted.
	TicketWorkflow = "allot.Ticket"
	// StageWorkflow takes a [Start], and ends with the item when its instance is completed or cancelled.
	StageWorkflow = "allot.Stage"
	// JoinWorkflow stands in for a StageWorkflow whose id is taken: it has the same input and
	// result, under any id.
	JoinWorkflow = "allot.Join"
	// ClockWorkflow fires a workspace's deadlines.
	ClockWorkflow = "allot.Clock"
	// WebhooksWorkflow sends a workspace's events to its webhooks.
	WebhooksWorkflow = "allot.Webhooks"
	// ConnectorsWorkflow keeps a workspace in step with its trackers.
	ConnectorsWorkflow = "allot.Connectors"
)

// The messages of a ticket's or a stage's workflow. Each is both a signal and an update, and its payload is a
// command's JSON with an [Envelope]. An update answers with the item or refuses; a refused signal goes on the
// timeline. A signal without a payload, other than Cancel, only makes the workflow read its item again.
const (
	// StatusChanged takes an [engine.Update] or, on a stage, an [engine.End] with a status of completed or cancelled.
	StatusChanged = "status-changed"
	// PresenceChanged takes an [engine.SetPresence].
	PresenceChanged = "presence-changed"
	// CapacityFreed only makes the workflow read its item, since the board frees room itself. A person it names
	// must exist.
	CapacityFreed = "capacity-freed"
	// Override takes an [engine.Override].
	Override = "override"
	// Transfer takes an [engine.Transfer].
	Transfer = "transfer"
	// AcceptOffer takes an [engine.Respond].
	AcceptOffer = "accept-offer"
	// DeclineOffer takes an [engine.Respond].
	DeclineOffer = "decline-offer"
	// Open takes a [Start], for a workflow that is already running and so cannot be given it as its input.
	Open = "open"
	// Cancel deletes the ticket or cancels the stage, as cancelling the workflow does.
	Cancel = "cancel"
)

const (
	// AwaitAssignment is the update that answers with the item once it has a holder or closes.
	// It may fail with the type [AskAgain].
	AwaitAssignment = "await-assignment"
	// State is the query that answers with the item as its workflow last saw it.
	State = "state"
	// Joined is the query that answers with the [Start] that names what a JoinWorkflow waits for.
	Joined = "joined"
	// Watch is the signal by which a JoinWorkflow, whose id it carries, asks to hear when a run ends.
	Watch = "watch"
	// Wake is the signal that Allot sends, without a payload, to make any of its workflows look again.
	Wake = CapacityFreed
	// News is a Wake for a ticket that carries its [Seen], which spares the workflow an activity.
	News = "allot.news"
)

// The activities. Workflows call them by name, so that they link no database driver.
const (
	AssignActivity  = "allot.Assign"  // local: [Step] to [Seen]
	CloseActivity   = "allot.Close"   // local: a [Message] with a [Close] to the ticket
	NotifyActivity  = "allot.Notify"  // [Outgoing]
	AgentActivity   = "allot.Agent"   // [Outgoing] to [Delegation]
	AnswerActivity  = "allot.Answer"  // [Outgoing]
	TickActivity    = "allot.Tick"    // local: a workspace to [Alarm]
	DigestActivity  = "allot.Digest"  // [Outgoing]
	HooksActivity   = "allot.Hooks"   // local: a workspace to the ids of its webhooks
	DeliverActivity = "allot.Deliver" // [Outgoing] to whether there is more to send

	ConnectorsActivity = "allot.ListConnectors" // local: a workspace to the ids of its connectors
	MirrorActivity     = "allot.Mirror"         // [Outgoing]; it runs for as long as its worker does
)
