name: open tickets move to whoever is on shift
start: 2027-03-01T11:00:00Z
setup:
  groups: [support]
  types: [{id: request, statuses: [new, resolved], done: [resolved]}]
  people:
    - id: asha
      groups: [support]
      timezone: Asia/Kolkata
      shifts: &office [{days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}]
    - {id: ben, groups: [support], timezone: Europe/London, shifts: *office}
    - {id: cruz, groups: [support], timezone: America/Los_Angeles, shifts: *office}
  rules:
    - {id: support, type: request, groups: [support], statuses: [new], roster: on-shift, reclaim: {unavailable: 15m}}
steps:
  - create: {id: t1, type: request, group: support}
  - expect: {t1: asha}
  - at: 2027-03-01T11:45:00Z # 17:15 in Kolkata
  - expect: {t1: ben}
  - at: 2027-03-01T17:15:00Z
  - expect: {t1: cruz}
  - at: 2027-03-02T02:00:00Z
  - expect: {t1: {reason: off_roster}}
  - at: 2027-03-02T03:30:00Z # 09:00 in Kolkata
  - expect: {t1: asha}
