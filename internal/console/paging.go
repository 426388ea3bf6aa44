package console

import (
	"fmt"
	"strconv"

	"github.com/a-h/templ"

	"github.com/allot/allot/internal/console/ui"
)

const pageSize = 50

// paged is the part of a long list that a page shows.
type paged[T any] struct {
	rows          []T
	offset, total int
	pager         templ.Component
}

// paginate cuts out the page that the query's key asks for.
func paginate[T any](v *visit, key string, size int, all []T) paged[T] {
	offset, pager := v.window(key, size, len(all))
	return paged[T]{all[offset:min(offset+size, len(all))], offset, len(all), pager}
}

// window returns where a page starts. Lists shrink while they are watched, so a page past the end
// is the last one.
func (v *visit) window(key string, size, total int) (offset int, pager templ.Component) {
	last := max(1, (total+size-1)/size)
	number, _ := strconv.Atoi(v.param(key))
	number = min(max(number, 1), last)
	link := func(to int) string {
		if to < 1 || to > last {
			return ""
		}
		return v.here(key, strconv.Itoa(to))
	}
	offset = (number - 1) * size
	label := fmt.Sprintf("%s–%s of %s", ui.Number(offset+1), ui.Number(min(offset+size, total)), ui.Number(total))
	return offset, ui.Pager(label, link(number-1), link(number+1))
}
