# yaml-language-server: $schema=../docs/workspace.schema.json
groups: [support, billing]

types:
  - id: request
    statuses: [new, in-progress, resolved]
    done: [resolved]
    fields:
      - {id: amount, kind: number}
      - {id: language, kind: dropdown, options: [english, hindi]}

people:
  - id: asha
    name: Asha
    groups: [support]
    skills: {language: [english, hindi]}
  - id: ben
    name: Ben
    groups: [support, billing]
    skills: {language: [english]}
  - id: lead
    email: lead@example.com
    groups: [support]

rules:
  - id: support
    type: request
    groups: [support]
    statuses: [new, in-progress]
    exclude: [lead]
    language: language
    require_online: true
    max_active: 2
    order: [{by: priority}]
    notify: [lead]
    notify_after: 10m
  - id: billing
    type: request
    groups: [billing]
    statuses: [new, in-progress]
    require_online: true
    order: [{by: amount}]
    notify: [lead]
    notify_after: 1h
