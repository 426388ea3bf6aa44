groups: [helpdesk, payments]

types:
  - id: enquiry
    statuses: [open, solved]
    done: [solved]
    fields:
      - {id: language, kind: dropdown, options: [english, hindi, spanish]}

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
    order: [{by: priority}]
    max_active: 2
    require_online: true
    require_ready: true
    notify: [keiko]
    notify_after: 1m
