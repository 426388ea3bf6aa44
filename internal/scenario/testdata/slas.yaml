name: a clock starts at created_at, or when its SLA is saved, and afresh on reopening
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - create: &t {id: before, type: request, group: support, created_at: 2027-02-01T00:00:00Z}
  - apply: {slas: [{id: solve, type: request, statuses: [new], within: 1h, warn: 10m, notify: [lead]}]}
  - create:
      - {<<: *t, id: imported, created_at: 2027-03-01T08:30:00Z}
      - {<<: *t, id: late}
      - {<<: *t, id: on-hold, status: on-hold}
      - {<<: *t, id: trial, test: true}
  - expect:
      before: {due_at: 2027-03-01T10:00:00Z}
      imported: {due_at: 2027-03-01T09:30:00Z}
      late: {due_at: 2027-02-01T01:00:00Z, breached: [solve], mailed: [lead]}
      on-hold: {due_at: null}
      trial: {due_at: null, breached: []}
  - wait: 5m
  - update: [{id: on-hold, status: new}, {id: late, status: resolved}, {id: before, status: resolved}]
  - expect: {on-hold: {due_at: 2027-03-01T10:05:00Z}, late: {due_at: null, breached: [solve]}, before: {timeline: [{kind: closed, met: [solve]}]}}
  - delete: before
  - expect: {before: {timeline: [{kind: deleted, met: null}]}}
  - update: {id: late, status: new}
  - expect: {late: {due_at: 2027-03-01T10:05:00Z, breached: []}}
  - apply: {slas: [{id: solve, type: request, statuses: [new], within: 2h}]}
  - expect: {imported: {due_at: 2027-03-01T10:30:00Z}}
---
name: a date is due when it ends in the calendar's zone, and each instance of a stage has its own clock
start: 2027-03-01T09:00:00Z
setup:
  calendars: [{id: mumbai, timezone: Asia/Kolkata}]
  types: [{id: episode, statuses: [open], stages: [dub], fields: [{id: air_date, kind: date}]}]
  people: [{id: ana, email: ana@example.com}]
  rules: [{id: dub, type: episode, stage: dub}]
  slas: [{id: dub, type: episode, stage: dub, due: air_date, calendar: mumbai, warn: 2h}]
steps:
  - create: [{id: e1, type: episode, fields: {air_date: 2027-03-01}}, {id: e2, type: episode}]
  - activate: {ticket: e1, stage: dub}
  - activate: {ticket: e2, stage: dub}
  - expect: {e1: {due_at: null}, e1/dub: {due_at: 2027-03-01T18:30:00Z}, e2/dub: {due_at: null}}
  - wait: 48h
  - expect:
      e1/dub:
        {breached: [dub], mailed: [ana, ana], timeline: [{kind: sla_warning, at: 2027-03-01T16:30:00Z}, {kind: sla_breached, at: 2027-03-01T18:30:00Z, sla: dub}]}
  - complete: {ticket: e1, stage: dub}
  - activate: {ticket: e1, stage: dub, fields: {air_date: 2027-03-09}}
  - expect: {e1/dub: {breached: [], due_at: 2027-03-09T18:30:00Z}}
---
name: the soonest due goes first, what is overdue before that, and what has no clock last
setup: workspaces/support.yaml
steps:
  - apply:
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, order: [{by: due_at}]}]
      slas: [{id: urgent, type: request, when: {priority: urgent}, within: 1h}, {id: low, type: request, when: {priority: low}, within: 8h}]
  - create: [&t {id: none, type: request, group: support}, {<<: *t, id: low, priority: low}, {<<: *t, id: urgent, priority: urgent}]
  - create: {<<: *t, id: overdue, priority: low, created_at: 2020-01-01T00:00:00Z}
  - apply: {people: [{id: ana, groups: [support]}]}
  - expect: {overdue: ana}
  - update: {id: overdue, status: resolved}
  - expect: {urgent: ana}
  - update: {id: urgent, status: resolved}
  - expect: {low: ana, none: null}
---
name: a breach takes back what a rule assigned, and tells its holder
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, email: ana@example.com, groups: [support]}, {id: bo, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new]}]
      slas: [{id: reply, type: request, statuses: [new], within: 1h, reclaim: true, notify: [lead]}]
  - create: &t {id: auto, type: request, group: support}
  - create: {<<: *t, id: manual, assignee: bo}
  - wait: 5h
  - expect: {auto: {assignee: bo, mailed: [ana, lead], timeline: [{kind: sla_breached}, {kind: unassigned, how: reclaimed}]}, manual: {assignee: bo, mailed: [lead]}}
---
name: a rule's calendar stops its timers and holds its mail, but not its fallback
start: 2027-03-05T16:30:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      calendars: [{id: office, hours: [{days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}]}]
      agents: [{id: bot, kind: webhook, url: "https://agents.example.com/"}]
      people: [{id: ana, email: ana@example.com, groups: [support]}, {id: bo, groups: [tier-2]}]
      rules:
        - &r {id: r, type: request, groups: [support], statuses: [new], calendar: office, reclaim: {untouched: 1h}, notify_holder: true}
        - {id: billing, type: request, groups: [billing], statuses: [new], calendar: office, notify: [lead], notify_on: each-attempt}
        - {id: overflow, type: request, groups: [billing], statuses: [new], calendar: office, after: 1h, from_groups: [tier-2]}
        - {id: incidents, type: incident, groups: [billing], statuses: [new], calendar: office, fallback: {agent: bot, after: 1h}}
  - create: [&t {id: held, type: request, group: support}, {<<: *t, id: waits, group: billing}, {id: incident, type: incident, group: billing}]
  - at: 2027-03-05T18:00:00Z
  - create: [{<<: *t, id: at-night}, {<<: *t, id: waits-at-night, group: billing}]
  - update: {id: waits, title: Hello?}
  - expect: {incident: {agent: bot}}
  - at: 2027-03-08T08:59:00Z
  - expect: {held: {assignee: ana, mailed: [ana]}, at-night: {assignee: ana, mailed: []}, waits: {mailed: [lead]}, waits-at-night: {mailed: []}}
  - at: 2027-03-08T09:29:00Z
  - expect: {held: ana, at-night: {mailed: [ana]}, waits: {assignee: null, mailed: [lead, lead]}, waits-at-night: {mailed: [lead]}}
  - wait: 1m
  - expect: {held: {reason: taken_back}, waits: bo}
---
name: a holiday keeps work away under any rule, and is no absence
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      calendars: [{id: tokyo, timezone: Asia/Tokyo, holidays: [{from: 2027-03-02}]}]
      people: [{id: ana, groups: [support], calendar: tokyo}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], reclaim: {absent: 1m}}]
  - create: &t {id: t1, type: request, group: support}
  - at: 2027-03-01T15:00:00Z
  - create: {<<: *t, id: t2}
  - at: 2027-03-02T14:59:00Z
  - expect: {t1: ana, t2: {reason: off_roster}}
  - wait: 1m
  - expect: {t2: ana}
---
name: a due field that moves takes the risk with it, and warns only once
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply: {slas: [{id: by, type: request, due: due, warn: 1h, notify: [lead]}]}
  - create: {id: t1, type: request, fields: {due: "2027-03-01T09:30:00Z"}}
  - expect: {t1: {at_risk: true}}
  - update: {id: t1, fields: {due: "2027-03-02T09:00:00Z"}}
  - expect: {t1: {at_risk: null}}
  - at: 2027-03-02T08:00:00Z
  - expect: {t1: {at_risk: true, mailed: [lead]}}
---
name: a holder's mail that waits for the opening follows edits of the calendar and the rule
start: 2027-03-06T12:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      calendars: [&office {id: office, hours: [{days: [mon, tue], from: "09:00", to: "17:00"}]}]
      people: [{id: ana, email: ana@example.com, groups: [support]}]
      rules:
        - {id: r, type: request, groups: [support], statuses: [new], calendar: office, notify_holder: true}
        - &incidents {id: incidents, type: incident, groups: [support], statuses: [new], calendar: office, notify_holder: true}
  - create: [{id: t1, type: request, group: support}, {id: i1, type: incident, group: support}]
  - apply: {calendars: [{<<: *office, holidays: [{from: 2027-03-08}]}], rules: [{<<: *incidents, notify_holder: false}]}
  - at: 2027-03-09T08:59:00Z
  - expect: {t1: {mailed: []}}
  - wait: 1m
  - expect: {t1: {mailed: [ana]}, i1: {mailed: []}}
