package engine

import (
	"iter"
	"time"
)

// Board is the live state of one workspace. It is not safe for concurrent use.
type Board struct{}

// NewBoard returns an empty workspace. Unless Trim is called it keeps everything, and needs no store.
func NewBoard() *Board { panic("pending") }

// Apply advances the board to now, validates and runs the command, and settles.
func (b *Board) Apply(cmd Command, from Sender, now time.Time) (Result, error) { panic("pending") }

// Flush returns all that commands have done since the last Flush.
func (b *Board) Flush() Changes { panic("pending") }

// Restore brings the board up to stored state, without events.
func (b *Board) Restore(s Snapshot) error { panic("pending") }

// Now is the time of the last command.
func (b *Board) Now() time.Time { panic("pending") }

// NextDeadline is the earliest time at which a Tick has something to do, or zero.
func (b *Board) NextDeadline() time.Time { panic("pending") }

// Config returns the workspace without its people, rules in the order in which they are checked.
func (b *Board) Config() Workspace { panic("pending") }

// Export returns the workspace as a file, without presence and readiness.
func (b *Board) Export() Workspace { panic("pending") }

// Person returns one person.
func (b *Board) Person(id string) (PersonView, error) { panic("pending") }

// People yields everyone in order of id.
func (b *Board) People() iter.Seq[PersonView] { panic("pending") }

// Item returns one item; a deleted ticket is NotFound. On a trimmed board an open item that was not
// named to dispatch.Read lacks title, URL, fields, input and output, and a closed one is NotFound.
func (b *Board) Item(ref Ref) (Item, error) { panic("pending") }

// Stages returns every instance of every stage of a ticket, oldest first.
func (b *Board) Stages(ticket string) []Item { panic("pending") }

// Work is what Look answers with, for readers. It also finds a deleted ticket.
func (b *Board) Work(ref Ref) (Work, error) { panic("pending") }

// Digests returns the digests that are due.
func (b *Board) Digests() []Digest { panic("pending") }

// Explain says why an item stands as it does.
func (b *Board) Explain(ref Ref) (Explanation, error) { panic("pending") }

// Queues sums up each rule's queue, in the order of the rules.
func (b *Board) Queues() []Queue { panic("pending") }

// Waiting returns a page of a rule's queue, in the order in which it will be served.
func (b *Board) Waiting(rule string, offset, limit int) ([]Ref, error) { panic("pending") }

// Unrouted returns the open items without a holder that no rule will assign, oldest first.
func (b *Board) Unrouted() []Ref { panic("pending") }

// Held returns the open items that a person holds or is offered, oldest first.
func (b *Board) Held(person string) []Ref { panic("pending") }

// Stranded returns the open items whose holder has left or is away, oldest first.
func (b *Board) Stranded() []Stranded { panic("pending") }

// Totals counts the workspace's open items.
func (b *Board) Totals() Totals { panic("pending") }

// Spans returns a person's shifts that start on the date of day, whatever its zone.
func (p Profile) Spans(day time.Time) []Span { panic("pending") }

// Patch returns the update that would make this person from nothing.
func (p Profile) Patch() Person { panic("pending") }

// View returns a stored ticket as an item, without its Reason.
func (r Record) View() Item { panic("pending") }

// Sentence says what happened in plain words, without the time or the ticket's id.
func (e Event) Sentence() string { panic("pending") }

// Render fills in an openai agent's prompt. The template sees the keys of the item's JSON, as in
// {{.title}}, {{.fields.genre}} and {{.input}}, and the whole ticket as {{.ticket}}.
func (a Agent) Render(item, ticket Item) (string, error) { panic("pending") }

func (Apply) run(*Board) (func() Result, error)        { panic("pending") }
func (Apply) needs(*Board) Needs                       { panic("pending") }
func (UpdatePerson) run(*Board) (func() Result, error) { panic("pending") }
func (UpdatePerson) needs(*Board) Needs                { panic("pending") }
func (SetPresence) run(*Board) (func() Result, error)  { panic("pending") }
func (SetPresence) needs(*Board) Needs                 { panic("pending") }
func (Heartbeat) run(*Board) (func() Result, error)    { panic("pending") }
func (Heartbeat) needs(*Board) Needs                   { panic("pending") }
func (Create) run(*Board) (func() Result, error)       { panic("pending") }
func (Create) needs(*Board) Needs                      { panic("pending") }
func (Update) run(*Board) (func() Result, error)       { panic("pending") }
func (Update) needs(*Board) Needs                      { panic("pending") }
func (Put) run(*Board) (func() Result, error)          { panic("pending") }
func (Put) needs(*Board) Needs                         { panic("pending") }
func (Delete) run(*Board) (func() Result, error)       { panic("pending") }
func (Delete) needs(*Board) Needs                      { panic("pending") }
func (Activate) run(*Board) (func() Result, error)     { panic("pending") }
func (Activate) needs(*Board) Needs                    { panic("pending") }
func (End) run(*Board) (func() Result, error)          { panic("pending") }
func (End) needs(*Board) Needs                         { panic("pending") }
func (Override) run(*Board) (func() Result, error)     { panic("pending") }
func (Override) needs(*Board) Needs                    { panic("pending") }
func (Release) run(*Board) (func() Result, error)      { panic("pending") }
func (Release) needs(*Board) Needs                     { panic("pending") }
func (Respond) run(*Board) (func() Result, error)      { panic("pending") }
func (Respond) needs(*Board) Needs                     { panic("pending") }
func (AsHolder) run(*Board) (func() Result, error)     { panic("pending") }
func (AsHolder) needs(*Board) Needs                    { panic("pending") }
func (Answer) run(*Board) (func() Result, error)       { panic("pending") }
func (Answer) needs(*Board) Needs                      { panic("pending") }
func (Mailed) run(*Board) (func() Result, error)       { panic("pending") }
func (Mailed) needs(*Board) Needs                      { panic("pending") }
func (Refuse) run(*Board) (func() Result, error)       { panic("pending") }
func (Refuse) needs(*Board) Needs                      { panic("pending") }
func (Look) run(*Board) (func() Result, error)         { panic("pending") }
func (Look) needs(*Board) Needs                        { panic("pending") }
func (Tick) run(*Board) (func() Result, error)         { panic("pending") }
func (Tick) needs(*Board) Needs                        { panic("pending") }

// Needs names the stored records to Lend before a command is applied to a trimmed board.
func (b *Board) Needs(cmd Command) Needs { panic("pending") }

// Lend puts whole records on the board until the next Trim.
func (b *Board) Lend(records []Record) { panic("pending") }

// Trim drops the closed items and bodies touched since the last Trim.
func (b *Board) Trim() { panic("pending") }

// Forget drops one closed ticket, after a Flush.
func (b *Board) Forget(ticket string) { panic("pending") }
