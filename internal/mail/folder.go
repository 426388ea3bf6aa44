package mail

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	gomail "github.com/wneessen/go-mail"

	"github.com/allot/allot/internal/outbound"
)

// folder keeps each mail as a file named for its Message-ID, so that a repeat replaces itself.
type folder string

func (f folder) deliver(_ context.Context, id string, msg *gomail.Msg) error {
	if err := f.write(id+".eml", msg); err != nil {
		return outbound.Temporary("the mail could not be saved: %v", err)
	}
	return nil
}

// write renames the file into place, so that whoever watches the folder never sees half a mail.
func (f folder) write(name string, msg *gomail.Msg) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(string(f), ".draft-*")
	if err != nil {
		return err
	}
	_, err = msg.WriteTo(draft)
	if err = errors.Join(err, draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), filepath.Join(string(f), name))
}
