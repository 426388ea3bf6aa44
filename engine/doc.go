// Package engine is Allot's vocabulary: tickets, items, people, rules, commands, events and errors.
//
// The same types are the workspace file, the HTTP bodies and the Temporal payloads. [Decode] reads
// them strictly, and every refusal is an [*Error] that names its place. A pipeline needs only a few:
// a [Ticket], whose keys [Set] makes, with its [Fields]; the [Ref] that names a ticket or a stage; and
// the [Item] that comes back.
//
// The packages below it do the work, with no I/O and no clock of their own. Package scheduler decides
// who gets what, validate checks workspace files and field values, roster places shifts in time, and
// prompt fills in an agent's prompt.
package engine
