package ui

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
)

func TestAFormGivesBackWhatItShows(t *testing.T) {
	want := engine.Type{ID: "t", Fields: []engine.Field{{ID: "f", Kind: engine.FieldDropdown, Required: true}, {ID: "g"}}}
	for i := range 12 {
		want.Fields[0].Options = append(want.Fields[0].Options, fmt.Sprint("a, b ", i))
	}
	var got engine.Type
	form := Posted(FormOf(want).values)
	form.Decode(&got)
	assert.True(t, form.Valid())
	assert.Equal(t, want, got)
}

func TestBlanksAndStrayNamesAreDropped(t *testing.T) {
	var got engine.Rule
	form := Posted(url.Values{
		"id": {" r "}, "pace.count": {""}, "order[0].by": {""}, "order[12].by": {"b"}, "order[5].by": {"a"},
		"order[": {"x"}, "]": {"x"}, "order[99999999].by": {"x"},
	})
	form.Decode(&got)
	assert.True(t, form.Valid())
	assert.Equal(t, engine.Rule{ID: "r", Order: []engine.Order{{By: "a"}, {By: "b"}}}, got)
}

func TestRowsWithinRowsAreRenumbered(t *testing.T) {
	form := Posted(url.Values{"a[4].b[7].c": {"y"}, "a[4].b[2].c": {"x"}, "a[4].b[3].c": {""}, "a[9].b[7].c": {"z"}, "a[1].b[0].c": {" "}})
	assert.Equal(t, url.Values{"a[0].b[0].c": {"x"}, "a[0].b[1].c": {"y"}, "a[1].b[0].c": {"z"}}, form.values)
	assert.Equal(t, []string{"a[0].b[0]", "a[0].b[1]"}, form.RowNames("a[0].b"))
}

func TestBrief(t *testing.T) {
	for d, want := range map[time.Duration]string{
		-time.Second: "0s", 59 * time.Second: "59s", 61 * time.Second: "1m 1s", 631 * time.Second: "10m",
		125 * time.Minute: "2h 5m", 24 * time.Hour: "1d", 300 * time.Hour: "12d",
	} {
		assert.Equal(t, want, Brief(d))
	}
}
