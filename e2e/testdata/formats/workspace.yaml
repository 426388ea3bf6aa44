# The workspace of every format here. Nothing in it depends on the date on which one is opened, within ten years.
groups: [support]
types:
  - id: request
    statuses: [new, resolved]
    done: [resolved]
    stages: [dub, review]
    fields:
      - {id: amount, kind: number}
      - {id: language, kind: dropdown, options: [english, hindi]}
people:
  - {id: asha, name: Asha, groups: [support], presence: online}
  - id: ben
    roles: [voice-artist]
    skills: {language: [hindi]}
    timezone: Asia/Kolkata
    shifts: [{days: [mon, tue], from: "22:00", to: "06:00"}]
    leave: [{from: 2020-06-02}]
agents:
  - {id: drafter, kind: temporal, workflow: Draft, task_queue: drafts}
rules:
  - {id: support, type: request, groups: [support], statuses: [new], order: [{by: amount}], max_active: 1}
  - {id: dub, type: request, stage: dub, role: voice-artist, language: language, max_active: 1}
  - {id: review, type: request, stage: review, offer: 87600h}
