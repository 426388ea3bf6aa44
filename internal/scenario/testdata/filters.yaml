name: a ticket rule's cap is 5 unless set
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new]}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}, {<<: *t, id: t4}, {<<: *t, id: t5}, {<<: *t, id: t6}]
  - expect:
      t5: ana
      t6: {reason: at_capacity, timeline: [{kind: created}, {kind: waiting, reason: at_capacity, actor: system}]}
---
name: only online is online, and only active people count
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], require_online: true}]
  - create: {id: t1, type: request, group: support}
  - person: {id: ana, presence: away}
  - person: {id: ana, presence: busy}
  - person: {id: ana, presence: invisible}
  - expect: {t1: {reason: none_online}}
  - person: {id: ana, presence: online, active: false}
  - expect: {t1: {reason: no_members}}
  - person: {id: ana, active: true}
  - expect: {t1: {assignee: ana, reason: null}}
  - person: {id: ana, presence: offline, active: false, groups: []}
  - expect: {t1: ana}
---
name: load spans the rule's groups, counts locked tickets, and counts work given by hand
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support, billing], statuses: [new], max_active: 2}]
  - create: {id: b1, type: request, group: billing, assignee: ana}
  - create: {id: s1, type: request, group: support, assignee: ana, locked: true}
  - create: {id: other, type: incident, group: support, assignee: ana}
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}, {<<: *t, id: t4}, {<<: *t, id: t5}]
  - expect: {t1: {reason: at_capacity}}
  - update: {id: b1, group: tier-2}
  - expect: {b1: ana, t1: ana, t2: null}
  - update: {id: s1, test: true}
  - expect: {t2: ana, t3: null}
  - delete: t1
  - expect: {t1: {deleted: true}, t3: ana, t4: null}
  - update: {id: t2, assignee: lead}
  - expect: {t2: lead, t4: ana, t5: null}
---
name: a person's own cap counts all their open work but tests
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], max_active: 1}]
      rules: [{id: r, type: request, groups: [support], statuses: [new]}]
  - create: {id: i1, type: incident, assignee: ana}
  - create: {id: i2, type: incident, assignee: ana, test: true}
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}]
  - expect: {t1: {reason: at_capacity}}
  - update: {id: i1, status: resolved}
  - expect: {t1: ana, t2: null}
  - person: {id: ana, max_active: null}
  - expect: {t2: ana}
---
name: a reopened ticket keeps its holder and is load again
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1}]
  - create: {id: t1, type: request, group: support}
  - update: {id: t1, status: resolved}
  - create: {id: t2, type: request, group: support}
  - update: {id: t1, status: new}
  - create: {id: t3, type: request, group: support}
  - update: {id: t2, status: resolved}
  - expect: {t1: ana, t3: {reason: at_capacity}}
---
name: work given by hand takes a turn, and edits leave turns alone
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}, {id: cy, groups: [support]}]
      rules: [&r {id: r, type: request, groups: [support], statuses: [new], pick: round-robin}]
  - create: {id: i1, type: incident, assignee: ana}
  - create: {id: t1, type: request, group: support}
  - update: {id: i1, assignee: ana}
  - person: {id: bo, groups: []}
  - person: {id: bo, groups: [support]}
  - apply: {rules: [{<<: *r, max_active: 9}]}
  - create: [&t {id: t2, type: request, group: support}, {<<: *t, id: t3}, {<<: *t, id: t4}]
  - expect: {t1: bo, t2: cy, t3: ana, t4: bo}
---
name: a multi-select needs every value, and a blank field needs none
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], skills: {tags: [mac]}}, {id: bo, groups: [support], skills: {tags: [vpn]}}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], skills: [tags, topic]}]
  - create:
      - {id: t1, type: request, group: support, fields: {tags: [mac, vpn]}}
      - {id: t2, type: request, group: support, fields: {tags: [vpn]}}
      - {id: t3, type: request, group: support, fields: {tags: []}}
      - {id: t4, type: request, group: support, fields: {topic: network}}
  - expect: {t1: {reason: no_skill}, t2: bo, t3: ana, t4: {reason: no_skill}}
  - person: {id: bo, skills: {tags: [vpn, mac]}}
  - update: {id: t4, fields: {topic: null}}
  - expect: {t1: bo, t4: ana}
---
name: the reason is judged over all the rule's groups, and comes from the last rule
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: bo, groups: [billing], roles: [agent], ready: true}]
      rules: [{id: r, type: request, groups: [support, billing], statuses: [new], role: Agent, require_ready: true, require_online: true}]
  - create: {id: t1, type: request, group: support}
  - expect: {t1: {reason: no_members}}
  - apply: {people: [{id: ana, groups: [support]}]}
  - expect: {t1: {reason: none_online}}
  - person: {id: bo, presence: online}
  - expect: {t1: {reason: group_unavailable}}
  - apply: {rules: [{id: last, type: request, groups: [support], statuses: [new], role: senior}]}
  - expect: {t1: {reason: no_role}}
---
name: an earlier rule is served before a later one, whatever the age
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support, billing], max_active: 1}]
      rules:
        - {id: first, type: request, groups: [billing], statuses: [new], require_online: true}
        - {id: second, type: request, groups: [support], statuses: [new], require_online: true}
  - create: {id: s1, type: request, group: support, priority: urgent}
  - create: {id: b1, type: request, group: billing}
  - person: {id: ana, presence: online}
  - expect: {b1: ana, s1: null}
