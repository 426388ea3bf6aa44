package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// show prints v as JSON under --json, and otherwise calls text.
func (a *app) show(v any, text func()) error {
	if !a.asJSON {
		text()
		return nil
	}
	data, err := json.Marshal(v, jsontext.WithIndent("  "), json.Deterministic(true))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.Stdout, "%s\n", data)
	return err
}

// showOrFail is show for the results of a call, and returns the call's error if it has one.
func (a *app) showOrFail(v any, err error, text func()) error {
	if err != nil {
		return err
	}
	return a.show(v, text)
}

// say prints one line, which may hold users' text.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.Stdout, plain(fmt.Sprintf(format, args...)))
}

// note is say for standard error: what a reader should know and a script should not parse.
func (a *app) note(format string, args ...any) {
	fmt.Fprintln(a.Stderr, plain(fmt.Sprintf(format, args...)))
}

// table prints rows in aligned columns. The first row is the header, if the table has one.
func (a *app) table(rows [][]string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(each(row, plain), "\t"))
	}
	_ = w.Flush() // a strings.Builder never fails
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(a.Stdout, strings.TrimRight(line, " \n"))
	}
}

// plain spells out the characters with which users' text could control a terminal, break a table's
// lines or reverse what follows it.
func plain(text string) string {
	steers := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
	var safe strings.Builder
	for _, r := range text {
		if steers(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// plainLines is plain for a message of several lines.
func plainLines(text string) string {
	return strings.Join(each(strings.Split(text, "\n"), plain), "\n")
}

// count returns 1 ticket or 3 tickets.
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// progress starts a bar on standard error, or a spinner if total is -1. It draws only on a
// terminal, and Finish clears it.
func (a *app) progress(total int64, doing string) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(a.Stderr),
		progressbar.OptionSetVisibility(isTerminal(a.Stderr)),
		progressbar.OptionSetDescription(doing),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetElapsedTime(true),
		progressbar.OptionSpinnerType(14),
		progressbar.OptionClearOnFinish(),
	)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
