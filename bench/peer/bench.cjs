// @ts-check
// Times the npm package assignment-user-matcher on the decision workloads of docs/performance.md.
// Usage: node bench.cjs REDIS_PORT SCALE WORKLOAD...   Prints one JSON line a workload. Empties that Redis.
const { AssignmentMatcher } = require('assignment-user-matcher');
const { createClient } = require('redis');

const [port, scale, ...names] = process.argv.slice(2);

const CAP = 5;
const GROUPS = 20;
// The setting that does our job: spread the load and record each decision.
/** @type {ConstructorParameters<typeof AssignmentMatcher>[1]} */
const OPTIONS = {
  maxUserBacklogSize: CAP,
  enableDefaultMatching: false,
  fairness: 'spread-work',
  fairnessMaxPerWindow: Infinity,
  enableDecisionTraces: true,
};

/**
 * A size at this run's scale, in whole multiples of the number of groups.
 * @param {number} full
 */
const sized = (full) => Math.max(1, Math.round((full * +scale) / GROUPS)) * GROUPS;
/** @param {number} i */
const group = (i) => [`g${i % GROUPS}`];
/** @param {number} i */
const ticket = (i) => ({ id: `t${i}`, tags: group(i), createdAt: Date.now() });

/**
 * @param {number} n
 * @param {(i: number) => Promise<unknown>} call
 */
async function times(n, call) {
  for (let i = 0; i < n; i += 200) {
    await Promise.all(Array.from({ length: Math.min(200, n - i) }, (_, k) => call(i + k)));
  }
}

/** @param {() => Promise<unknown>} call */
async function elapsed(call) {
  const start = performance.now();
  await call();
  return performance.now() - start;
}

/** @param {number[]} ms */
function percentiles(ms) {
  ms.sort((a, b) => a - b);
  const at = (/** @type {number} */ q) => +ms[Math.floor(ms.length * q)].toFixed(2);
  return { p50_ms: at(0.5), p99_ms: at(0.99) };
}

/**
 * @param {AssignmentMatcher} matcher
 * @param {number} people
 */
async function held(matcher, people) {
  let total = 0;
  await times(people, async (i) => {
    const count = (await matcher.getCurrentAssignmentsForUser(`p${i}`)).length;
    total += count;
  });
  return total;
}

/**
 * @param {AssignmentMatcher} matcher
 * @param {number} people
 * @param {number} want
 */
async function matchUntil(matcher, people, want) {
  let ms = 0;
  for (let pass = 0; pass < 50; pass++) {
    ms += await elapsed(() => matcher.matchUsersAssignments());
    if ((await held(matcher, people)) === want) return ms;
  }
  throw new Error(`the peer did not reach ${want} assignments`);
}

/**
 * @param {AssignmentMatcher} matcher
 * @param {string} person
 * @param {string} id
 */
async function resolve(matcher, person, id) {
  const done = (await matcher.acceptAssignment(person, id)) && (await matcher.completeAssignment(person, id));
  if (!done) throw new Error(`the peer did not complete ${id}`);
}

/**
 * @param {AssignmentMatcher} matcher
 * @param {number} n
 */
const addPeople = (matcher, n) => times(n, (i) => matcher.addUser({ id: `p${i}`, tags: group(i) }));

/** @type {Record<string, (matcher: AssignmentMatcher) => Promise<Record<string, number>>>} */
const WORKLOADS = {
  async arrive(matcher) {
    await addPeople(matcher, sized(1000));
    const ms = [];
    for (let i = 0; i < sized(100); i++) {
      ms.push(await elapsed(async () => {
        await matcher.addAssignment(ticket(i));
        await matcher.matchUsersAssignments();
      }));
    }
    return { ...percentiles(ms), assigned: await held(matcher, sized(1000)) };
  },

  async burst(matcher) {
    await addPeople(matcher, sized(2000));
    let ms = await elapsed(() => times(sized(2000) * CAP, (i) => matcher.addAssignment(ticket(i))));
    ms += await matchUntil(matcher, sized(2000), sized(2000) * CAP);
    return { per_s: Math.round((sized(2000) * CAP * 1e3) / ms) };
  },

  async free(matcher) {
    await addPeople(matcher, sized(1000));
    await times(sized(100000), (i) => matcher.addAssignment(ticket(i)));
    await matchUntil(matcher, sized(1000), sized(1000) * CAP);
    const ms = [];
    for (let i = 0; i < sized(200); i++) {
      const person = `p${i}`;
      const [first] = await matcher.getCurrentAssignmentsForUser(person);
      ms.push(await elapsed(async () => {
        await resolve(matcher, person, first);
        await matcher.matchUsersAssignments(person);
      }));
    }
    return { ...percentiles(ms), held: await held(matcher, sized(1000)) };
  },

  // Waves of 32. Finding out who got what is not timed.
  async surge(matcher) {
    await addPeople(matcher, sized(1000));
    let ms = 0;
    let done = 0;
    for (let wave = 0; wave < sized(100); wave++) {
      ms += await elapsed(async () => {
        await times(32, (i) => matcher.addAssignment(ticket(wave * 32 + i)));
        await matcher.matchUsersAssignments();
      });
      /** @type {[string, string][]} */
      const pairs = [];
      await times(sized(1000), async (i) => {
        for (const id of await matcher.getCurrentAssignmentsForUser(`p${i}`)) pairs.push([`p${i}`, id]);
      });
      ms += await elapsed(() => Promise.all(pairs.map(([person, id]) => resolve(matcher, person, id))));
      done += pairs.length;
    }
    return { per_s: Math.round((done * 1e3) / ms), done };
  },
};

(async () => {
  const redis = await createClient({
    socket: { host: '127.0.0.1', port: +port },
    commandOptions: { timeout: 0 },
  }).connect();
  for (const workload of names) {
    await redis.flushAll();
    const matcher = new AssignmentMatcher(redis, OPTIONS);
    await matcher.waitUntilReady();
    console.log(JSON.stringify({ workload, ...(await WORKLOADS[workload](matcher)) }));
  }
  await redis.quit();
})();
