package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// PageBytes is the stored size at which a page of events or items ends. The row that reaches it is
// still on the page, so a page always has one.
const PageBytes = 2 << 20

// extent says where a page begins and ends. It is zero for an empty page.
type extent struct {
	First, Last, Bytes int64
	More               bool
}

// measure finds the first page of some rows without sending them. The rows have a number named place,
// by which order sorts them, and size is an expression for a row's bytes. PostgreSQL works the window
// out row by row, and so reads no large value past the end of the page.
func measure(ctx context.Context, f *filter, rows, order, size string, limit int) (page extent, err error) {
	sql := fmt.Sprintf(`SELECT first, place, bytes, next IS NOT NULL FROM (
			SELECT first_value(place) OVER w AS first, place, lead(place) OVER w AS next,
				(sum(%s) OVER w)::bigint AS bytes, row_number() OVER w AS n
			FROM (%s) r WINDOW w AS (ORDER BY %s ROWS UNBOUNDED PRECEDING)) page
		WHERE bytes >= %d OR n = %s OR next IS NULL LIMIT 1`, size, rows, order, PageBytes, f.arg(limit))
	err = f.each(ctx, sql, func(row pgx.CollectableRow) (err error) {
		page, err = pgx.RowToStructByPos[extent](row)
		return err
	})
	return page, err
}
