package api

import (
	"bytes"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
)

// list writes an answer of the form {"name": [entries]} one entry at a time, so that the entries are never all in
// memory. A list that has no next page is sent in parts, each the size of a page.
type list struct {
	*call
	part    bytes.Buffer
	entries int
	// room is what the call has reserved for a part.
	room int64
}

func (c *call) newList(name string) *list {
	l := &list{call: c}
	l.part.WriteString(`{"` + name + `":[`)
	return l
}

// makeRoom reserves memory for the next part. Only the first part can be refused, since the status is
// sent with it. The later ones are about as large.
func (l *list) makeRoom(bytes int64) error {
	more := max(bytes-l.room, 0)
	l.room += more
	if !l.begun {
		return l.reserve(more)
	}
	l.charge(more)
	return nil
}

func (l *list) add(entry any) error {
	if l.entries++; l.entries > 1 {
		l.part.WriteByte(',')
	}
	return notEncoded(json.MarshalWrite(&l.part, entry, encoding))
}

// flush sends a part that is not the last.
func (l *list) flush() error {
	if !l.begun {
		l.begin(http.StatusOK, jsonType)
	}
	defer l.part.Reset()
	return l.send(l.part.Bytes())
}

// finish ends the list, adds one more key to the answer unless that is blank, and sends the rest.
func (l *list) finish(key string, value any) error {
	l.part.WriteByte(']')
	if key != "" {
		l.part.WriteString(`,"` + key + `":`)
		if err := json.MarshalWrite(&l.part, value, encoding); err != nil {
			return notEncoded(err)
		}
	}
	l.part.WriteString("}\n")
	if l.begun {
		return l.send(l.part.Bytes())
	}
	l.sendWhole(http.StatusOK, jsonType, l.part.Bytes())
	return nil
}

// itemCopies is how many times its stored size an item takes while it is read, decoded and encoded.
const itemCopies = 3

// addItems adds a page of the items, and returns the refs that did not fit in it.
func (l *list) addItems(refs []engine.Ref) (rest []engine.Ref, err error) {
	count, size, err := l.config.Store.MeasureItems(l.ctx(), l.caller.Workspace, refs)
	if err != nil || count == 0 {
		return nil, err
	}
	if err := l.makeRoom(itemCopies * size); err != nil {
		return nil, err
	}
	items, err := l.config.Dispatcher.Items(l.ctx(), l.caller.Workspace, refs[:count])
	for i := 0; i < len(items) && err == nil; i++ {
		err = l.add(&items[i])
	}
	return refs[count:], err
}

// finishWithItems adds every one of the items, sending them a page at a time, and then calls finish.
func (l *list) finishWithItems(refs []engine.Ref, key string, value any) (err error) {
	for err == nil {
		if refs, err = l.addItems(refs); err != nil {
			return err
		}
		if len(refs) == 0 {
			return l.finish(key, value)
		}
		err = l.flush()
	}
	return err
}
