package check

import (
	"slices"
	"strings"
)

// checkMail checks that what the log calls sent has arrived, and that those to be notified know of
// every item that still waits and was due before the traffic ended. Nobody is owed a mail about an
// item that has found a holder.
func (w *workspace) checkMail(e *Evidence, found *Violations) {
	const digest = "digest"
	arrived, first := map[Mail]int{}, map[string]Mail{}
	for _, mail := range e.Mails {
		if earlier, repeat := first[mail.ID]; repeat {
			if earlier.To != mail.To {
				found.add(Mailed, "mails to %s and %s share the id %s", earlier.To, mail.To, mail.ID)
			}
			continue
		}
		first[mail.ID] = mail
		if !strings.HasPrefix(mail.Subject, "Issue #") {
			mail.Subject = digest
		}
		arrived[Mail{To: mail.To, Subject: mail.Subject}]++
	}
	for _, event := range w.notices {
		mail := Mail{To: w.person(event.Person).Email, Subject: "Issue #" + event.Ticket + " could not be auto-assigned"}
		if event.How == digest {
			mail.Subject = digest
		}
		if arrived[mail] == 0 {
			found.add(Mailed, "event %d says that %s was told of %v, and no such mail arrived", event.Seq, event.Person, event.Ref)
		} else if event.How != digest {
			arrived[mail]--
		}
	}

	for _, it := range w.open {
		rule := w.last(it, func(r *rule) bool { return len(r.Notify) > 0 })
		for _, person := range rule.Notify {
			if it.since.Add(rule.NotifyAfter.Duration).Before(e.Quiet) && !slices.Contains(it.told, person) {
				found.pend(Mailed, "%s has not been told that %v waits", person, it.Ref)
			}
		}
	}
}
