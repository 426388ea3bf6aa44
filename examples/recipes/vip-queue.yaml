name: VIP tickets go first, and senior people help after five minutes
setup:
  groups: [support, vip, seniors]
  types: [{id: request, statuses: [new, resolved], done: [resolved]}]
  people:
    - {id: asha, groups: [support, vip], max_active: 1}
    - {id: sam, groups: [seniors]}
  rules:
    - {id: vip, type: request, groups: [vip], statuses: [new]}
    - {id: vip-overflow, type: request, groups: [vip], statuses: [new], after: 5m, from_groups: [seniors]}
    - {id: support, type: request, groups: [support], statuses: [new], order: [{by: priority, worth: 1h}]}
steps:
  - create: {id: t1, type: request, group: support}
  - create: {id: t2, type: request, group: support, priority: urgent}
  - create: {id: v1, type: request, group: vip}
  - create: {id: v2, type: request, group: vip}
  - update: {id: t1, status: resolved}
  - expect: {v1: asha, v2: null, t2: null}
  - wait: 5m
  - expect: {v2: sam, t2: null}
