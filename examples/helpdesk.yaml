# yaml-language-server: $schema=../docs/workspace.schema.json
groups: [support, billing]

calendars:
  - id: office
    timezone: Europe/London
    hours: [{days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}]
    holidays: [{from: 2027-12-27, to: 2027-12-28}]

types:
  - id: request
    statuses: [new, in-progress, resolved]
    done: [resolved]
    fields:
      - {id: amount, kind: number}
      - {id: language, kind: dropdown, options: [english, hindi]}
    triage:
      - {when: {title: {contains: [refund, invoice]}}, set: {group: billing}}
      - {when: {title: {contains: [password, outage]}}, set: {group: support, priority: high}}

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
    calendar: office

slas:
  - id: reply
    type: request
    statuses: [new]
    when: {priority: [high, urgent]}
    within: 1h
    calendar: office
    warn: 15m
    notify: [lead]
