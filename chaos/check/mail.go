package check

import "slices"

// owedMail is a mail about an SLA, or with none about an assignment, that the log has yet to call sent.
type owedMail struct {
	to, sla  string
	cause    *Event
	asHolder bool // so that it is owed only while they hold the item
}

func (w *workspace) oweMail(it *item, id, sla string, asHolder bool) {
	if p := first(w.people, func(p *person) bool { return p.ID == id }); p != nil && p.Active && p.Email != "" {
		it.owed = append(it.owed, owedMail{to: id, sla: sla, cause: w.event, asHolder: asHolder})
	}
}

// tellHolder is called when a rule gives a person an item.
func (w *workspace) tellHolder(r *rule, it *item, p *person) {
	if r.NotifyHolder {
		w.oweMail(it, p.ID, "", true)
	}
}

// noteMail takes a mail off those that are owed. A digest has one line an item, which stands for all of them.
func (w *workspace) noteMail(it *item, e *Event) {
	w.notices = append(w.notices, e)
	if e.Reason != "" {
		it.told = append(it.told, e.Person)
	} else if e.How == "digest" {
		it.owed = slices.DeleteFunc(it.owed, func(m owedMail) bool { return m.to == e.Person })
	} else if i := slices.IndexFunc(it.owed, func(m owedMail) bool { return m.to == e.Person && m.sla == e.SLA }); i >= 0 {
		it.owed = slices.Delete(it.owed, i, i+1)
	}
	w.count("mail about an SLA", e.SLA != "")
	w.count("mail to a new holder", e.SLA == "" && e.Reason == "")
}

// checkArrivals checks that what the log calls sent has arrived. A digest links only its first items, so any mail
// about several tickets may be the one.
func (w *workspace) checkArrivals(e *Evidence, found *Violations) {
	type about struct{ to, ticket string }
	arrived, left, addressee := map[about]bool{}, map[about]int{}, map[string]string{}
	for _, mail := range e.Mails {
		key := about{to: mail.To}
		if len(mail.Tickets) == 1 {
			key.ticket = mail.Tickets[0]
		}
		if to, repeat := addressee[mail.ID]; !repeat {
			left[key]++
		} else if to != mail.To {
			found.add(Mailed, "mails to %s and %s share the id %s", to, mail.To, mail.ID)
		}
		arrived[key], addressee[mail.ID] = true, mail.To
	}
	for _, event := range w.notices {
		key := about{w.person(event.Person).Email, event.Ticket}
		if event.How == "digest" && (arrived[key] || arrived[about{to: key.to}]) {
			continue
		}
		if left[key]--; left[key] < 0 {
			found.add(Mailed, "event %d says that %s was told of %v, and no such mail arrived", event.Seq, event.Person, event.Ref)
		}
	}
}

// checkOwedMail checks that each mail which was due before the traffic ended, and is about what still holds, was sent.
func (w *workspace) checkOwedMail(e *Evidence, found *Violations) {
	for _, it := range w.open {
		rule := w.last(it, func(r *rule) bool { return len(r.Notify) > 0 })
		for _, person := range rule.Notify {
			if w.calendar(rule.Calendar).add(it.since, rule.NotifyAfter.Duration).Before(e.Quiet) && !slices.Contains(it.told, person) {
				found.pend(Mailed, "%s has not been told that %v waits", person, it.Ref)
			}
		}
		for _, mail := range it.owed {
			if mail.cause.At.Before(e.Quiet) {
				found.pend(Mailed, "%s has not been told of event %d, %s, about %v", mail.to, mail.cause.Seq, mail.cause.Kind, it.Ref)
			}
		}
	}
}
