import { closeTicket, runStage, type Ticket } from './allot';

const languages = ['hindi', 'tamil', 'telugu', 'bengali', 'marathi', 'kannada'];

export interface Episode {
  workspace: string;
  id: string;
  title: string;
  genre: string;
}

/** The output of a review, as studio.yaml declares it. */
export interface Verdict {
  approved: boolean;
  note?: string;
}

/**
 * Takes an episode through its script, and then through every language side by side.
 * It closes the ticket, and returns who did what.
 */
export async function Produce({ workspace, id, title, genre }: Episode): Promise<string[]> {
  const credits: string[] = [];

  async function run<Output>(stage: string, input: unknown, ticket: Ticket = { id }): Promise<Output> {
    const done = await runStage<Output>({ workspace, ticket, stage, input });
    credits.push(`${done.stage} #${done.instance} by ${done.assignee ?? done.agent ?? 'nobody'}`);
    return done.output;
  }

  // The key says what skill is needed: dub:hindi goes to someone who has Hindi.
  async function localise(language: string, script: unknown): Promise<void> {
    const translation = await run(`translate:${language}`, script);
    let verdict: Verdict = { approved: false };
    while (!verdict.approved) {
      const take = await run(`dub:${language}`, { translation, note: verdict.note });
      verdict = await run<Verdict>(`review:${language}`, take);
    }
  }

  const script = await run('script', undefined, { id, type: 'episode', title, fields: { genre } });
  // Failing early cancels the stages that are still open, and frees their people.
  await Promise.all(languages.map((language) => localise(language, script)));
  await closeTicket({ workspace, ticket: id });
  return credits;
}

/** The agent that writes a first draft when no writer is online. A real one would run an activity that calls a model. */
export function Draft(job: { ticket: { title: string } }): Promise<string> {
  return Promise.resolve(`FADE IN: ${job.ticket.title.toUpperCase()}`);
}
