name: triage sorts a ticket, and a condition sends it to the seniors
setup:
  groups: [support, billing, seniors]
  types:
    - id: request
      statuses: [new, closed]
      done: [closed]
      fields: [{id: amount, kind: number}, {id: labels, kind: tags}]
      triage:
        - {when: {title: {contains: [refund]}}, set: {group: billing, priority: high}}
        - {set: {group: support}}
  people: [{id: ana, groups: [support]}, {id: bo, groups: [billing]}, {id: cy, groups: [seniors]}]
  rules:
    - {id: large, type: request, groups: [billing], statuses: [new], when: {amount: {min: 1000}}, from_groups: [seniors]}
    - {id: rest, type: request, groups: [support, billing], statuses: [new], unless: {labels: spam}}
steps:
  - create: {id: t1, type: request, title: Cannot sign in}
  - create: {id: t2, type: request, title: REFUND please, fields: {amount: 999}}
  - create: {id: t3, type: request, title: A refund, priority: low, fields: {amount: 1000}}
  - create: {id: t4, type: request, fields: {labels: [never-seen, Spam]}}
  - expect: {t1: ana, t2: {assignee: bo, priority: high}, t3: {assignee: cy, priority: low}, t4: {reason: no_rule}}
---
name: a weekend is no reason to mail the lead
start: 2027-03-06T12:00:00Z
setup:
  groups: [support]
  calendars: [{id: office, hours: [{days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}], holidays: [{from: 2027-03-08}]}]
  types: [{id: request, statuses: [new, closed], done: [closed]}]
  people: [{id: ana, groups: [support], calendar: office}, {id: lead, email: lead@example.com}]
  rules: [{id: r, type: request, groups: [support], statuses: [new], calendar: office, roster: on-shift, notify: [lead], notify_after: 1h}]
steps:
  - create: {id: t1, type: request, group: support}
  - at: 2027-03-08T16:00:00Z
  - expect: {t1: {reason: off_roster, mailed: []}}
  - at: 2027-03-09T09:00:00Z
  - expect: {t1: {assignee: ana, mailed: []}}
---
name: an SLA counts open hours, pauses while pending, warns and then breaches
start: 2027-03-05T15:00:00Z
setup:
  groups: [support]
  calendars: [{id: office, hours: [{days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}]}]
  types: [{id: request, statuses: [new, pending, closed], done: [closed]}]
  people: [{id: ana, groups: [support]}, {id: lead, email: lead@example.com}]
  rules: [{id: r, type: request, groups: [support], statuses: [new]}]
  slas: [{id: solve, type: request, statuses: [new], within: 4h, calendar: office, warn: 30m, notify: [lead]}]
steps:
  - create: {id: t1, type: request, group: support}
  - expect: {t1: {assignee: ana, due_at: "2027-03-08T11:00:00Z"}}
  - at: 2027-03-08T10:00:00Z
  - update: {id: t1, status: pending}
  - at: 2027-03-09T09:00:00Z
  - update: {id: t1, status: new}
  - expect: {t1: {due_at: "2027-03-09T10:00:00Z", mailed: []}}
  - wait: 2h
  - expect: {t1: {assignee: ana, breached: [solve], mailed: [lead, lead], timeline: [{kind: sla_warning}, {kind: sla_breached}]}}
---
name: alternate Saturdays, and an afternoon off
start: 2027-03-06T10:00:00Z
setup:
  groups: [support]
  types: [{id: request, statuses: [new, closed], done: [closed]}]
  people:
    - id: ana
      groups: [support]
      shifts: [{days: [sat], from: "09:00", to: "17:00", every: 2, starting: 2027-03-01}]
      leave: [{from: "2027-03-06T13:00", to: "2027-03-06T17:00"}]
  rules: [{id: r, type: request, groups: [support], statuses: [new], roster: on-shift}]
steps:
  - create: {id: t1, type: request, group: support}
  - at: 2027-03-06T14:00:00Z
  - create: {id: t2, type: request, group: support}
  - at: 2027-03-13T16:00:00Z
  - expect: {t1: ana, t2: {reason: off_roster}}
  - at: 2027-03-20T09:00:00Z
  - expect: {t2: ana}
---
name: a senior's cap under a rule, and parked tickets
setup:
  groups: [support]
  types: [{id: request, statuses: [new, pending, closed], done: [closed], parked: [pending]}]
  people: [{id: ana, groups: [support], caps: {chat: 2}, max_active: 2}]
  rules: [{id: chat, type: request, groups: [support], statuses: [new], max_active: 1}]
steps:
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}, {id: t3, type: request, group: support}]
  - expect: {t2: ana, t3: {reason: at_capacity}}
  - update: {id: t1, status: pending}
  - expect: {t3: ana}
---
name: wrap-up holds the slot
setup:
  groups: [support]
  types: [{id: request, statuses: [new, closed], done: [closed]}]
  people: [{id: ana, groups: [support]}]
  rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, wrap_up: 30s}]
steps:
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}]
  - update: {id: t1, status: closed}
  - expect: {t2: {reason: wrapping_up}}
  - wait: 30s
  - expect: {t2: ana}
---
name: a reviewer pulls the most urgent change that is not their own
setup:
  groups: [core]
  types: [{id: change, statuses: [open, merged], done: [merged], fields: [{id: author, kind: text}]}]
  people: [{id: ana, groups: [core]}]
  rules: [{id: r, type: change, groups: [core], statuses: [open], pull: true, exclude_fields: [author], order: [{by: priority}]}]
steps:
  - create:
      - {id: c1, type: change, group: core, priority: low}
      - {id: c2, type: change, group: core, priority: high, fields: {author: an-outsider}}
      - {id: c3, type: change, group: core, priority: urgent, fields: {author: Ana}}
  - expect: {c2: {reason: awaiting_pull}}
  - next: ana
  - expect: {c1: null, c2: ana, c3: null}
