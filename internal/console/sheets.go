package console

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/console/ui"
	"github.com/allot/allot/internal/sheet"
	"github.com/allot/allot/internal/store"
)

// imported is what a sheet did, or with a preview what it would do.
type imported struct {
	*sheet.Import
	applied  *engine.Applied
	preview  *preview
	problems *sheet.Problems
}

// sheetTurn is a semaphore that lets one request at a time have a sheet in memory, since the largest
// sheet takes some hundreds of megabytes.
var sheetTurn = make(chan struct{}, 1)

func (v *visit) awaitSheetTurn() (done func(), err error) {
	select {
	case sheetTurn <- struct{}{}:
		return sync.OnceFunc(func() { <-sheetTurn }), nil
	case <-v.ctx().Done():
		return nil, v.ctx().Err()
	}
}

func (v *visit) importSheet() error {
	d := &draft{Form: ui.Posted(v.r.PostForm)}
	if !v.posted() {
		return v.render(v.importPage(d, imported{}))
	}
	outcome, err := v.runImport(d)
	if err == nil {
		return v.render(v.importPage(d, outcome))
	}
	problems, badRows := errors.AsType[*sheet.Problems](err)
	if !badRows {
		if err := d.note(err); err != nil {
			return err
		}
	}
	return v.renderAs(http.StatusUnprocessableEntity, v.importPage(d, imported{problems: problems}))
}

func (v *visit) runImport(d *draft) (outcome imported, err error) {
	file, _, err := v.r.FormFile("file")
	if err != nil {
		return outcome, engine.Errorf(engine.Invalid, "file", "choose a CSV, xlsx or iCalendar file")
	}
	defer func() { _ = file.Close() }()
	years, err := strconv.Atoi(cmp.Or(strings.TrimSpace(d.Get("years")), "0"))
	if err != nil {
		return outcome, engine.Errorf(engine.Invalid, "years", "must be a whole number")
	}
	done, err := v.awaitSheetTurn()
	if err != nil {
		return outcome, err
	}
	defer done()
	workspace, err := v.export()
	if err != nil {
		return outcome, err
	}
	outcome.Import, err = sheet.Read(sheet.Kind(d.Get("kind")), file, workspace, sheet.Options{
		Dates: sheet.DateOrder(d.Get("dates")), Decimal: sheet.DecimalMark(d.Get("decimal")),
		Zone: d.Get("zone"), Encoding: d.Get("encoding"), Sheet: d.Get("sheet"),
		Person: d.Get("person"), As: sheet.EventKind(d.Get("as")), Skip: strings.FieldsFunc(d.Get("skip"), func(r rune) bool { return r == ',' }),
		Years: years,
	})
	if err != nil {
		return outcome, err
	}
	var result scheduler.Result
	if v.param("do") == doSave {
		result, err = v.do(outcome.Command)
	} else if outcome.preview, err = v.try(outcome.Command); err == nil {
		result.Applied = outcome.preview.Applied
	}
	if err != nil {
		return outcome, outcome.Locate(err)
	}
	outcome.applied = result.Applied
	return outcome, nil
}

// summary counts the rows or events, and the people whom they add or change.
func (i imported) summary() string {
	text := ui.Counted(i.Rows, i.Unit)
	switch {
	case i.applied == nil:
		return text + "."
	case len(i.applied.Changes) == 0:
		return text + ", with nothing new in them."
	}
	counts := map[string]int{}
	for _, change := range i.applied.Changes {
		counts[change.Action]++
	}
	return text + ": " + ui.Number(counts["added"]) + " added, " + ui.Number(counts["changed"]) + " changed."
}

func (v *visit) exportSheet() error {
	done, err := v.awaitSheetTurn()
	if err != nil {
		return err
	}
	defer done()
	workspace, err := v.export()
	if err != nil {
		return err
	}
	var table sheet.Table
	switch sheet.Kind(v.param("kind")) {
	case sheet.People:
		table = sheet.OfPeople(workspace)
	case sheet.Roster:
		table = sheet.OfRoster(workspace)
	case sheet.Tickets:
		tickets, err := v.openTickets()
		if err != nil {
			return err
		}
		table = sheet.OfTickets(workspace, tickets)
	default:
		return v.notFound()
	}
	format, contentType, write := "csv", "text/csv; charset=utf-8", table.WriteCSV
	if v.param("format") == "xlsx" {
		format, contentType, write = "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", table.WriteXLSX
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	done() // a slow client must not keep the turn
	return v.download(v.Workspace+"-"+string(table.Kind)+"."+format, contentType, content.Bytes())
}

// maxExportBytes is the most that the tickets of one sheet may take as stored.
const maxExportBytes = 256 << 20

// openTickets reads a page at a time, so that no decision waits long for it.
func (v *visit) openTickets() (tickets []engine.Item, err error) {
	refs, more, err := v.Store.TicketPage(v.ctx(), v.Workspace, store.TicketQuery{Open: new(true), Limit: sheet.MaxRows})
	if err != nil {
		return nil, err
	}
	if more {
		return nil, engine.Errorf(engine.TooLarge, "", "more tickets are open than the %s that a sheet may hold", ui.Number(sheet.MaxRows))
	}
	for total := int64(0); len(refs) > 0; {
		count, size, err := v.Store.MeasureItems(v.ctx(), v.Workspace, refs[:min(len(refs), 500)])
		if err != nil {
			return nil, err
		}
		if total += size; total > maxExportBytes {
			return nil, engine.Errorf(engine.TooLarge, "",
				"the open tickets come to more than the limit of %d MiB for a download; use allot export tickets", maxExportBytes>>20)
		}
		items, err := v.Dispatcher.Items(v.ctx(), v.Workspace, refs[:count])
		if err != nil {
			return nil, err
		}
		tickets, refs = append(tickets, items...), refs[count:]
	}
	return tickets, nil
}
