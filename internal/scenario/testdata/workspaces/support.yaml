groups: [support, billing, tier-2]
types:
  - id: request
    statuses: [new, in-progress, on-hold, resolved]
    done: [resolved]
    fields:
      - {id: amount, kind: number}
      - {id: day, kind: date}
      - {id: hour, kind: time}
      - {id: due, kind: timestamp}
      - {id: vip, kind: boolean}
      - {id: customer, kind: text}
      - {id: plan, kind: radio, options: [trial, team, business]}
      - {id: size, kind: segmented, options: [1, 2, 10]}
      - {id: topic, kind: dropdown, options: [network, storage]}
      - {id: tags, kind: multiselect, options: [mac, vpn]}
  - {id: incident, statuses: [new, resolved], done: [resolved]}
people:
  - {id: lead, email: lead@example.com}
  - {id: boss, email: boss@example.com}
