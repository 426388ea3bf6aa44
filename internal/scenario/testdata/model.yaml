name: names ignore case and spaces, and ticket ids do not
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: Ana, groups: [" SUPPORT "]}]
      rules: [{id: r, type: Request, groups: [Support], statuses: [NEW], max_active: 1}]
  - create: {id: t1, type: " REQUEST", group: support, status: New, priority: HIGH, fields: {Topic: " Network "}}
  - create: {id: T1, type: request, group: support}
  - expect: {t1: {assignee: ana, priority: high, fields: {topic: network}}, T1: {reason: at_capacity}}
  - apply: {rules: [{id: " R ", type: request, groups: [support], statuses: [new], max_active: 2}]}
  - expect: {T1: ana}
---
name: an unknown name is refused with the nearest known one
setup: workspaces/support.yaml
steps:
  - refused: {create: {id: t1, type: reqest}, because: '"request"'}
  - refused: {create: {id: t1, type: request, group: suport}, because: '"support"'}
  - refused: {create: {id: t1, type: request, status: resolvd}, because: '"resolved"'}
  - refused: {create: {id: t1, type: request, assignee: led}, because: '"lead"'}
  - refused: {create: {id: t1, type: request, priority: hihg}, because: '"high"'}
  - refused: {create: {id: t1, type: request, fields: {topic: netwrk}}, because: '"network"'}
  - refused: {create: {id: t1, type: request, fields: {tags: [mac, vpm]}}, because: '"vpn"'}
  - refused: {create: {id: t1, type: request, titel: x}, because: '"title"'}
  - refused: {person: {id: led, ready: true}, because: '"lead"'}
  - refused: {person: {id: lead, groups: [biling]}, because: '"billing"'}
  - refused: {person: {id: lead, presence: onlin}, because: '"online"'}
  - refused: {person: {id: lead, skills: {topik: [network]}}, because: '"topic"'}
  - refused: {person: {id: lead, skills: {topic: [netwrk]}}, because: '"network"'}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], order: [{by: amont}]}]}, because: '"amount"'}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], skills: [topik]}]}, because: '"topic"'}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], pick: roundrobin}]}, because: '"round-robin"'}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], fallback: {agent: nobody}}]}, because: agent}
  - refused: {apply: {rules: [{id: r, type: request, stage: dub}]}, because: stage}
  - expect: {t1: null}
---
name: a value must be of its field's kind, and an undeclared field is kept as given
setup: workspaces/support.yaml
steps:
  - refused: {create: {id: t1, type: request, fields: {amount: lots}}, because: amount}
  - refused: {create: {id: t1, type: request, fields: {day: 2027-02-30}}, because: day}
  - refused: {create: {id: t1, type: request, fields: {hour: "25:00"}}, because: hour}
  - refused: {create: {id: t1, type: request, fields: {due: tomorrow}}, because: due}
  - refused: {create: {id: t1, type: request, fields: {vip: perhaps}}, because: vip}
  - refused: {create: {id: t1, type: request, fields: {topic: [network, storage]}}, because: topic}
  - refused: {create: {id: t1, type: request, title: "a\0b"}, because: title}
  - refused: {create: {id: t1, type: request, fields: {other: ["a\0b"]}}, because: NUL}
  - create: {id: t1, type: request, fields: {size: 10, customer: 007, vip: yes, tags: [VPN], other: {big: 12345678901234567890123}}}
  - expect: {t1: {fields: {size: "10", customer: "007", vip: true, tags: [vpn], other: {big: 12345678901234567890123}}}}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], order: [{by: other}]}]}}
---
name: a required field can be neither left out nor cleared
setup:
  types: [{id: job, statuses: [open], fields: [{id: site, kind: text, required: true}]}]
steps:
  - refused: {create: {id: j1, type: job}, because: site}
  - refused: {create: {id: j1, type: job, fields: {site: ""}}, because: site}
  - create: {id: j1, type: job, fields: {site: Pune}}
  - refused: {update: {id: j1, fields: {site: null}}, because: site}
  - refused: {update: {id: j1, fields: null}, because: site}
  - update: {id: j1, title: Still fine}
---
name: an update keeps what it leaves out, and null clears
setup: workspaces/support.yaml
steps:
  - create: {id: t1, type: request, title: Help, group: billing, priority: high, fields: {amount: 5, customer: Acme}}
  - update: {id: t1, fields: {amount: null, vip: true}}
  - expect: {t1: {title: Help, status: new, priority: high, reason: no_rule, fields: {amount: null, customer: Acme, vip: true}}}
  - update: {id: t1, title: null, group: null, priority: null}
  - expect: {t1: {title: null, group: null, priority: none, reason: no_group}}
  - refused: {create: {id: t1, type: request}}
  - refused: {update: {id: t2, title: Unknown}}
  - refused: {delete: t2}
  - refused: {create: {id: t2}, because: type}
  - refused: {create: {type: request}, because: id}
---
name: a ticket id is any printable text
setup: workspaces/studio.yaml
steps:
  - apply: {rules: [{id: dub, type: episode, stage: dub}]}
  - create: [{id: "acme/app#12", type: episode}, {id: "50% off? ü", type: episode}, {id: 007, type: episode}, {id: batch, type: episode}]
  - activate: {ticket: "acme/app#12", stage: "Dub:Hindi"}
  - update: {id: "50% off? ü", title: One}
  - update: {id: batch, title: Two}
  - expect: {"acme/app#12/dub:hindi": lead, "acme/app#12": null, "50% off? ü": {title: One}, 007: {id: "007"}, batch: {title: Two}}
  - refused: {create: {id: "a\nb", type: episode}}
---
name: the first reason that applies is the one given
setup: workspaces/support.yaml
steps:
  - create: {id: t1, type: request, status: resolved, test: true, locked: true}
  - expect: {t1: {reason: done, open: false}}
  - update: {id: t1, status: new}
  - expect: {t1: {reason: test, open: true}}
  - update: {id: t1, test: false}
  - expect: {t1: {reason: locked}}
  - update: {id: t1, locked: false}
  - expect: {t1: {reason: no_group}}
  - update: {id: t1, group: support}
  - expect: {t1: {reason: no_rule}}
---
name: spaces go in order of id, and a file that lists a whole space sets its order
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}, {id: cy, groups: [support]}]
      rules:
        - {id: for-ana, space: zeta, type: request, groups: [support], statuses: [new], exclude: [bo, cy]}
        - &bo {id: for-bo, space: Alpha, type: request, groups: [support], statuses: [new], exclude: [ana, cy]}
  - apply: {rules: [&cy {id: for-cy, space: alpha, type: request, groups: [support], statuses: [new], exclude: [ana, bo]}]}
  - create: {id: t1, type: request, group: support}
  - apply: {rules: [*cy, *bo]}
  - create: {id: t2, type: request, group: support}
  - apply: {rules: [*cy]}
  - create: {id: t3, type: request, group: support}
  - expect: {t1: bo, t2: cy, t3: cy}
---
name: a rule that makes no sense is refused
setup: workspaces/support.yaml
steps:
  - refused: {apply: {rules: [{id: r, type: request, statuses: [new]}]}, because: groups}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support]}]}, because: statuses}
  - refused: {apply: {rules: [{id: r, groups: [support], statuses: [new]}]}, because: type}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [resolved]}]}, because: resolved}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: -1}]}, because: max_active}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], order: [{by: priority}, {by: Priority}]}]}}
  - refused: {apply: {rules: [&r {id: r, type: request, groups: [support], statuses: [new]}, *r]}}
  - refused: {apply: {types: [{id: job, statuses: []}]}, because: statuses}
  - refused: {apply: {types: [{id: job, statuses: [open], done: [shut]}]}, because: shut}
  - refused: {apply: {types: [{id: job, statuses: [open], fields: [{id: f, kind: dropdown}]}]}, because: options}
  - refused: {person: {id: lead, max_active: 0}, because: max_active}
  - refused: {person: {id: lead, email: not an address}, because: email}
---
name: what a rule or an open item uses cannot be removed
setup:
  groups: [support, billing]
  types:
    - &job {id: job, statuses: [new, busy, stuck, done], done: [done], stages: [check, fix], fields: [{id: topic, kind: dropdown, options: [a]}]}
  people: [&lead {id: lead, email: lead@example.com}]
  rules:
    - &first {id: first, type: job, groups: [support], statuses: [new, busy], skills: [topic], notify: [lead]}
    - &second {id: second, type: job, stage: check}
steps:
  - create: {id: job-1, type: job, group: billing, status: stuck}
  - activate: {ticket: job-1, stage: fix}
  - refused: {apply: {types: [{<<: *job, statuses: [new, stuck, done]}]}, because: first}
  - refused: {apply: {types: [{<<: *job, statuses: [new, busy, done]}]}, because: job-1}
  - refused: {apply: {types: [{<<: *job, stages: [fix]}]}, because: second}
  - refused: {apply: {types: [{<<: *job, stages: [check]}]}, because: job-1}
  - refused: {apply: {types: [{<<: *job, fields: []}]}, because: first}
  - refused: {apply: {prune: true, groups: [billing], types: [*job], people: [*lead], rules: [*first, *second]}, because: support}
  - refused: {apply: {prune: true, groups: [support], types: [*job], people: [*lead], rules: [*first, *second]}, because: job-1}
  - refused: {person: {id: lead, email: null}, because: first}
  - update: {id: job-1, status: done}
  - apply: {prune: true, groups: [support], types: [{<<: *job, statuses: [new, busy, done], stages: [check]}], people: [*lead], rules: [*first]}
  - refused: {create: {id: job-2, type: job, group: billing}}
---
name: a file is all or nothing, merges people, and settles once
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support], presence: online, max_active: 1}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], require_online: true}]
  - create: [{id: t1, type: request, group: support}, {id: t2, type: request, group: support}, {id: t3, type: request, group: support}]
  - refused: {apply: {groups: [sales], people: [{id: ana, max_active: 9}, {id: bo, groups: [nowhere]}]}}
  - refused: {update: {id: t3, group: sales}}
  - apply: {people: [{id: ana, max_active: 9}, {id: bo, groups: [support], presence: online}]}
  - expect: {t1: ana, t2: bo, t3: ana}
