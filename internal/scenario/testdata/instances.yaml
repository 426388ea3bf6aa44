name: closing or deleting a ticket cancels its stages and frees their slots
setup: workspaces/studio.yaml
steps:
  - apply: {rules: [{id: dub, type: episode, stage: dub, max_active: 1}]}
  - create: [{id: e1, type: episode}, {id: e2, type: episode}, {id: e3, type: episode}]
  - activate: {ticket: e1, stage: dub}
  - activate: {ticket: e1, stage: "dub:hindi"}
  - activate: {ticket: e2, stage: dub}
  - activate: {ticket: e3, stage: dub}
  - update: {id: e1, status: shipped}
  - expect: {e1/dub: {status: cancelled}, "e1/dub:hindi": {status: cancelled, assignee: null, reason: done}, e2/dub: lead}
  - refused: {activate: {ticket: e1, stage: dub}}
  - delete: e2
  - expect: {e3/dub: lead}
  - update: {id: e1, status: open}
  - expect: {e1/dub: {status: cancelled}}
---
name: instances count up, and only the open one can be ended
setup: workspaces/studio.yaml
steps:
  - apply: {rules: [{id: dub, type: episode, stage: dub}]}
  - create: {id: e1, type: episode}
  - refused: {complete: {ticket: e1, stage: dub}}
  - refused: {activate: {ticket: e1, stage: dubb}, because: '"dub"'}
  - refused: {activate: {ticket: e9, stage: dub}}
  - refused: {activate: {ticket: e1, stage: dub, fields: {language: french}}}
  - activate: {ticket: e1, stage: dub, input: {take: 1}}
  - activate: {ticket: e1, stage: dub, input: {take: 99}}
  - complete: {ticket: e1, stage: dub, instance: 1, output: {file: A.wav}}
  - expect: {e1/dub: {instance: 1, status: completed, assignee: lead, input: {take: 1}, output: {file: A.wav}}, e1: {subscribers: [lead]}}
  - activate: {ticket: e1, stage: dub}
  - refused: {complete: {ticket: e1, stage: dub, instance: 1}}
  - refused: {cancel: {ticket: e1, stage: dub, instance: 3}}
  - expect: {e1/dub: {instance: 2, status: open, input: null, output: null}}
  - cancel: {ticket: e1, stage: dub}
  - expect: {e1/dub: {instance: 2, status: cancelled}}
---
name: a stage follows its ticket's flags, fields and group
setup: workspaces/studio.yaml
steps:
  - apply:
      people: [{id: ana, groups: [north], skills: {language: [hindi]}}, {id: bo, groups: [south], skills: {language: [tamil]}}]
      rules: [{id: dub, type: episode, stage: dub, groups: [north], language: language}]
  - create: {id: e1, type: episode, test: true, locked: true, fields: {language: tamil}}
  - activate: {ticket: e1, stage: dub}
  - activate: {ticket: e1, stage: "dub:own", fields: {language: english}}
  - expect: {e1/dub: {reason: test}}
  - update: {id: e1, test: false}
  - expect: {e1/dub: {reason: locked}}
  - update: {id: e1, locked: false}
  - expect: {e1/dub: {reason: no_rule}}
  - update: {id: e1, group: north}
  - expect: {e1/dub: {reason: no_language}}
  - update: {id: e1, fields: {language: hindi}}
  - expect: {e1/dub: ana, "e1/dub:own": {reason: no_language}, e1: null}
---
name: stages queue by their ticket's priority, then by their own activation
setup: workspaces/studio.yaml
steps:
  - apply: {rules: [{id: dub, type: episode, stage: dub, max_active: 1, require_ready: true, order: [{by: priority}]}]}
  - create: [{id: e1, type: episode, created_at: 2020-01-01T00:00:00Z}, {id: e2, type: episode}, {id: e3, type: episode}]
  - activate: {ticket: e2, stage: dub}
  - activate: {ticket: e1, stage: dub}
  - activate: {ticket: e3, stage: dub}
  - update: {id: e3, priority: high}
  - person: {id: lead, ready: true}
  - expect: {e3/dub: lead}
  - update: {id: e3, test: true}
  - expect: {e2/dub: lead, e1/dub: null}
---
name: a stage rule has no cap unless it sets one, and a stage can be overridden and released
setup: workspaces/studio.yaml
steps:
  - apply: {people: [{id: ana, roles: [voice]}], rules: [{id: dub, type: episode, stage: dub, role: voice}]}
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "dub:1"}
  - activate: {ticket: e1, stage: "dub:2"}
  - activate: {ticket: e1, stage: "dub:3"}
  - activate: {ticket: e1, stage: "dub:4"}
  - activate: {ticket: e1, stage: "dub:5"}
  - activate: {ticket: e1, stage: "dub:6"}
  - override: {ticket: e1, stage: "dub:1", assignee: lead}
  - expect: {"e1/dub:6": ana, "e1/dub:1": {assignee: lead, timeline: [{how: override, overridden: [role]}]}, e1: null}
  - release: lead
  - expect: {"e1/dub:1": ana}
