name: four eyes bars everyone who held the stage under that key, and blocks no other item
setup: workspaces/studio.yaml
steps:
  - apply:
      people: [{id: ana, roles: [linguist]}, {id: bo, roles: [linguist]}]
      rules:
        - {id: translate, type: episode, stage: translate, role: linguist}
        - {id: review, type: episode, stage: review, role: linguist, not_holder_of: [translate]}
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "translate:hindi"}
  - override: {ticket: e1, stage: "translate:hindi", assignee: bo}
  - complete: {ticket: e1, stage: "translate:hindi"}
  - activate: {ticket: e1, stage: "review:hindi"}
  - activate: {ticket: e1, stage: "review:tamil"}
  - expect: {"e1/review:hindi": {reason: four_eyes}, "e1/review:tamil": ana}
  - person: {id: lead, roles: [linguist]}
  - expect: {"e1/review:hindi": lead}
  - refused: {apply: {rules: [{id: review, type: episode, stage: review, not_holder_of: [translat]}]}, because: '"translate"'}
---
name: four eyes works on a ticket rule, and on a stage held before the rule was saved
setup: workspaces/studio.yaml
steps:
  - apply: {people: [{id: ana, groups: [north]}]}
  - create: {id: e1, type: episode, group: north}
  - activate: {ticket: e1, stage: script}
  - override: {ticket: e1, stage: script, assignee: ana}
  - complete: {ticket: e1, stage: script}
  - apply: {rules: [{id: sign-off, type: episode, groups: [north], statuses: [open], not_holder_of: [script]}]}
  - expect: {e1: {reason: four_eyes}}
---
name: a customer's last holder goes first, and is waited for
start: 2027-03-01T09:00:00Z
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 2, prefer: {same: customer, wait: 5m}}]
  - create: &t {id: t1, type: request, group: support, fields: {customer: Acme}}
  - create: {<<: *t, id: t2, fields: {customer: acme}}
  - create: {<<: *t, id: t3}
  - create: {<<: *t, id: other, fields: {customer: Zenith}}
  - expect: {t1: ana, t2: ana, t3: {reason: awaiting_preferred}, other: bo}
  - wait: 4m
  - update: {id: t1, status: resolved}
  - create: {<<: *t, id: t4}
  - wait: 1h
  - expect: {t3: ana, t4: {assignee: bo, held_since: 2027-03-01T09:09:00Z}}
  - update: [{id: t2, status: resolved}, {id: t3, status: resolved}, {id: t4, status: resolved}]
  - create: {<<: *t, id: t5}
  - expect: {t5: bo}
---
name: without a wait, and without a value, prefer holds nothing back
setup: workspaces/support.yaml
steps:
  - apply:
      people: [{id: ana, groups: [support]}, {id: bo, groups: [support]}]
      rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 2, prefer: {same: customer}}]
  - create: [{id: b1, type: request, group: support}, {id: b2, type: request, group: support}]
  - create: [&t {id: t1, type: request, group: support, fields: {customer: Acme}}, {<<: *t, id: t2}]
  - expect: {b1: ana, b2: bo, t1: ana, t2: bo}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], prefer: {same: stage}}]}, because: stage}
  - refused: {apply: {rules: [{id: r, type: request, groups: [support], statuses: [new], prefer: {same: custmer}}]}, because: '"customer"'}
---
name: rework goes back to whoever did the instance before
setup: workspaces/studio.yaml
steps:
  - apply:
      people: [{id: ana, roles: [voice]}, {id: bo, roles: [voice]}]
      rules: [{id: dub, type: episode, stage: dub, role: voice, prefer: {same: stage, wait: 1h}}]
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "dub:hindi"}
  - complete: {ticket: e1, stage: "dub:hindi"}
  - activate: {ticket: e1, stage: "dub:hindi"}
  - activate: {ticket: e1, stage: "dub:tamil"}
  - expect: {"e1/dub:hindi": {assignee: ana, instance: 2}, "e1/dub:tamil": bo}
---
name: a ticket that is made again has none of the old one's stages or their holders
setup: workspaces/studio.yaml
steps:
  - apply:
      people: [{id: ana, roles: [linguist]}]
      rules:
        - {id: translate, type: episode, stage: translate, role: linguist, prefer: {same: stage}}
        - {id: review, type: episode, stage: review, role: linguist, not_holder_of: [translate]}
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: translate, input: {take: 1}}
  - complete: {ticket: e1, stage: translate, output: {file: old.srt}}
  - delete: e1
  - create: {id: e1, type: episode}
  - expect: {e1: {subscribers: []}, e1/translate: null}
  - activate: {ticket: e1, stage: review}
  - expect: {e1/review: ana}
  - person: {id: lead, roles: [linguist]}
  - activate: {ticket: e1, stage: translate}
  - refused: {complete: {ticket: e1, stage: translate, instance: 1}, because: made again}
  - expect: {e1/translate: {assignee: lead, instance: 2, status: open, input: null, output: null}}
