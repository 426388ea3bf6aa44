name: a ticket from Saturday is assigned on Monday, and is due four open hours later
start: 2027-03-06T12:00:00Z
setup:
  groups: [support]
  types: [{id: request, statuses: [new, resolved], done: [resolved]}]
  people: [{id: asha, groups: [support], calendar: office}, {id: lead, email: lead@example.com}]
  calendars:
    - {id: office, timezone: Europe/Berlin, hours: [{days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}]}
  slas:
    - {id: solve, type: request, within: 4h, calendar: office}
  rules:
    - {id: support, type: request, groups: [support], statuses: [new], roster: on-shift, calendar: office, notify: [lead], notify_after: 1h}
steps:
  - create: {id: t1, type: request, group: support}
  - expect: {t1: {reason: off_roster, due_at: 2027-03-08T12:00:00Z}}
  - at: 2027-03-08T08:00:00Z
  - expect: {t1: {assignee: asha, mailed: []}}
