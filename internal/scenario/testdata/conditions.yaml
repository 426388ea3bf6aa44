name: each kind of value has its tests
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules:
        - id: r
          type: request
          groups: [support]
          statuses: [new]
          max_active: 50
          when:
            - {amount: [5, 9007199254740993]}
            - {day: {min: 2027-03-01, max: 2027-03-31}}
            - {hour: {max: "09:30"}}
            - {due: {min: "2027-03-01T10:00:00+01:00"}}
            - {vip: yes}
            - {customer: ACME}
            - {plan: {min: team}}
            - {size: {max: 2}}
            - {tags: vpn, topic: null}
            - {title: {contains: [Refund, ÜBER, ΟΔΟΣ]}, priority: {min: high}}
  - create:
      - &t {id: number, type: request, group: support, fields: {amount: 5.0}}
      - {<<: *t, id: long, fields: {amount: 9007199254740993}}
      - {<<: *t, id: nearly, fields: {amount: 9007199254740992}}
      - {<<: *t, id: last-day, fields: {day: 2027-03-31}}
      - {<<: *t, id: april, fields: {day: 2027-04-01}}
      - {<<: *t, id: early, fields: {hour: "9:30 am"}}
      - {<<: *t, id: late, fields: {hour: "21:00"}}
      - {<<: *t, id: on-time, fields: {due: "2027-03-01T09:00:00Z"}}
      - {<<: *t, id: vip, fields: {vip: true}}
      - {<<: *t, id: plain, fields: {vip: false, customer: acme ltd, plan: trial, size: 10}}
      - {<<: *t, id: acme, fields: {customer: " Acme "}}
      - {<<: *t, id: business, fields: {plan: business}}
      - {<<: *t, id: tagged, fields: {tags: [mac, vpn]}}
      - {<<: *t, id: topical, fields: {tags: [vpn], topic: network}}
      - {<<: *t, id: urgent, title: Frage über Geld, priority: urgent, fields: {}}
      - {<<: *t, id: greek, title: Λάθος οδος, priority: high, fields: {}}
      - {<<: *t, id: calm, title: refunds, fields: {}}
  - expect: {number: ana, long: ana, last-day: ana, early: ana, on-time: ana, vip: ana, acme: ana, business: ana, tagged: ana, urgent: ana, greek: ana}
  - expect: {nearly: &no {reason: no_rule}, april: *no, late: *no, plain: *no, topical: *no, calm: *no}
---
name: load follows cover, and a condition that is added later reads the titles that are there
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}]
      rules: [&r {id: r, type: request, groups: [support], statuses: [new], max_active: 1}]
  - create: [&t {id: t1, type: request, group: support, title: Out of office}, {<<: *t, id: t2, title: Help}, {<<: *t, id: t3, title: Help}]
  - apply: {rules: [{<<: *r, unless: {title: {contains: out of office}}}]}
  - expect: {t1: ana, t2: ana, t3: {reason: at_capacity}}
  - update: {id: t2, title: "Re: OUT OF OFFICE"}
  - expect: {t3: ana}
---
name: a field can have the name of a key, and a stage has rounds
setup:
  groups: [support]
  types: [{id: job, statuses: [new], stages: [check], fields: [{id: title, kind: text}]}]
  people: [{id: ana, roles: [junior]}, {id: bo, roles: [senior]}]
  rules:
    - {id: rework, type: job, stage: check, role: senior, when: [{instance: {min: 2}}, {fields.title: dr}]}
    - {id: first, type: job, stage: check, role: junior}
steps:
  - create: [{id: t1, type: job, title: Dr}, {id: t2, type: job, fields: {title: Dr}}]
  - activate: {ticket: t1, stage: check}
  - activate: {ticket: t2, stage: check}
  - expect: {t1/check: ana, t2/check: bo}
  - complete: {ticket: t1, stage: check}
  - activate: {ticket: t1, stage: check}
  - expect: {t1/check: bo}
---
name: triage fills only blanks, reads the ticket as it came, and skips someone who has left
setup:
  groups: [support, billing]
  types:
    - id: request
      statuses: [new, closed]
      done: [closed]
      fields: [{id: tier, kind: dropdown, options: [basic, gold], required: true}]
      triage:
        - {when: {title: {contains: invoice}}, set: {group: billing, priority: high, assignee: gone, weight: 2}}
        - {when: {priority: high}, set: {fields: {tier: gold}}}
        - {unless: {title: {contains: later}}, set: {group: support, assignee: ana}}
        - {set: {fields: {tier: basic}}}
  people: [{id: ana}, {id: bo}, {id: gone, active: false}]
steps:
  - create: {id: t1, type: request, title: Wrong invoice}
  - create: {id: t2, type: request, title: Wrong invoice, group: support, priority: low, weight: 1, assignee: bo, fields: {tier: gold}}
  - create: {id: t3, type: request, title: For later}
  - create: {id: t4, type: request, status: closed}
  - expect:
      t1:
        {group: billing, priority: high, weight: 2, assignee: ana, fields: {tier: basic},
         timeline: [{kind: created}, {kind: updated, how: triage, actor: system, changes: {group: billing}}, {kind: assigned, how: manual}]}
      t2: {group: support, priority: low, weight: 1, assignee: bo, fields: {tier: gold}, timeline: [{kind: created, changes: {weight: 1}}]}
      t3: {reason: no_group}
      t4: {group: support, assignee: null}
  - update: [{id: t3, title: An invoice}, {id: t2, title: Another invoice, priority: none}]
  - expect: {t3: {group: billing}, t2: {group: support, priority: none}}
  - update: {id: t2, group: null}
  - expect: {t2: {group: billing, priority: high, assignee: bo}}
---
name: what cannot be meant is refused with its place
setup:
  groups: [support, billing]
  calendars: [{id: office}]
  types: [&type {id: request, statuses: [new, open, closed], done: [closed], stages: [check], fields: [{id: amount, kind: number}, {id: tier, kind: radio, options: [basic, gold]}]}]
  people: [{id: ana, calendar: office}, {id: lead, email: lead@example.com}]
  rules: [&r {id: r, type: request, groups: [support], statuses: [new], when: {tier: gold}}]
  slas: [&s {id: s, type: request, within: 1h, notify: [lead]}]
steps:
  - refused: {apply: {rules: [{<<: *r, when: {amuont: 1}}]}, because: 'rules[0].when.amuont: unknown field "amuont"; did you mean "amount"?'}
  - refused: {apply: {rules: [{<<: *r, unless: [{amount: 1}, {tier: [basic, golden]}]}]}, because: 'rules[0].unless[1].tier[1]: unknown option'}
  - refused: {apply: {rules: [{<<: *r, when: {amount: {min: 5, max: 1}}}]}, because: "when.amount.min: 5 is above max"}
  - refused: {apply: {rules: [{<<: *r, when: {amount: {above: 5}}}]}, because: "when.amount.above: unknown key"}
  - refused: {apply: {rules: [{<<: *r, when: {amount: {contains: 5}}}]}, because: is for text}
  - refused: {apply: {rules: [{<<: *r, when: {title: {min: a}}}]}, because: "when.title: min and max"}
  - refused: {apply: {rules: [{<<: *r, when: {tier: []}}]}, because: empty list}
  - refused: {apply: {rules: [{<<: *r, when: {instance: 2}}]}, because: only a stage}
  - refused: {apply: {rules: [{<<: *r, when: {group: billing}}]}, because: would never hold}
  - refused: {apply: {rules: [{<<: *r, unless: {status: new}}]}, because: nothing would be covered}
  - refused: {apply: {rules: [{<<: *r, unless: {tier: GOLD}}]}, because: rules out all}
  - refused: {apply: {rules: [{<<: *r, pull: true, offer: 1m}]}, because: "rules[0].offer: does not go with pull"}
  - refused: {apply: {rules: [{<<: *r, exclude_fields: [amount]}]}, because: "exclude_fields[0]"}
  - refused: {apply: {rules: [{<<: *r, calendar: ofice}]}, because: unknown calendar}
  - refused: {apply: {types: [{<<: *type, fields: [{id: tier, kind: radio, options: [basic]}]}]}, because: would break rule "r"}
  - refused: {apply: {types: [{<<: *type, parked: [closed]}]}, because: "types[0].parked[0]"}
  - refused: {apply: {types: [{<<: *type, triage: [{set: {}}]}]}, because: "triage[0].set: needs"}
  - refused: {apply: {types: [{<<: *type, triage: [{set: {assignee: anna}}]}]}, because: "triage[0].set.assignee: unknown person"}
  - refused: {apply: {types: [{<<: *type, triage: [{set: {fields: {teir: gold}}}]}]}, because: "set.fields.teir: unknown field"}
  - refused: {apply: {calendars: [{id: office, hours: []}]}, because: never be open}
  - refused: {apply: {calendars: [{id: office, hours: [{days: [mon], from: "09:00", to: "17:00", until: 2020-01-01}]}]}, because: never be open}
  - refused: {apply: {calendars: [{id: office, holidays: [{from: 2000-01-01, to: 2999-12-31}]}]}, because: "calendars[0].holidays[0].to"}
  - refused: {apply: {calendars: [{id: office, timezone: Mars/Olympus}]}, because: "calendars[0].timezone"}
  - refused: {apply: {slas: [{<<: *s, warn: 1h}]}, because: "slas[0].warn: must be shorter"}
  - refused: {apply: {slas: [{<<: *s, due: amount}]}, because: "slas[0].due"}
  - refused: {apply: {slas: [{id: s, type: request}]}, because: needs within}
  - refused: {apply: {slas: [{<<: *s, statuses: [closed]}]}, because: done status}
  - refused: {apply: {slas: [{<<: *s, stage: check, statuses: [new]}]}, because: do not go with stage}
  - refused: {apply: {slas: [{<<: *s, notify: [ana]}]}, because: no mail address}
  - refused: {person: {id: lead, email: null}, because: SLA "s" notifies}
  - refused: {person: {id: ana, deputy: ANA}, because: their own deputy}
  - refused: {person: {id: ana, caps: {q: 2}}, because: "caps.q: unknown rule"}
  - refused: {person: {id: ana, share: 0}, because: share}
  - refused: {person: {id: ana, shifts: [{days: [sat], from: "09:00", to: "17:00", every: 2}]}, because: needs starting}
  - refused: {person: {id: ana, leave: [{from: "2027-03-17T17:00", to: "2027-03-17T13:00"}]}, because: not after the start}
  - refused: {person: {id: ana, leave: [{from: "2027-03-17T13:00:00Z"}]}, because: takes no zone}
