groups: [support, offers]
types:
  - {id: request, statuses: [new, resolved], done: [resolved]}
  - {id: episode, statuses: [new, delivered], done: [delivered], stages: [edit, dub, script, outline]}
people:
  - {id: asha, groups: [support, offers], roles: [editor], presence: online}
  - {id: ben, groups: [support, offers]}
  - {id: nila, roles: [voice-artist], shifts: [{days: [mon], from: "22:00", to: "06:00"}]}
  - {id: lead, email: lead@example.com}
agents:
  - {id: drafter, kind: webhook, url: "https://agent.example.com/draft", timeout: 10m}
  - {id: outliner, kind: temporal, workflow: Outline, task_queue: outlines, timeout: 10m}
rules:
  - {id: support, type: request, groups: [support], statuses: [new], max_active: 1, require_online: true, notify: [lead], notify_after: 30m}
  - {id: offers, type: request, groups: [offers], statuses: [new], offer: 5m}
  - {id: edit, type: episode, stage: edit, role: editor, max_active: 1}
  - {id: dub, type: episode, stage: dub, role: voice-artist, roster: on-shift, notify: [lead]}
  - {id: script, type: episode, stage: script, role: writer, fallback: {agent: drafter, after: 5m}, notify: [lead], notify_after: 1h}
  - {id: outline, type: episode, stage: outline, role: writer, fallback: {agent: outliner}}
