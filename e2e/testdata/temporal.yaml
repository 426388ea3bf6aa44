groups: [support]
types:
  - {id: request, statuses: [new, resolved], done: [resolved]}
  - {id: episode, statuses: [new, delivered], done: [delivered], stages: [edit, dub, script]}
people:
  - {id: asha, groups: [support], roles: [editor]}
  - {id: ben}
  - {id: lead, email: lead@example.com}
rules:
  - {id: support, type: request, groups: [support], statuses: [new], max_active: 1}
  - {id: edit, type: episode, stage: edit, role: editor, max_active: 1}
  - {id: dub, type: episode, stage: dub, role: voice-artist, notify: [lead]}
