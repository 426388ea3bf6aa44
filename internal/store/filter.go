package store

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
)

// filter builds a query over one workspace's rows from the conditions that a caller set.
type filter struct {
	store *Store
	where string
	args  []any
}

func (s *Store) filter(ctx context.Context, workspace string) (*filter, error) {
	ws, err := s.Workspace(ctx, workspace)
	return &filter{store: s, where: " WHERE workspace = $1", args: []any{ws.Num}}, err
}

// and adds a condition, in which %d stands for the number of its argument.
func (f *filter) and(wanted bool, condition string, arg any) {
	if wanted {
		f.args = append(f.args, arg)
		f.where += " AND " + fmt.Sprintf(condition, len(f.args))
	}
}

// text adds a condition on text, unless that is blank.
func (f *filter) text(condition, arg string) {
	if !storable(arg) {
		f.where += " AND false"
		return
	}
	f.and(arg != "", condition, arg)
}

func (f *filter) query(ctx context.Context, from, order string, limit int) pgx.Rows {
	sql := from + f.where + " ORDER BY " + order
	if limit > 0 {
		sql += fmt.Sprintf(" LIMIT %d", limit)
	}
	// Planned afresh each time, since the best plan depends on the arguments and the table's size.
	rows, _ := f.store.pool.Query(ctx, sql, append([]any{pgx.QueryExecModeCacheDescribe}, f.args...)...)
	return rows
}

// storable reports whether PostgreSQL takes the text. Text that it does not take matches no row.
func storable(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }
