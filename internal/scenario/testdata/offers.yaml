name: an offer holds a slot until it is accepted
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, offer: 1h}]
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}]
  - expect: {t1: {assignee: null, offered_to: ana, reason: offered, subscribers: []}, t2: {reason: at_capacity}}
  - refused: {accept: {ticket: t1, person: lead}}
  - refused: {accept: {ticket: t2, person: ana}}
  - accept: {ticket: t1, person: Ana}
  - expect: {t1: {assignee: ana, offered_to: null, timeline: [{kind: offered, person: ana}, {kind: assigned, how: auto, rule: r}]}, t2: null}
  - refused: {decline: {ticket: t1, person: ana}}
---
name: declining or silence passes an offer on, and it returns only after everyone was asked
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}, {id: cy, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], offer: 45s}]
  - create: {id: c1, type: request, group: support, assignee: cy}
  - create: {id: t1, type: request, group: support}
  - decline: {ticket: t1, person: ana, note: In a call}
  - expect: {t1: {offered_to: bo, offer_ends: 2027-03-01T09:00:45Z}}
  - wait: 45s
  - expect: {t1: {offered_to: cy}}
  - refused: {accept: {ticket: t1, person: bo}}
  - wait: 5m
  - expect:
      t1:
        assignee: null
        timeline:
          - {kind: passed, person: ana, how: declined, note: In a call}
          - {kind: passed, person: bo, how: timed_out}
          - {kind: passed, person: cy, how: timed_out}
          - {kind: offered, person: ana}
---
name: a declined offer frees the slot for the next item
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, offer: 1h}]
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}]
  - decline: {ticket: t1, person: ana}
  - expect: {t1: {offered_to: null}, t2: {offered_to: ana}}
---
name: an offer ends when its item is overridden, locked or closed
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, offer: 1h}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}, {<<: *t, id: t4}]
  - override: {ticket: t1, assignee: lead}
  - refused: {accept: {ticket: t1, person: ana}}
  - update: {id: t2, locked: true}
  - update: {id: t3, status: resolved}
  - expect: {t1: lead, t2: {reason: locked, offered_to: null}, t3: {offered_to: null}, t4: {offered_to: ana}}
---
name: a stage is offered too
setup: workspaces/studio.yaml
steps:
  - apply: {rules: [{id: dub, type: episode, stage: dub, offer: 1h}]}
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "dub:hindi"}
  - accept: {ticket: e1, stage: "dub:hindi", person: lead}
  - expect: {"e1/dub:hindi": lead}
---
name: an offer is not a holder, so the fallback and the mail still come
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}]
      agents: [{id: bot, kind: temporal, workflow: Reply, task_queue: agents}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], offer: 1m, notify: [lead], notify_after: 3m, fallback: {agent: bot, after: 10m}}]
  - create: {id: t1, type: request, group: support}
  - wait: 20m
  - expect: {t1: {agent: bot, timeline: [{kind: notified, person: lead}]}}
