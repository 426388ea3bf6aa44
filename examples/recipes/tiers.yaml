name: urgent enterprise tickets go to the seniors, and tier 1 passes on what it cannot solve
setup:
  groups: [tier-1, tier-2]
  types:
    - id: request
      statuses: [new, resolved]
      done: [resolved]
      fields: [{id: plan, kind: dropdown, options: [basic, enterprise]}]
      triage: [{set: {group: tier-1}}]
  people: [{id: asha, groups: [tier-1]}, {id: sam, groups: [tier-2]}]
  rules:
    - {id: seniors, type: request, groups: [tier-1], statuses: [new], when: {priority: urgent, plan: enterprise}, from_groups: [tier-2]}
    - {id: support, type: request, groups: [tier-1, tier-2], statuses: [new]}
steps:
  - create: {id: t1, type: request, priority: urgent, fields: {plan: enterprise}}
  - create: {id: t2, type: request, priority: urgent, fields: {plan: basic}}
  - expect: {t1: sam, t2: asha}
  - transfer: {ticket: t2, person: asha, group: tier-2, note: Needs the database}
  - expect: {t2: sam}
