name: a command means the same at every door
setup:
  types: [{id: episode, statuses: [new], stages: [dub]}]
  people: [{id: asha}, {id: ben}]
  rules: [{id: dub, type: episode, stage: dub, offer: 1h}]
steps:
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "dub: hi"}
  - refused: {override: {ticket: e1, stage: "dub:hi", assignee: ""}, because: "assignee: is missing"}
  - refused: {accept: {ticket: e1, stage: "dub:hi"}, because: "person: is missing"}
  - refused: {accept: {ticket: e1, stage: "dub:hi", instance: 2, person: asha}, because: no instance 2}
  - accept: {ticket: e1, stage: "dub:hi", instance: 1, person: asha, note: gladly}
  - cancel: {ticket: e1, stage: "Dub : Hi", output: half done}
  - expect: {"e1/dub: hi": {status: cancelled, assignee: asha, output: half done}}
  - activate: {ticket: e1, stage: "dub:hi"}
  - refused: {override: {ticket: e1, stage: "dub:hi", instance: 1, assignee: ben}, because: already cancelled}
  - override: {ticket: e1, stage: "dub:hi", instance: 2, assignee: asha}
  - presence: {person: ben, ready: true}
  - expect: {"e1/dub:hi": asha}
---
name: an agent answers for a stage however its key is spaced
setup:
  types: [{id: episode, statuses: [new], stages: [dub]}]
  agents: [{id: bot, kind: webhook, url: "https://bot.example.com"}]
  rules: [{id: dub, type: episode, stage: dub, agent: bot}]
steps:
  - create: {id: e1, type: episode}
  - activate: {ticket: e1, stage: "dub: hi"}
  - answer: {ticket: e1, stage: "dub: hi", output: done}
  - expect: {"e1/dub:hi": {status: completed}}
