import { setTimeout } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { Stage } from './allot';
import type { Verdict } from './pipeline';

/** What the crew makes of a stage. The first Tamil take is always sent back. */
function work({ id, stage, instance }: Stage): Verdict | string {
  if (stage === 'review:tamil' && instance === 1) return { approved: false, note: 'out of sync at 12:40' };
  return stage.startsWith('review') ? { approved: true } : `${stage} of ${id}`;
}

/** Completes each stage below a workflow that a person holds. */
async function completeHeld(client: Client, workflowId: string): Promise<void> {
  const workflow = client.workflow.getHandle(workflowId);
  const { type, raw } = await workflow.describe();
  if (type !== 'allot.Stage') {
    await Promise.allSettled((raw.pendingChildren ?? []).map((child) => completeHeld(client, child.workflowId ?? '')));
    return;
  }
  const stage = await workflow.query<Stage>('state');
  if (stage.open && stage.assignee !== null) {
    await workflow.executeUpdate('status-changed', { args: [{ status: 'completed', instance: stage.instance, output: work(stage) }] });
  }
}

/** Stands in for the people until it is stopped, and leaves whatever fails to its next look. */
export async function playCrew(client: Client, pipeline: string, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    await Promise.allSettled([completeHeld(client, pipeline), setTimeout(200)]);
  }
}
