# A dubbing studio. Apply it with: allot apply examples/studio/studio.yaml
types:
  - id: episode
    statuses: [in-production, delivered]
    done: [delivered]
    stages: [script, translate, dub, review]
    fields:
      - {id: genre, kind: dropdown, options: [drama, comedy]}
      - {id: language, kind: dropdown, options: [hindi, tamil, telugu, bengali, marathi, kannada]}
    outputs:
      review:
        - {id: approved, kind: boolean, required: true}
        - {id: note, kind: text}

people:
  - {id: studio-lead, email: studio-lead@example.com}
  # The one writer is offline, so the agent drafts the script.
  - {id: wren, roles: [writer], skills: {genre: [drama, comedy]}, presence: offline}
  - {id: tara, roles: [translator], skills: {language: [hindi, marathi, bengali]}}
  - {id: tej, roles: [translator], skills: {language: [tamil, telugu, kannada]}}
  - id: dev
    roles: [voice-artist]
    skills: {language: [hindi, tamil, telugu, bengali, marathi, kannada]}
    timezone: Asia/Kolkata
    shifts: [{days: [mon, tue, wed, thu, fri, sat, sun], from: "08:00", to: "20:00"}]
  - id: nila
    roles: [voice-artist]
    skills: {language: [hindi, tamil, telugu, bengali, marathi, kannada]}
    timezone: Asia/Kolkata
    shifts: [{days: [mon, tue, wed, thu, fri, sat, sun], from: "20:00", to: "08:00"}]
  - {id: ravi, roles: [reviewer]}

agents:
  - {id: drafter, kind: temporal, workflow: Draft, task_queue: studio, timeout: 10m}

rules:
  - id: episode-script
    type: episode
    stage: script
    role: writer
    skills: [genre]
    require_online: true
    max_active: 2
    fallback: {agent: drafter}
    notify: [studio-lead]
  - id: episode-translate
    type: episode
    stage: translate
    role: translator
    language: language
    max_active: 3
    notify: [studio-lead]
  - id: episode-dub
    type: episode
    stage: dub
    role: voice-artist
    language: language
    roster: on-shift
    max_active: 2
    notify: [studio-lead]
  - id: episode-review
    type: episode
    stage: review
    role: reviewer
    max_active: 6
    notify: [studio-lead]
