// Package engine decides who gets each piece of work.
//
// A [Board] is the live state of one workspace. [Board.Apply] validates a [Command], carries it
// out and settles the queues; [Board.Flush] hands over the events and records that resulted. The
// package does no I/O and has no clock, so the server, scenario files and the simulator all run
// the same code.
//
// Its types are also the workspace file, the HTTP bodies and the Temporal payloads. [Decode] reads
// them strictly, and every refusal is an [*Error] that names its place.
package engine
