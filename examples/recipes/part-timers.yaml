name: a part-timer gets half as much, and alternate Saturdays
setup:
  groups: [support]
  types: [{id: request, statuses: [new, resolved], done: [resolved]}]
  people:
    - {id: asha, groups: [support], shifts: [{days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}]}
    - id: ben
      groups: [support]
      share: 0.5
      caps: {support: 2}
      shifts:
        - {days: [mon, wed], from: "09:00", to: "13:00"}
        - {days: [sat], from: "09:00", to: "13:00", every: 2, starting: 2027-03-08}
  rules:
    - {id: support, type: request, groups: [support], statuses: [new], roster: on-shift, pick: round-robin}
steps:
  - create: [&t {id: t1, type: request, group: support}, {<<: *t, id: t2}, {<<: *t, id: t3}, {<<: *t, id: t4}]
  - expect: {t1: asha, t2: ben, t3: asha, t4: asha}
  - at: 2027-03-13T09:00:00Z
  - create: [{<<: *t, id: t5}, {<<: *t, id: t6}]
  - expect: {t5: ben, t6: {reason: at_capacity}}
