name: a share of the turns, and nobody catches up
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support], share: 0.5}, {id: cy, groups: [support], active: false}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], pick: round-robin, max_active: 50}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}, {<<: *t, id: t4}, {<<: *t, id: t5}, {<<: *t, id: t6}]
  - expect: {t1: ana, t2: bo, t3: ana, t4: ana, t5: bo, t6: ana}
  - person: {id: cy, active: true}
  - create: [{<<: *t, id: t7}, {<<: *t, id: t8}, {<<: *t, id: t9}, {<<: *t, id: t10}, {<<: *t, id: t11}]
  - expect: {t7: cy, t8: ana, t9: cy, t10: bo, t11: ana}
---
name: a cap under a rule can be below it or above
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], caps: {R: 1}}]
      rules: [&r {id: r, type: request, groups: [support], statuses: [new], max_active: 3}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: heavy, weight: 4}]
  - expect: {t1: ana, t2: {reason: at_capacity}}
  - person: {id: ana, caps: {r: 6}}
  - expect: {t2: ana, heavy: ana}
---
name: wrap-up also keeps a slot of the person's own cap, and a deletion has none
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support, billing], max_active: 1}]
      rules:
        - {id: calls, type: request, groups: [support], statuses: [new], wrap_up: 1m}
        - {id: mail, type: request, groups: [billing], statuses: [new]}
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3, group: billing}]
  - delete: t1
  - expect: {t2: ana}
  - update: {id: t2, status: resolved}
  - wait: 59s
  - expect: {t3: {reason: wrapping_up}}
  - wait: 1s
  - expect: {t3: ana}
---
name: next keeps to the cap, finds nothing without a fuss, and leaves people time before it escalates
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}]
      rules:
        - {id: r, type: request, groups: [support], statuses: [new], pull: true, max_active: 1, notify: [lead]}
        - {id: incidents, type: incident, groups: [support], statuses: [new], pull: true, notify: [lead], notify_after: 1h}
  - next: ana
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: i1, type: incident}, {<<: *t, id: i2, type: incident}]
  - next: ana
  - next: ana
  - refused: {next: nobody}
  - wait: 1h
  - expect: {t1: {assignee: ana, timeline: [{kind: assigned, how: pull, rule: r}]}, t2: {reason: awaiting_pull, mailed: []}, i1: ana, i2: {mailed: [lead]}}
---
name: exclude_fields also leaves out someone who joins later
setup: workspaces/support.yaml
steps:
  - apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], exclude_fields: [customer]}]}
  - create: {id: t1, type: request, group: support, fields: {customer: "Ana, bo"}}
  - apply: {people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}]}
  - expect: {t1: {reason: no_members}}
  - apply: {people: [{id: cy, groups: [support]}]}
  - expect: {t1: cy}
