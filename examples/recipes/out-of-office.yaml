name: a deputy gets the tickets and the customers of someone on leave
setup:
  groups: [support]
  types: [{id: request, statuses: [new, resolved], done: [resolved], fields: [{id: customer, kind: text}]}]
  people:
    - {id: asha, groups: [support], deputy: cleo, leave: [{from: "2027-03-01T13:00", to: 2027-03-12}]}
    - {id: ben, groups: [support]}
    - {id: cleo, groups: [support]}
  rules:
    - {id: support, type: request, groups: [support], statuses: [new], prefer: {same: customer}, reclaim: {absent: 1h}}
steps:
  - create: {id: t1, type: request, group: support, assignee: asha}
  - create: {id: t2, type: request, group: support, assignee: asha, fields: {customer: acme}}
  - update: {id: t2, status: resolved}
  - at: 2027-03-01T14:00:00Z
  - create: {id: t3, type: request, group: support, fields: {customer: acme}}
  - expect: {t1: cleo, t3: cleo}
