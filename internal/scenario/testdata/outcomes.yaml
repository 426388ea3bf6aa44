name: a stage's key is its language
setup:
  types: [{id: episode, statuses: [open, shipped], done: [shipped], stages: [dub], fields: [{id: language, kind: dropdown, options: [hindi, tamil]}]}]
  people: [{id: anbu, skills: {language: [tamil]}}, {id: hari, skills: {language: [hindi]}}]
  rules: [{id: dub, type: episode, stage: dub, language: language}]
steps:
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "dub:hindi"}
  - activate: {ticket: e1, stage: "dub:tamil"}
  - expect: {"e1/dub:hindi": hari, "e1/dub:tamil": anbu}
---
name: a review has an outcome, and rework goes to a person
setup:
  types:
    - {id: episode, statuses: [open, shipped], done: [shipped], stages: [script, review], outputs: {review: [{id: approved, kind: boolean, required: true}]}}
  people: [{id: ana, roles: [writer]}, {id: bo, roles: [editor]}]
  agents: [{id: drafter, kind: webhook, url: "https://agents.example.com/draft"}]
  rules:
    - {id: draft, type: episode, stage: script, role: writer, agent: drafter, when: {instance: 1}}
    - {id: rewrite, type: episode, stage: script, role: writer, when: {instance: {min: 2}}}
    - {id: review, type: episode, stage: review, role: editor}
steps:
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: script}
  - answer: {ticket: e1, stage: script, output: A draft}
  - activate: {ticket: e1, stage: review}
  - refused: {complete: {ticket: e1, stage: review, output: looks fine}}
  - complete: {ticket: e1, stage: review, output: {approved: false}}
  - activate: {ticket: e1, stage: script}
  - expect: {e1/script: ana}
---
name: a key gives way to fields, and one that fits two is refused
setup:
  types:
    - id: episode
      statuses: [open]
      stages: [dub, translate]
      fields:
        - {id: source, kind: dropdown, options: [english, hindi]}
        - {id: target, kind: multiselect, options: [hindi, tamil]}
  rules:
    - {id: dub, type: episode, stage: dub, skills: [target]}
    - {id: translate, type: episode, stage: translate, skills: [source, target]}
steps:
  - create: {id: e1, type: episode, fields: {source: english}}
  - activate: {ticket: e1, stage: "dub:Hindi"}
  - activate: {ticket: e1, stage: "dub:tamil", fields: {target: hindi}}
  - activate: {ticket: e1, stage: "dub:take-2"}
  - refused: {activate: {ticket: e1, stage: "translate:hindi"}, because: both source and target}
  - activate: {ticket: e1, stage: "translate:hindi", fields: {target: hindi}}
  - expect:
      e1/dub:hindi: {fields: {source: english, target: [hindi]}}
      e1/dub:tamil: {fields: {target: [hindi]}}
      e1/dub:take-2: {fields: {target: null}}
      e1/translate:hindi: {fields: {source: english, target: [hindi]}}
---
name: an output that does not fit is refused with its field, and one that does is stored by its kinds
setup:
  types:
    - &type
      id: episode
      statuses: [open]
      stages: [review]
      outputs: {Review: [{id: approved, kind: boolean, required: true}, {id: score, kind: number}, {id: priority, kind: radio, options: [Now, Later]}]}
steps:
  - refused: {apply: {types: [{<<: *type, outputs: {reveiw: [{id: ok, kind: boolean}]}}]}, because: "types[0].outputs.reveiw: unknown stage"}
  - refused: {apply: {types: [{<<: *type, outputs: {review: [{id: ok, kind: radio}]}}]}, because: "outputs.review[0].options"}
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "review:a"}
  - activate: {ticket: e1, stage: "review:b"}
  - refused: {complete: {ticket: e1, stage: "review:a"}, because: "output.approved: is required"}
  - refused: {complete: {ticket: e1, stage: "review:a", output: '{"approved": true}'}, because: must be an object}
  - refused: {complete: {ticket: e1, stage: "review:a", output: {aproved: true}}, because: did you mean "approved"}
  - refused: {complete: {ticket: e1, stage: "review:a", output: {approved: true, score: high}}, because: "output.score: must be a number"}
  - complete: {ticket: e1, stage: "review:a", output: {Approved: "yes", score: "4.5", priority: now}}
  - cancel: {ticket: e1, stage: "review:b"}
  - expect: {"e1/review:a": {output: {approved: true, score: 4.5, priority: Now}}, "e1/review:b": {status: cancelled}}
---
name: an agent's answer that does not fit is a failure, and a supervisor can give it another try
setup:
  types: [{id: episode, statuses: [open], stages: [review], outputs: {review: [{id: approved, kind: boolean, required: true}]}}]
  people: [{id: ana}]
  agents: [{id: checker, kind: webhook, url: "https://agents.example.com/check"}]
  rules: [{id: review, type: episode, stage: review, agent: checker}]
steps:
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: review}
  - answer: {ticket: e1, stage: review, output: Looks fine}
  - expect: {e1/review: {assignee: ana, timeline: [{kind: unassigned, how: failed}]}}
  - refused: {override: {ticket: e1, stage: review, agent: cheker}, because: unknown agent}
  - refused: {override: {ticket: e1, stage: review, agent: checker, assignee: ana}, because: not both}
  - override: {ticket: e1, stage: review, agent: Checker}
  - answer: {ticket: e1, stage: review, output: {approved: true}}
  - expect: {e1/review: {status: completed, agent: checker, timeline: [{kind: assigned, how: override, agent: checker, previous: ana}]}}
