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
