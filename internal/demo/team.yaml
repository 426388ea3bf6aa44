groups: [helpdesk, payments]

# Office hours would leave the demo idle for whoever tries it at night, so only the slow promise counts them.
calendars:
  - id: demo-office
    hours: [{days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}]

types:
  - id: enquiry
    statuses: [open, solved]
    done: [solved]
    fields:
      - {id: language, kind: dropdown, options: [english, hindi, spanish]}
    triage:
      - {when: {title: {contains: [charged, refund, invoice]}}, set: {group: payments}}
      - {set: {group: helpdesk}}

people:
  - {id: mara, name: Mara, groups: [helpdesk], skills: {language: [english, spanish]}, presence: online, ready: true}
  - {id: jonas, name: Jonas, groups: [helpdesk], skills: {language: [english]}, presence: online, ready: true}
  - {id: priya, name: Priya, groups: [helpdesk, payments], skills: {language: [english, hindi]}, presence: online, ready: true}
  - {id: tomas, name: Tomas, groups: [payments], skills: {language: [english, spanish]}, presence: online, ready: true}
  - {id: keiko, name: Keiko, email: keiko@example.com, groups: [helpdesk, payments], presence: online}

rules:
  - id: enquiries
    space: demo
    type: enquiry
    groups: [helpdesk, payments]
    statuses: [open]
    exclude: [keiko]
    language: language
    order: [{by: due_at}, {by: priority}]
    max_active: 2
    require_online: true
    require_ready: true
    notify: [keiko]
    notify_after: 1m

slas:
  - {id: demo-urgent, type: enquiry, when: {priority: [high, urgent]}, within: 20s, warn: 10s}
  - {id: demo-solve, type: enquiry, within: 8h, calendar: demo-office}
