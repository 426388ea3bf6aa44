name: one mail when it begins to wait, and another only for an update with a new reason
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], skills: [topic], require_ready: true, require_online: true, notify: [lead, boss]}]
  - create: {id: t1, type: request, group: support}
  - update: {id: t1, priority: high}
  - person: {id: ana, ready: true}
  - expect: {t1: {reason: none_online, mailed: [lead, boss]}}
  - update: {id: t1, fields: {topic: network}}
  - expect: {t1: {reason: no_skill, mailed: [lead, boss, lead, boss]}}
---
name: each-attempt mails after every update that leaves it waiting
setup: workspaces/support.yaml
steps:
  - apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], notify: [lead], notify_on: each-attempt}]}
  - create: {id: t1, type: request, group: support}
  - update: {id: t1, priority: high}
  - create: {id: t2, type: request, group: support, locked: true}
  - update: {id: t1, assignee: boss}
  - expect: {t1: {mailed: [lead, lead]}, t2: {mailed: []}}
---
name: notify_after counts from when the item last began to wait
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], notify: [lead], notify_after: 10m}]}
  - create: [{id: t1, type: request, group: support, created_at: 2020-01-01T00:00:00Z}, {id: t2, type: request, group: support}]
  - wait: 9m
  - override: {ticket: t2, assignee: boss}
  - expect: {t1: {mailed: []}}
  - wait: 5m
  - override: {ticket: t2, assignee: null}
  - wait: 1h
  - expect:
      t1: {mailed: [lead], timeline: [{kind: notified, at: 2027-03-01T09:10:00Z}]}
      t2: {mailed: [lead], timeline: [{kind: notified, at: 2027-03-01T09:24:00Z}]}
---
name: only the last covering rule notifies
setup: workspaces/support.yaml
steps:
  - apply:
      rules:
        - {id: first, type: request, groups: [support], statuses: [new], notify: [boss]}
        - {id: last, type: request, groups: [support], statuses: [new], notify: [lead]}
  - create: {id: t1, type: request, group: support}
  - expect: {t1: {mailed: [lead]}}
---
name: past ten mails a minute the rest come as a digest, without what has a holder by then
setup: workspaces/support.yaml
steps:
  - apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], notify: [lead]}]}
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}, {<<: *t, id: t4}, {<<: *t, id: t5}]
  - create: [{<<: *t, id: t6}, {<<: *t, id: t7}, {<<: *t, id: t8}, {<<: *t, id: t9}, {<<: *t, id: t10}]
  - create: [{<<: *t, id: t11}, {<<: *t, id: t12}, {<<: *t, id: t13}]
  - expect: {t10: {mailed: [lead]}, t11: {mailed: []}}
  - override: {ticket: t12, assignee: boss}
  - wait: 2m
  - expect:
      t11: {mailed: [lead], timeline: [{kind: notified, how: digest}]}
      t12: {mailed: []}
      t13: {mailed: [lead]}
---
name: someone who is not active gets no mail, and on their return hears of what still waits
setup: workspaces/support.yaml
steps:
  - apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], notify: [lead, boss]}]}
  - person: {id: lead, active: false}
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}]
  - override: {ticket: t2, assignee: boss}
  - wait: 2m
  - expect: {t1: {mailed: [boss]}}
  - person: {id: lead, active: true}
  - expect: {t1: {mailed: [boss, lead]}, t2: {mailed: [boss]}}
