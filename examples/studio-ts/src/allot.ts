// All that a pipeline needs of Allot: two child workflows, and the shapes of their JSON.
import { executeChild } from '@temporalio/workflow';

/** A ticket to create or update. The id is enough for a known one. */
export interface Ticket {
  id: string;
  type?: string;
  title?: string;
  fields?: Record<string, unknown>;
}

export interface Start {
  workspace?: string;
  ticket: Ticket;
  stage: string;
  fields?: Record<string, unknown>;
  input?: unknown;
}

/** An instance of a stage. docs/pipelines.md lists its other keys. */
export interface Stage<Output = unknown> {
  id: string;
  stage: string;
  instance: number;
  open: boolean;
  assignee: string | null;
  agent: string | null;
  output: Output;
}

/** Returns the completed stage. If the stage is cancelled, the failure's cause has the type stage_cancelled. */
export function runStage<Output>(start: Start): Promise<Stage<Output>> {
  return executeChild<(start: Start) => Promise<Stage<Output>>>('allot.RunStage', { taskQueue: 'allot', args: [start] });
}

/** Gives the ticket a done status: its type's first, unless one is named. */
export async function closeTicket(close: { workspace?: string; ticket: string; status?: string }): Promise<void> {
  await executeChild('allot.CloseTicket', { taskQueue: 'allot', args: [close] });
}
