groups: [north, south]
types:
  - id: episode
    statuses: [open, shipped]
    done: [shipped]
    stages: [script, translate, dub, review]
    fields:
      - {id: genre, kind: dropdown, options: [drama, comedy]}
      - {id: language, kind: dropdown, options: [english, hindi, tamil]}
      - {id: tools, kind: multiselect, options: [daw, booth]}
people:
  - {id: lead, email: lead@example.com}
