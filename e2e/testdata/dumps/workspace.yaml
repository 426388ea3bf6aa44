# The workspace of every dump here. Nothing in it depends on the date on which a dump is opened.
groups: [support]
types:
  - id: request
    statuses: [new, resolved]
    done: [resolved]
    stages: [dub]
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
