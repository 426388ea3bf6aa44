package activities

import (
	"context"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/dispatch"
	"github.com/allot/allot/internal/outbound"
	"github.com/allot/allot/protocol"
)

// sendFunc sends a mail to an address.
type sendFunc func(address string) error

// notify sends a mail about one item.
func (a *activities) notify(ctx context.Context, out protocol.Outgoing) error {
	return a.mail(ctx, out, []string{out.Ref.Ticket}, func(board *scheduler.Board) (string, sendFunc) {
		work, _ := board.Work(out.Ref) // nothing is due for an item that is gone
		i := slices.IndexFunc(work.Mails, func(mail scheduler.Mail) bool { return mail.ID == out.ID })
		if i < 0 {
			return "", nil
		}
		due := work.Mails[i]
		return due.To, func(address string) error { return a.outside.Mail(ctx, out.Workspace, address, due, work.Item) }
	})
}

// digest sends one mail in place of many.
func (a *activities) digest(ctx context.Context, out protocol.Outgoing) error {
	return a.mail(ctx, out, nil, func(board *scheduler.Board) (string, sendFunc) {
		for _, due := range board.Digests() {
			if due.ID == out.ID {
				return due.To, func(address string) error { return a.outside.Digest(ctx, out.Workspace, address, due) }
			}
		}
		return "", nil
	})
}

// mail sends what find returns. Each attempt reads the board again, so no mail goes out once the item has a
// holder.
func (a *activities) mail(ctx context.Context, out protocol.Outgoing, tickets []string, find func(*scheduler.Board) (person string, send sendFunc)) error {
	defer heartbeat(ctx)()
	var (
		to   engine.PersonView
		send sendFunc
	)
	err := a.boards.Read(ctx, out.Workspace, tickets, func(board *scheduler.Board) error {
		var person string
		if person, send = find(board); send != nil {
			to, _ = board.Person(person) // mail is due only to people who exist
		}
		return nil
	})
	if err != nil || send == nil {
		return err
	}
	mailed := scheduler.Mailed{Ref: out.Ref, ID: out.ID}
	if err := send(to.Email); outbound.IsPermanent(err) {
		mailed.Failure = err.Error()
	} else if err != nil {
		return retry(err)
	}
	_, err = a.record(ctx, out.Workspace, dispatch.Request{Command: mailed, Sender: system})
	return err
}
