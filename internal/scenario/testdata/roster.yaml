name: a shift hands out work at its start, though the clock jumps past its end
start: 2027-03-01T00:00:00Z
setup: workspaces/studio.yaml
steps:
  - apply:
      people: [{id: ana, shifts: [{date: 2027-03-03, from: 09:00, to: 10:00}]}]
      rules: [{id: dub, type: episode, stage: dub, roster: on-shift}]
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: dub}
  - at: 2027-03-10T09:30:00Z
  - activate: {ticket: e1, stage: "dub:late"}
  - expect: {e1/dub: {assignee: ana, held_since: 2027-03-03T09:00:00Z}, "e1/dub:late": {reason: off_roster}}
---
name: a night shift is an hour shorter when the clocks go forward
start: 2027-03-14T10:59:00Z
setup: workspaces/studio.yaml
steps:
  - apply:
      people: [{id: ana, timezone: America/Chicago, shifts: [{days: [sat], from: 22:00, to: 06:00}]}]
      rules: [{id: dub, type: episode, stage: dub, roster: on-shift}]
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: dub}
  - wait: 1m
  - activate: {ticket: e1, stage: "dub:late"}
  - expect: {e1/dub: ana, "e1/dub:late": null}
  - at: 2027-03-22T00:00:00Z
  - expect: {"e1/dub:late": {held_since: 2027-03-21T03:00:00Z}}
---
name: a shift that ends when it starts lasts a day
start: 2027-03-02T07:59:00Z
setup: workspaces/studio.yaml
steps:
  - apply:
      people: [{id: ana, shifts: [{days: [Mon], from: 08:00, to: 08:00}]}]
      rules: [{id: dub, type: episode, stage: dub, roster: on-shift}]
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: dub}
  - wait: 1m
  - activate: {ticket: e1, stage: "dub:late"}
  - expect: {e1/dub: ana, "e1/dub:late": null}
---
name: leave and marks belong to the date on which a shift starts
start: 2027-03-02T01:00:00Z
setup: workspaces/studio.yaml
steps:
  - apply:
      people:
        - {id: ana, roles: [voice], shifts: &nights [{days: [mon, tue], from: 22:00, to: 06:00}], leave: [{from: 2027-03-01, to: 2027-03-01}]}
        - {id: bo, roles: [voice], shifts: *nights, attendance: {2027-03-01: absent, 2027-03-02: present}}
        - {id: cy, roles: [voice], shifts: *nights, leave: [{from: 2027-03-02, to: 2027-03-05}]}
      rules: [{id: dub, type: episode, stage: dub, role: voice, max_active: 1}]
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "dub:1"}
  - activate: {ticket: e1, stage: "dub:2"}
  - expect: {"e1/dub:1": cy, "e1/dub:2": null}
  - at: 2027-03-02T07:00:00Z
  - expect: {"e1/dub:2": {assignee: ana, held_since: 2027-03-02T06:00:00Z}}
---
name: leave removes a person under every rule, until midnight in their zone
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], timezone: Asia/Kolkata, leave: [{from: 2027-03-01, to: 2027-03-02}], attendance: {2027-03-03: absent}}]
      rules: [{id: r, type: request, groups: [support], statuses: [new]}]
  - create: {id: t1, type: request, group: support}
  - expect: {t1: {reason: off_roster}}
  - person: {id: ana, attendance: {2027-03-01: present}}
  - at: 2027-03-05T00:00:00Z
  - expect: {t1: {assignee: ana, held_since: 2027-03-03T18:30:00Z}}
---
name: a mark is needed for each shift, and can be taken back
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], shifts: [{days: [mon, tue, wed], from: 10:00, to: 18:00}], attendance: {2027-03-01: present, 2027-03-03: present}}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], roster: present}]
  - create: {id: t1, type: request, group: support}
  - person: {id: ana, attendance: {2027-03-01: null}}
  - wait: 72h
  - expect: {t1: {assignee: ana, held_since: 2027-03-03T10:00:00Z}}
---
name: a roster that makes no sense is refused
setup: workspaces/support.yaml
steps:
  - refused: {person: {id: lead, timezone: Asia/Kolkatta}, because: timezone}
  - refused: {person: {id: lead, timezone: Local}, because: timezone}
  - refused: {person: {id: lead, shifts: [{days: [mnd], from: 09:00, to: 17:00}]}, because: days}
  - refused: {person: {id: lead, shifts: [{days: [mon], from: 25:00, to: 17:00}]}, because: from}
  - refused: {person: {id: lead, shifts: [{days: [mon], from: 09:00}]}, because: to}
  - refused: {person: {id: lead, shifts: [{from: 09:00, to: 17:00}]}, because: days}
  - refused: {person: {id: lead, shifts: [{days: [mon], date: 2027-03-01, from: 09:00, to: 17:00}]}, because: date}
  - refused: {person: {id: lead, leave: [{from: 2027-03-05, to: 2027-03-01}]}, because: leave}
  - refused: {person: {id: lead, attendance: {2027-13-01: present}}, because: attendance}
  - refused: {person: {id: lead, attendance: {2027-03-01: here}}, because: attendance}
