groups: [support, billing, studio]
types:
  - id: request
    statuses: [new, in-progress, resolved]
    done: [resolved]
    fields:
      - {id: language, kind: dropdown, options: [english, hindi, tamil]}
      - {id: amount, kind: number}
      - {id: customer, kind: text}
  - id: episode
    statuses: [open, released]
    done: [released]
    stages: [script, dub, review]
    fields:
      - {id: language, kind: dropdown, options: [english, hindi, tamil]}
people:
  - id: asha
    name: Asha Rao
    email: asha@example.com
    groups: [support]
    skills: {language: [english, hindi]}
    levels: {language: {hindi: 4}}
    presence: online
    shifts:
      - {days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}
      - {date: 2031-05-01, from: "09:00", to: "13:00"}
  - id: ben
    name: Ben Okafor
    email: ben@example.com
    groups: [support, billing]
    skills: {language: [english]}
    timezone: Asia/Kolkata
    shifts: [{days: [mon, tue], from: "22:00", to: "06:00"}]
  - {id: chen, name: Chen Wei, groups: [studio], roles: [writer], presence: online, ready: true}
  - {id: lead, name: Dana Levi, email: lead@example.com, groups: [support]}
agents:
  - {id: drafter, kind: webhook, url: "http://127.0.0.1:9/draft", max_active: 4, timeout: 10m}
webhooks:
  - {id: tracker, url: "http://127.0.0.1:9/events"}
rules:
  - id: support
    space: helpdesk
    type: request
    groups: [support]
    statuses: [new, in-progress]
    exclude: [lead]
    language: language
    order: [{by: priority}]
    max_active: 2
    require_online: true
    require_ready: true
  - {id: script, space: studio, type: episode, stage: script, role: writer, max_active: 1, offer: 10m}
  - {id: dub, space: studio, type: episode, stage: dub, role: voice, notify: [lead]}
