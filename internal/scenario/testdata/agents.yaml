name: an agent's output completes a stage and frees the agent
setup: workspaces/studio.yaml
steps:
  - apply:
      agents: [{id: drafter, kind: temporal, workflow: Draft, task_queue: agents, max_active: 1}]
      rules: [{id: script, type: episode, stage: script, role: writer, fallback: {agent: drafter}, notify: [lead]}]
  - create: [{id: e1, type: episode}, {id: e2, type: episode}]
  - activate: {ticket: e1, stage: script}
  - activate: {ticket: e2, stage: script}
  - expect:
      e1/script: {agent: drafter, assignee: null, reason: null, mailed: [], timeline: [{kind: assigned, how: fallback}]}
      e2/script: {reason: no_role, mailed: [lead]}
  - answer: {ticket: e1, stage: script, output: Once upon a time}
  - expect: {e1/script: {status: completed, output: Once upon a time}, e2/script: {agent: drafter}}
---
name: a ticket stays with its agent until it is closed
setup: workspaces/support.yaml
steps:
  - apply:
      agents: [{id: bot, kind: temporal, workflow: Reply, task_queue: agents, max_active: 1, timeout: 10m}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], fallback: {agent: bot}}]
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}]
  - answer: {ticket: t1, output: Try again}
  - wait: 1h
  - expect: {t1: {agent: bot, open: true, timeline: [{kind: answered, output: Try again}]}, t2: null}
  - update: {id: t1, status: resolved}
  - expect: {t2: {agent: bot}}
---
name: what an agent hands back, fails or lets time out keeps its place and is reported
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      agents: [{id: bot, kind: temporal, workflow: Reply, task_queue: agents, timeout: 10m}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, fallback: {agent: bot}, notify: [lead]}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}]
  - answer: {ticket: t3, hand_back: Needs a person}
  - answer: {ticket: t2, failure: Out of credit}
  - wait: 10m
  - answer: {ticket: t1, output: Too late}
  - wait: 1h
  - expect:
      t1: {agent: null, output: null, mailed: [lead], timeline: [{kind: unassigned, how: timed_out}, {kind: late_answer}]}
      t2: {agent: null, mailed: [lead], timeline: [{kind: unassigned, how: failed}]}
      t3: {agent: null, mailed: [lead], timeline: [{kind: unassigned, how: handed_back, previous: bot}]}
  - person: {id: ana, presence: online}
  - expect: {t1: ana, t2: null}
---
name: a supervisor takes work from an agent, whose answer is then ignored
setup: workspaces/studio.yaml
steps:
  - apply:
      agents: [{id: drafter, kind: temporal, workflow: Draft, task_queue: agents}]
      rules: [{id: script, type: episode, stage: script, role: writer, fallback: {agent: drafter}}]
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: script}
  - override: {ticket: e1, stage: script, assignee: lead}
  - answer: {ticket: e1, stage: script, output: Too late}
  - expect: {e1/script: {assignee: lead, agent: null, status: open, output: null, timeline: [{kind: late_answer}]}}
  - activate: {ticket: e1, stage: "script:2"}
  - override: {ticket: e1, stage: "script:2", assignee: null}
  - expect: {"e1/script:2": null}
---
name: people come first, also at the moment when the fallback is due
start: 2027-03-01T09:00:00Z
setup: workspaces/studio.yaml
steps:
  - apply:
      people: [{id: ana, shifts: [{days: [mon], from: 09:05, to: 17:00}], max_active: 1}]
      agents: [{id: drafter, kind: temporal, workflow: Draft, task_queue: agents}]
      rules: [{id: script, type: episode, stage: script, roster: on-shift, fallback: {agent: drafter, after: 5m}}]
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "script:1"}
  - activate: {ticket: e1, stage: "script:2"}
  - wait: 5m
  - expect: {"e1/script:1": ana, "e1/script:2": {agent: drafter}}
---
name: only the last covering rule falls back, and only for its reasons
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      agents: [{id: bot, kind: temporal, workflow: Reply, task_queue: agents}]
      rules:
        - {id: first, type: request, groups: [support], statuses: [new], role: senior, fallback: {agent: bot}}
        - id: last
          type: request
          groups: [support]
          statuses: [new]
          skills: [topic]
          max_active: 1
          require_online: true
          fallback: {agent: bot, only: [at_capacity]}
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2, fields: {topic: network}}, {<<: *t, id: t3}]
  - expect: {t1: null, t2: null, t3: null}
  - person: {id: ana, presence: online}
  - expect: {t1: ana, t2: {reason: no_skill}, t3: {agent: bot}}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], fallback: {agent: bot, only: [full]}}]}}
---
name: a rule's own agent goes first, and people get what it hands back or has no room for
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      agents: [{id: bot, kind: temporal, workflow: Reply, task_queue: agents, max_active: 1}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], agent: bot}]
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}]
  - expect: {t1: {agent: bot}, t2: ana}
  - answer: {ticket: t1, hand_back: Needs a person}
  - expect: {t1: ana}
---
name: an agent that makes no sense is refused
setup: workspaces/support.yaml
steps:
  - refused: {apply: {agents: [{id: a, kind: webhook}]}, because: url}
  - refused: {apply: {agents: [{id: a, kind: webhook, url: "ftp://example.com"}]}, because: url}
  - refused: {apply: {agents: [{id: a, kind: webhook, url: "https://example.com", secret_env: DATABASE_URL}]}, because: ALLOT_SECRET_}
  - refused: {apply: {agents: [{id: a, kind: openai, url: "https://example.com", prompt: Hello}]}, because: model}
  - refused: {apply: {agents: [{id: a, kind: openai, url: "https://example.com", model: m, prompt: "{{.title"}]}, because: prompt}
  - refused: {apply: {agents: [{id: a, kind: temporal, workflow: Draft}]}, because: task_queue}
  - refused: {apply: {agents: [{id: a, kind: temporal, workflow: Draft, task_queue: q, max_active: 0}]}, because: max_active}
