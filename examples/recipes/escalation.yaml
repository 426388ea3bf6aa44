name: an unanswered ticket warns, moves on, and then reaches the manager
setup:
  groups: [support]
  types: [{id: request, statuses: [new, in-progress, resolved], done: [resolved]}]
  people:
    - {id: asha, email: asha@example.com, groups: [support]}
    - {id: ben, groups: [support]}
    - {id: manager, email: manager@example.com}
  slas:
    - {id: reply, type: request, statuses: [new], within: 1h, warn: 15m, reclaim: true}
    - {id: last-call, type: request, statuses: [new], within: 2h, notify: [manager]}
  rules:
    - {id: support, type: request, groups: [support], statuses: [new, in-progress], order: [{by: due_at}]}
steps:
  - create: {id: t1, type: request, group: support}
  - wait: 45m
  - expect: {t1: {assignee: asha, mailed: [asha]}}
  - wait: 15m
  - expect: {t1: {assignee: ben, breached: [reply]}}
  - wait: 1h
  - expect: {t1: {breached: [reply, last-call], mailed: [asha, asha, manager]}}
