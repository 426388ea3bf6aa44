name: an agent writes the first draft, and a writer gets what it hands back
setup:
  types: [{id: episode, statuses: [open, shipped], done: [shipped], stages: [script]}]
  people:
    - {id: asha, roles: [writer], max_active: 2}
  agents:
    - id: drafter
      kind: openai
      url: http://127.0.0.1:11434/v1
      model: llama3.2
      prompt: "Write a first draft of the episode {{.title}}."
      timeout: 10m
  rules:
    - {id: script, type: episode, stage: script, role: writer, agent: drafter}
steps:
  - create: [{id: e1, type: episode, title: Pilot}, {id: e2, type: episode, title: Finale}]
  - activate: {ticket: e1, stage: script}
  - activate: {ticket: e2, stage: script}
  - expect: {e1/script: {agent: drafter}, e2/script: {agent: drafter}}
  - answer: {ticket: e1, stage: script, output: It was a quiet morning.}
  - answer: {ticket: e2, stage: script, hand_back: The brief is unclear.}
  - expect: {e1/script: {status: completed, output: It was a quiet morning.}, e2/script: asha}
