name: nobody reviews their own translation, and rework goes back to its author
setup:
  types: [{id: episode, statuses: [open, shipped], done: [shipped], stages: [translate, review]}]
  people:
    - {id: asha, roles: [linguist], ready: true}
    - {id: ben, roles: [linguist]}
  rules:
    - {id: translate, type: episode, stage: translate, role: linguist, prefer: {same: stage, wait: 4h}}
    - {id: review, type: episode, stage: review, role: linguist, require_ready: true, not_holder_of: [translate]}
steps:
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "translate:hindi"}
  - complete: {ticket: e1, stage: "translate:hindi"}
  - activate: {ticket: e1, stage: "review:hindi"}
  - expect: {"e1/translate:hindi": asha, "e1/review:hindi": null}
  - person: {id: ben, ready: true}
  - expect: {"e1/review:hindi": ben}
  - complete: {ticket: e1, stage: "review:hindi", output: {approved: false}}
  - activate: {ticket: e1, stage: "translate:hindi"}
  - expect: {"e1/translate:hindi": {assignee: asha, instance: 2}}
