name: an override passes every filter, and the timeline says which
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], presence: online}, {id: bo, groups: [support]}, {id: gone, active: false}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], require_online: true}]
  - create: {id: t1, type: request, group: support}
  - override: {ticket: t1, assignee: bo, note: Knows the customer}
  - expect:
      t1:
        assignee: bo
        subscribers: [ana, bo]
        timeline:
          - {kind: assigned, assignee: ana, how: auto, rule: r, pick: least-loaded, actor: system}
          - {kind: assigned, assignee: bo, previous: ana, how: override, note: Knows the customer, overridden: [online]}
  - refused: {override: {ticket: t1, assignee: gone}}
  - refused: {override: {ticket: t1, assignee: nobody}}
  - refused: {override: {ticket: t9, assignee: ana}}
  - update: {id: t1, status: resolved}
  - refused: {override: {ticket: t1, assignee: ana}}
  - create: {id: t2, type: request, locked: true}
  - override: {ticket: t2, assignee: lead}
  - expect: {t2: lead}
---
name: an item that returns to the queue keeps its age
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], presence: online}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true}]
  - create: {id: t1, type: request, group: support}
  - create: {id: t2, type: request, group: support}
  - person: {id: ana, presence: away}
  - override: {ticket: t1, assignee: null}
  - expect: {t1: {reason: none_online, timeline: [{kind: unassigned, previous: ana, how: override}, {kind: waiting}]}}
  - person: {id: ana, presence: online}
  - expect: {t1: ana, t2: null}
---
name: released work goes to others, even while its holder could take it
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new]}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}]
  - update: {id: t3, status: resolved}
  - apply: {people: [{id: bo, groups: [support], max_active: 1}]}
  - release: {person: ana, note: Off sick}
  - expect:
      t1: {assignee: bo, timeline: [{kind: unassigned, previous: ana, how: released, note: Off sick}]}
      t2: null
      t3: ana
  - refused: {release: nobody}
---
name: clearing the assignee assigns again, and moving a ticket does not
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [billing]}]
      rules: [{id: r, type: request, groups: [support, billing], statuses: [new]}]
  - create: {id: t1, type: request, group: support, assignee: lead}
  - update: {id: t1, group: billing}
  - expect: {t1: {assignee: lead, timeline: [{kind: assigned, how: manual}]}}
  - update: {id: t1, assignee: null}
  - expect: {t1: bo}
---
name: a tracker's echo changes nothing, and its own change of assignee does
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new]}]
  - create: {id: t1, type: request, group: support, version: 0, assignee: null}
  - update: {id: t1, version: 0, title: Repeated}
  - update: {id: t1, version: 1, assignee: ana}
  - override: {ticket: t1, assignee: lead}
  - update: {id: t1, version: 2, assignee: ANA, priority: high}
  - expect: {t1: {assignee: lead, title: null, priority: high, version: 2}}
  - update: {id: t1, version: 18446744073709551614, assignee: null}
  - expect: {t1: bo}
  - update: {id: t1, version: 18446744073709551615, title: Last}
  - update: {id: t1, version: 9, title: Late, status: resolved}
  - expect: {t1: {title: Last, open: true}}
---
name: a late update does not bring a deleted ticket back
setup: workspaces/support.yaml
steps:
  - create: {id: t1, type: request, version: 5}
  - delete: t1
  - update: [{id: t1, type: request, version: 5}]
  - expect: {t1: {deleted: true, timeline: [{kind: created}, {kind: deleted}]}}
  - update: [{id: t1, type: request, version: 6}]
  - expect: {t1: {deleted: false, version: 6}}
