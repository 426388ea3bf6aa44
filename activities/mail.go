package activities

import (
	"context"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/protocol"
)

// sending sends a mail to an address.
type sending func(address string) error

// notify sends a mail about one item.
func (a *activities) notify(ctx context.Context, errand protocol.Errand) error {
	return a.mail(ctx, errand, []string{errand.Ref.Ticket}, func(board *engine.Board) (string, sending) {
		work, _ := board.Work(errand.Ref) // nothing is due for an item that is gone
		i := slices.IndexFunc(work.Mails, func(mail engine.Mail) bool { return mail.ID == errand.ID })
		if i < 0 {
			return "", nil
		}
		due := work.Mails[i]
		return due.To, func(address string) error { return a.outside.Mail(ctx, errand.Workspace, address, due, work.Item) }
	})
}

// digest sends one mail in place of many.
func (a *activities) digest(ctx context.Context, errand protocol.Errand) error {
	return a.mail(ctx, errand, nil, func(board *engine.Board) (string, sending) {
		for _, due := range board.Digests() {
			if due.ID == errand.ID {
				return due.To, func(address string) error { return a.outside.Digest(ctx, errand.Workspace, address, due) }
			}
		}
		return "", nil
	})
}

// mail finds its mail on the board at every attempt, so that nobody hears about an item that has a
// holder by then.
func (a *activities) mail(ctx context.Context, errand protocol.Errand, tickets []string, find func(*engine.Board) (person string, send sending)) error {
	defer beat(ctx)()
	var (
		to   engine.PersonView
		send sending
	)
	err := a.boards.Read(ctx, errand.Workspace, tickets, func(board *engine.Board) error {
		var person string
		if person, send = find(board); send != nil {
			to, _ = board.Person(person) // mail is due only to people who exist
		}
		return nil
	})
	if err != nil || send == nil {
		return err
	}
	mailed := engine.Mailed{Ref: errand.Ref, ID: errand.ID}
	if err := send(to.Email); outbound.IsPermanent(err) {
		mailed.Failure = err.Error()
	} else if err != nil {
		return retry(err)
	}
	_, err = a.record(ctx, errand.Workspace, dispatch.Request{Command: mailed, Sender: system})
	return err
}
