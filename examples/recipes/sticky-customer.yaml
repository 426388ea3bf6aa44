name: a customer gets the same person again, or another after ten minutes
setup:
  groups: [support]
  types: [{id: request, statuses: [new, resolved], done: [resolved], fields: [{id: customer, kind: text}]}]
  people:
    - {id: asha, groups: [support], presence: online}
    - {id: ben, groups: [support], presence: online}
  rules:
    - {id: support, type: request, groups: [support], statuses: [new], require_online: true, prefer: {same: customer, wait: 10m}}
steps:
  - create: {id: t1, type: request, group: support, fields: {customer: acme}}
  - create: {id: t2, type: request, group: support, fields: {customer: acme}}
  - expect: {t1: asha, t2: asha}
  - person: {id: asha, presence: away}
  - create: {id: t3, type: request, group: support, fields: {customer: acme}}
  - expect: {t3: {reason: awaiting_preferred}}
  - wait: 10m
  - expect: {t3: ben}
