name: a later, looser rule takes over once the item has waited, and counts the same load
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules:
        - {id: strict, type: request, groups: [support], statuses: [new], skills: [topic]}
        - {id: loose, type: request, groups: [support], statuses: [new], after: 10m, max_active: 2}
  - create: {id: t0, type: request, group: support}
  - create: [&t {id: t1, type: request, group: support, fields: {topic: network}, created_at: 2020-01-01T00:00:00Z}, {<<: *t, id: t2}]
  - wait: 9m59s
  - expect: {t0: ana, t1: {reason: no_skill}}
  - wait: 1h
  - expect: {t1: {assignee: ana, held_since: 2027-03-01T09:10:00Z, timeline: [{kind: assigned, rule: loose}]}, t2: {reason: at_capacity}}
---
name: a rule with after holds an item back even when it is the only one
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], after: 10m}]
  - create: {id: t1, type: request, group: support}
  - wait: 5m
  - update: {id: t1, priority: high}
  - expect: {t1: {reason: not_yet}}
  - wait: 5m
  - expect: {t1: ana}
---
name: a looser rule keeps the earlier rule's notify and fallback unless it sets its own
setup: workspaces/support.yaml
steps:
  - apply:
      agents: [{id: bot, kind: temporal, workflow: Reply, task_queue: agents}]
      rules:
        - {id: strict, type: request, groups: [support, billing], statuses: [new], notify: [lead], notify_after: 20m, fallback: {agent: bot, after: 30m}}
        - {id: keeps, type: request, groups: [support], statuses: [new], after: 10m}
        - {id: sets, type: request, groups: [billing], statuses: [new], after: 10m, notify: [boss]}
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: billing}]
  - wait: 19m
  - expect: {t1: {mailed: []}, t2: {mailed: [boss]}}
  - wait: 11m
  - expect: {t1: {mailed: [lead], agent: bot}, t2: {mailed: [boss], agent: bot}}
---
name: several types share one queue and one cap
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, types: [request, incident], groups: [support], statuses: [new], max_active: 1, order: [{by: priority}]}]
  - create: {id: r1, type: request, group: support}
  - create: {id: r2, type: request, group: support}
  - create: {id: i1, type: incident, group: support, priority: high}
  - expect: {r1: ana, i1: {reason: at_capacity}}
  - update: {id: r1, status: resolved}
  - expect: {i1: ana, r2: null}
  - refused: {apply: {rules: [{id: r, type: request, types: [incident], groups: [support], statuses: [new]}]}, because: types}
---
name: overflow takes people from other groups, and leaves the ticket in its own
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [tier-2]}, {id: cy, groups: [billing]}]
      rules:
        - {id: own, type: request, groups: [support], statuses: [new], max_active: 1}
        - {id: overflow, type: request, groups: [support], statuses: [new], max_active: 1, from_groups: [tier-2]}
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}]
  - expect: {t1: ana, t2: {assignee: bo, group: support}, t3: {reason: at_capacity}}
  - person: {id: cy, groups: [tier-2]}
  - expect: {t3: cy}
---
name: min_level keeps those who are good enough, and a skill is level 1 unless set
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], skills: {topic: [network, storage]}, levels: {topic: {storage: 5}}}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], skills: [topic], min_level: 3}]
  - create: {id: t1, type: request, group: support, fields: {topic: network}}
  - expect: {t1: {reason: no_skill}}
  - person: {id: ana, levels: {topic: {network: 2}}}
  - expect: {t1: null}
  - person: {id: ana, levels: {Topic: {Network: 3}}}
  - expect: {t1: ana}
  - refused: {person: {id: ana, levels: {topic: {network: 6}}}, because: levels}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], skills: [topic], min_level: 6}]}, because: min_level}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], min_level: 2}]}, because: skills}
---
name: most-skilled fills the best person first
setup: workspaces/support.yaml
steps:
  - apply:
      people:
        - {id: ana, groups: [support], skills: {topic: [network]}}
        - {id: bo, groups: [support], skills: {topic: [network]}, levels: {topic: {network: 2}}}
        - {id: cy, groups: [support], skills: {topic: [network]}, levels: {topic: {network: 4}}}
      rules: [{id: r, type: request, groups: [support], statuses: [new], skills: [topic], pick: most-skilled, max_active: 2}]
  - create: [&t {id: t1, type: request, group: support, fields: {topic: network}}, {<<: *t, id: t2}, {<<: *t, id: t3}]
  - expect: {t1: cy, t2: cy, t3: bo}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], pick: most-skilled}]}, because: skills}
