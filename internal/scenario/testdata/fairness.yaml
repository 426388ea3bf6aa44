name: the first to sign in does not get the whole backlog
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], require_online: true, pace: {count: 2, per: 1m}}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}, {<<: *t, id: t4}, {<<: *t, id: t5}]
  - person: {id: ana, presence: online}
  - update: {id: t1, status: resolved}
  - expect: {t1: ana, t2: ana, t3: {reason: paced}}
  - wait: 30s
  - person: {id: bo, presence: online}
  - wait: 10m
  - expect: {t3: bo, t4: bo, t5: {assignee: ana, held_since: 2027-03-01T09:01:00Z}}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], pace: {count: 0, per: 1m}}]}, because: count}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], pace: {count: 2}}]}, because: per}
---
name: each priority step is worth an hour of waiting
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: priority, worth: 1h}]}]
  - create: {id: low, type: request, group: support, priority: low}
  - wait: 110m
  - create: {id: high, type: request, group: support, priority: high}
  - wait: 80m
  - create: {id: urgent, type: request, group: support, priority: urgent}
  - person: {id: ana, presence: online}
  - expect: {high: ana}
  - delete: high
  - expect: {low: ana, urgent: null}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], order: [{by: amount, worth: 1h}]}]}, because: worth}
---
name: a heavy ticket passes no cap, and does not starve behind light ones
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 3}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: heavy, weight: 3}]
  - create: {<<: *t, id: t3}
  - expect: {t2: ana, heavy: {reason: at_capacity}, t3: {reason: reserved}}
  - update: {id: t1, status: resolved}
  - expect: {heavy: null, t3: null}
  - update: {id: t2, status: resolved}
  - expect: {heavy: ana, t3: {reason: at_capacity}}
  - update: {id: heavy, weight: 2}
  - expect: {t3: ana}
  - refused: {update: {id: t3, weight: 0}, because: weight}
---
name: a ticket too heavy for anyone blocks nothing, and room kept for one is given back
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], max_active: 3}]
      rules: [{id: r, type: request, groups: [support], statuses: [new]}]
  - create: [&t {id: huge, type: request, group: support, weight: 4}, {<<: *t, id: t1, weight: 1}]
  - expect: {huge: {reason: at_capacity}, t1: ana}
  - create: [{<<: *t, id: heavy, weight: 3}, {<<: *t, id: t2, weight: 1}]
  - expect: {t2: null}
  - delete: heavy
  - expect: {t2: ana}
---
name: least loaded goes by weight
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new]}]
  - create: {id: heavy, type: request, group: support, weight: 3}
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}, {<<: *t, id: t4}]
  - expect: {heavy: ana, t1: bo, t2: bo, t3: bo, t4: ana}
---
name: room kept under one rule is given back when an earlier rule assigns the heavy ticket
setup: workspaces/support.yaml
steps:
  - apply:
      groups: [backup]
      people: [{id: ana, groups: [support]}, {id: ben, groups: [backup]}]
      rules:
        - {id: own, type: request, groups: [support], statuses: [new], require_ready: true, max_active: 2}
        - {id: overflow, type: request, groups: [support], statuses: [new], from_groups: [backup], max_active: 2}
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: heavy, weight: 2}, {<<: *t, id: t2}]
  - expect: {t1: ben, heavy: null, t2: null}
  - person: {id: ana, ready: true}
  - expect: {heavy: ana, t2: ben}
