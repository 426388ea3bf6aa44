name: a ticket that moves to another group is reclaimed by that group's rule
setup:
  groups: [support, billing]
  types: [{id: request, statuses: [new, closed], done: [closed]}]
  people: [{id: ana, groups: [support]}, {id: bo, groups: [billing]}]
  rules:
    - {id: support, type: request, groups: [support], statuses: [new]}
    - {id: billing, type: request, groups: [billing], statuses: [new], reclaim: {unavailable: 1m}}
steps:
  - create: {id: t1, type: request, group: support}
  - update: {id: t1, group: billing}
  - expect: {t1: ana}
  - wait: 61s
  - expect: {t1: bo}
---
name: an ignored ticket goes round everyone, not between the two least loaded
setup:
  groups: [support]
  types: [{id: request, statuses: [new, closed], done: [closed]}]
  people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}, {id: cy, groups: [support]}]
  rules: [{id: r, type: request, groups: [support], statuses: [new], reclaim: {untouched: 10m}}]
steps:
  - create: {id: busy, type: request, group: support, assignee: cy}
  - create: {id: t1, type: request, group: support}
  - wait: 11m
  - expect: {t1: bo}
  - wait: 10m
  - expect: {t1: cy}
---
name: the only specialist gets an untouched ticket back after a rest
setup:
  groups: [support]
  types: [{id: request, statuses: [new, closed], done: [closed]}]
  people: [{id: ana, groups: [support]}]
  rules: [{id: r, type: request, groups: [support], statuses: [new], reclaim: {untouched: 1h}}]
steps:
  - create: {id: t1, type: request, group: support}
  - wait: 90m
  - expect: {t1: {assignee: null, reason: taken_back}}
  - wait: 1h
  - expect: {t1: ana}
---
name: a ticket is not reopened to someone who has left
setup:
  groups: [support]
  types: [{id: request, statuses: [new, closed], done: [closed]}]
  people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}]
  rules: [{id: r, type: request, groups: [support], statuses: [new]}]
steps:
  - create: {id: t1, type: request, group: support}
  - update: {id: t1, status: closed}
  - person: {id: ana, active: false}
  - update: {id: t1, status: new}
  - expect: {t1: bo}
---
name: when leave begins, work given by hand goes to the deputy
setup:
  groups: [support]
  types: [{id: request, statuses: [new, closed], done: [closed]}]
  people:
    - {id: cy, groups: [support]}
    - {id: bo, groups: [support]}
    - {id: ana, groups: [support], deputy: cy, leave: [{from: 2027-03-02, to: 2027-03-16}]}
  rules: [{id: r, type: request, groups: [support], statuses: [new], reclaim: {absent: 5m}}]
steps:
  - create: {id: t1, type: request, group: support, assignee: ana}
  - at: 2027-03-02T00:04:00Z
  - expect: {t1: ana}
  - at: 2027-03-02T00:06:00Z
  - expect: {t1: cy}
---
name: a holder transfers to a colleague with room, to a group, or back
setup:
  groups: [support, billing]
  types: [{id: request, statuses: [new, closed], done: [closed]}]
  people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}, {id: cy, groups: [billing]}]
  rules: [{id: r, type: request, groups: [support, billing], statuses: [new], max_active: 1}]
steps:
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}]
  - refused: {transfer: {ticket: t1, person: ana, to: bo}}
  - refused: {transfer: {ticket: t1, person: bo, group: billing}}
  - transfer: {ticket: t2, person: bo, group: billing}
  - transfer: {ticket: t1, person: ana, to: bo, note: knows the customer}
  - expect: {t2: cy, t1: {assignee: bo, timeline: [{kind: assigned, how: transfer}]}}
  - transfer: {ticket: t2, person: cy}
  - expect: {t2: null}
---
name: a transfer names the filter that refuses it, and passes pull
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], presence: online}, {id: bo, groups: [support]}, {id: cy}, {id: gone, active: false}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], require_online: true, pull: true}]
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}]
  - next: ana
  - refused: {transfer: {ticket: t1, person: ana, to: bo}, because: online filter}
  - refused: {transfer: {ticket: t1, person: ana, to: cy}, because: group filter}
  - refused: {transfer: {ticket: t1, person: ana, to: ana}, because: holds it already}
  - refused: {transfer: {ticket: t1, person: ana, to: bo, group: billing}, because: not both}
  - refused: {transfer: {ticket: t1, person: ana, group: biling}, because: unknown group}
  - refused: {transfer: {ticket: t2, to: ana}, because: no holder}
  - person: {id: bo, presence: online}
  - transfer: {ticket: t1, to: bo}
  - update: {id: t1, status: on-hold}
  - refused: {transfer: {ticket: t1, person: bo, to: gone}, because: not active}
  - transfer: {ticket: t1, person: bo, to: cy}
  - expect: {t1: cy}
---
name: what is handed back keeps its age, and may return once another has held it
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}]
  - transfer: {ticket: t1, person: ana}
  - apply: {people: [{id: bo, groups: [support]}]}
  - expect: {t1: bo, t2: ana}
  - update: {id: t2, status: resolved}
  - update: {id: t3, status: resolved}
  - transfer: {ticket: t1, person: bo}
  - expect: {t1: ana}
---
name: a deputy goes first for what is released, and stands in under prefer
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], deputy: cy}, {id: bo, groups: [support]}, {id: cy, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], prefer: {same: customer}}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2, assignee: ana, status: on-hold, fields: {customer: acme}}]
  - update: {id: t2, status: resolved}
  - create: {<<: *t, id: busy, assignee: cy}
  - override: {ticket: t1, assignee: ana}
  - release: ana
  - expect: {t1: {assignee: cy, timeline: [{kind: assigned, note: the deputy of ana}]}}
  - person: {id: ana, active: false}
  - create: {<<: *t, id: t3, fields: {customer: acme}}
  - expect: {t3: cy}
---
name: someone whom from_groups brought in is not reclaimed from as an outsider
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [tier-2]}]
      rules:
        - {id: own, type: request, groups: [support], statuses: [new, in-progress], reclaim: {unavailable: 1m}}
        - {id: overflow, type: request, groups: [support], statuses: [new], from_groups: [tier-2]}
  - create: {id: t1, type: request, group: support}
  - update: {id: t1, status: in-progress}
  - wait: 1h
  - expect: {t1: ana}
  - person: {id: ana, groups: []}
  - wait: 1m
  - expect: {t1: null}
---
name: an ignored ticket reaches those whom a later rule brings in, however short its rest
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [tier-2]}]
      rules:
        - {id: own, type: request, groups: [support], statuses: [new], reclaim: {untouched: 10m}}
        - {id: overflow, type: request, groups: [support], statuses: [new], after: 15m, from_groups: [tier-2]}
  - create: {id: t1, type: request, group: support}
  - wait: 25m
  - expect: {t1: bo}
---
name: a transferred ticket is still reclaimed, also by a rule with after if no other covers it
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}, {id: cy, groups: [billing]}]
      rules:
        - {id: support, type: request, groups: [support], statuses: [new]}
        - {id: billing, type: request, groups: [billing], statuses: [new], after: 5m, reclaim: {unavailable: 1m}}
  - create: {id: t1, type: request, group: support}
  - transfer: {ticket: t1, person: ana, to: bo}
  - update: {id: t1, group: billing}
  - wait: 6m
  - expect: {t1: cy}
---
name: triage does not undo a hand-back
setup:
  types: [{id: request, statuses: [new], triage: [{set: {assignee: ana}}]}]
  people: [{id: ana}]
steps:
  - create: {id: t1, type: request}
  - transfer: {ticket: t1, person: ana}
  - update: {id: t1, title: Hello}
  - expect: {t1: null}
