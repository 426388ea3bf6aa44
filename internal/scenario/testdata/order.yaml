name: numbers sort by value, and a blank is last when ascending too
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: amount, direction: asc}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {amount: 10}}
      - {id: first, type: request, group: support, fields: {amount: 9.5}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: a negative number still comes before a blank
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: amount}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {amount: -10}}
      - {id: first, type: request, group: support, fields: {amount: -9}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: numbers too large for a float keep their order
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: amount}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {amount: 9007199254740992}}
      - {id: first, type: request, group: support, fields: {amount: 9007199254740993}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: dates sort latest first unless the rule says asc
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: day}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {day: 1969-12-31}}
      - {id: first, type: request, group: support, fields: {day: 2027-01-02}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: times sort by the clock
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: hour, direction: asc}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {hour: "10:00"}}
      - {id: first, type: request, group: support, fields: {hour: "09:30"}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: timestamps sort as instants across zones
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: due, direction: asc}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {due: "2027-03-01T08:00:00Z"}}
      - {id: first, type: request, group: support, fields: {due: "2027-03-01T12:00:00+05:30"}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: true comes first, and false is not blank
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: vip}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {vip: false}}
      - {id: first, type: request, group: support, fields: {vip: true}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: text sorts without regard to case
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: customer, direction: asc}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {customer: Zenith}}
      - {id: first, type: request, group: support, fields: {customer: acme}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: a radio field sorts as its options are listed
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: plan, direction: asc}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {plan: business}}
      - {id: first, type: request, group: support, fields: {plan: trial}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: a segmented field sorts as its options are listed
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: size}]}]
  - create:
      - {id: blank, type: request, group: support}
      - {id: second, type: request, group: support, fields: {size: 2}}
      - {id: first, type: request, group: support, fields: {size: 10}}
  - person: {id: ana, presence: online}
  - expect: {first: ana}
  - delete: first
  - expect: {second: ana, blank: null}
---
name: age is created_at, then arrival, across all the rule's groups
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support, billing]}]
      rules: [{id: r, type: request, groups: [support, billing], statuses: [new], max_active: 1, require_online: true}]
  - create: {id: z, type: request, group: billing, created_at: 2020-01-02T00:00:00Z}
  - create: {id: a, type: request, group: support, created_at: 2020-01-02T00:00:00Z, priority: urgent}
  - create: {id: old, type: request, group: support, created_at: 2020-01-01T00:00:00Z}
  - person: {id: ana, presence: online}
  - expect: {old: ana}
  - delete: old
  - expect: {z: ana, a: null}
---
name: a batch settles once, in order, and an update moves a ticket in the queue
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1, order: [{by: priority}]}]
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2, priority: high}, {<<: *t, id: t3, priority: low}]
  - expect: {t2: ana}
  - update: [{id: t2, status: resolved}, {id: t1, priority: medium}]
  - expect: {t1: ana, t3: null}
---
name: the order skips a field that has left the type, and follows options that are listed anew
setup:
  groups: [support]
  types:
    - id: job
      statuses: [new]
      fields: [{id: amount, kind: number}, {id: tier, kind: dropdown, options: [silver, gold]}]
  people: [{id: ana, groups: [support]}]
  rules: [{id: r, type: job, groups: [support], statuses: [new], max_active: 1, require_online: true, order: [{by: amount}, {by: tier}]}]
steps:
  - create: {id: t1, type: job, group: support, fields: {amount: 9, tier: gold}}
  - create: {id: t2, type: job, group: support, fields: {amount: 1, tier: silver}}
  - apply: {types: [{id: job, statuses: [new], fields: [{id: tier, kind: dropdown, options: [gold, silver]}]}]}
  - person: {id: ana, presence: online}
  - expect: {t2: ana, t1: null}
