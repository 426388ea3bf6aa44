name: work is taken from someone who has been away without a break, unless it was given by hand
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], presence: online}, {id: bo, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 2, require_online: true, reclaim: {unavailable: 5m}}]
  - create: {id: auto, type: request, group: support}
  - create: {id: manual, type: request, group: support, assignee: ana}
  - person: {id: bo, presence: online}
  - wait: 10m
  - person: {id: ana, presence: away}
  - wait: 4m
  - person: {id: ana, presence: online}
  - person: {id: ana, presence: away}
  - wait: 2m
  - person: {id: ana, presence: offline}
  - wait: 1h
  - expect:
      auto: {assignee: bo, held_since: 2027-03-01T09:19:00Z, timeline: [{kind: unassigned, previous: ana, how: reclaimed, actor: system}]}
      manual: ana
---
name: the end of a shift and leaving the group both count as unavailable, and losing a skill does not
start: 2027-03-01T16:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      people:
        - &p {id: ana, groups: [support], skills: {topic: [network]}, shifts: [{days: [mon], from: 09:00, to: 17:00}]}
        - {<<: *p, id: bo}
        - {<<: *p, id: cy}
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, skills: [topic], roster: on-shift, reclaim: {unavailable: 5m}}]
  - create: [&t {id: t1, type: request, group: support, fields: {topic: network}}, {<<: *t, id: t2}, {<<: *t, id: t3}]
  - person: {id: bo, groups: []}
  - person: {id: cy, skills: {}}
  - wait: 5m
  - expect: {t1: ana, t2: null, t3: cy}
  - at: 2027-03-01T17:04:00Z
  - expect: {t1: ana}
  - wait: 1m
  - expect: {t1: null, t3: null}
---
name: an untouched ticket goes to someone else, and an update starts the time again
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], reclaim: {untouched: 30m}}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: started}, {<<: *t, id: locked}, {<<: *t, id: overridden}]
  - update: [{id: started, status: in-progress}, {id: locked, locked: true}]
  - override: {ticket: overridden, assignee: lead}
  - wait: 20m
  - update: {id: t1, priority: high}
  - wait: 29m
  - expect: {t1: ana}
  - wait: 1m
  - expect: {t1: {reason: taken_back}, started: ana, locked: ana, overridden: lead}
  - apply: {people: [{id: bo, groups: [support]}]}
  - expect: {t1: bo}
---
name: a person with no heartbeat becomes offline
setup: workspaces/support.yaml
steps:
  - apply:
      presence_ttl: 2m
      people: [{id: ana, groups: [support], presence: online}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], require_online: true}]
  - wait: 90s
  - heartbeat: ana
  - wait: 119s
  - create: {id: t1, type: request, group: support}
  - wait: 1s
  - create: {id: t2, type: request, group: support}
  - expect: {t1: ana, t2: {reason: none_online}}
  - heartbeat: ana
  - expect: {t2: ana}
  - person: {id: ana, presence: offline}
  - heartbeat: ana
  - create: {id: t3, type: request, group: support}
  - expect: {t3: null}
  - refused: {heartbeat: nobody}
