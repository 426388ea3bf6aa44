package temporal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"go.temporal.io/server/common/persistence"
	"go.temporal.io/server/schema"
	"golang.org/x/mod/semver"

	"github.com/allot/allot/internal/embedded/postgres"
)

// A database is one of Temporal's two, with the folder of its schema's versions.
type database struct {
	name, versions string
	// indexes, if set, are the only ones to build.
	indexes []string
}

var (
	executions = database{name: "temporal", versions: "postgresql/v12/temporal/versioned"}
	// Temporal indexes all of some 70 searchable columns, and each start and close of a workflow
	// pays for them all. A search by any other column still works, by scanning.
	visibility = database{
		name: "temporal_visibility", versions: "postgresql/v12/visibility/versioned",
		indexes: []string{"default_idx", "by_workflow_id", "by_status"},
	}
	databases = []database{executions, visibility}
)

// manifest describes one version of a schema.
type manifest struct {
	CurrVersion, MinCompatibleVersion string
	SchemaUpdateCqlFiles              []string
}

// versionTable is the part of Temporal's own table that the server reads as it starts.
const versionTable = `CREATE TABLE IF NOT EXISTS schema_version (
	version_partition int, db_name text, curr_version text, min_compatible_version text,
	PRIMARY KEY (version_partition, db_name))`

// migrate creates the database or brings it up to date, and returns its URL. Unlike Temporal's
// own tool it uses one transaction, so that an interrupted start leaves nothing half done.
func (d database) migrate(ctx context.Context, pg *postgres.Server) (string, error) {
	url, err := pg.Database(ctx, d.name)
	if err != nil {
		return "", err
	}
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)

	return url, pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, versionTable); err != nil {
			return err
		}
		current := "0.0"
		err := tx.QueryRow(ctx, "SELECT curr_version FROM schema_version").Scan(&current)
		if err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		versions, err := fs.ReadDir(schema.Assets(), d.versions)
		if err != nil {
			return err
		}
		slices.SortFunc(versions, func(a, b fs.DirEntry) int { return semver.Compare(a.Name(), b.Name()) })
		for _, version := range versions {
			if semver.Compare(version.Name(), "v"+current) <= 0 {
				continue
			}
			if err := d.apply(ctx, tx, path.Join(d.versions, version.Name())); err != nil {
				return fmt.Errorf("%s: %w", version.Name(), err)
			}
		}
		return nil
	})
}

func (d database) apply(ctx context.Context, tx pgx.Tx, dir string) error {
	text, err := fs.ReadFile(schema.Assets(), path.Join(dir, "manifest.json"))
	if err != nil {
		return err
	}
	var m manifest
	if err := json.Unmarshal(text, &m); err != nil {
		return err
	}
	var files []io.Reader
	for _, name := range m.SchemaUpdateCqlFiles {
		text, err := fs.ReadFile(schema.Assets(), path.Join(dir, name))
		if err != nil {
			return err
		}
		files = append(files, bytes.NewReader(text))
	}
	statements, err := persistence.LoadAndSplitQueryFromReaders(files)
	if err != nil {
		return err
	}
	for _, statement := range statements {
		if _, err := tx.Exec(ctx, d.adapt(statement)); err != nil {
			return err
		}
	}
	_, err = tx.Exec(ctx, `INSERT INTO schema_version VALUES (0, $1, $2, $3) ON CONFLICT (version_partition, db_name)
		DO UPDATE SET curr_version = $2, min_compatible_version = $3`, d.name, m.CurrVersion, m.MinCompatibleVersion)
	return err
}

var (
	createIndex = regexp.MustCompile(`^CREATE INDEX (?:IF NOT EXISTS )?(\w+)`)
	dropIndex   = regexp.MustCompile(`^DROP INDEX (?:IF EXISTS )?`)
)

// adapt fits a statement to a transaction, and to the indexes that we leave out.
func (d database) adapt(statement string) string {
	statement = strings.Replace(statement, "INDEX CONCURRENTLY", "INDEX", 1)
	if index := createIndex.FindStringSubmatch(statement); index != nil && d.indexes != nil && !slices.Contains(d.indexes, index[1]) {
		return ""
	}
	return dropIndex.ReplaceAllString(statement, "DROP INDEX IF EXISTS ")
}
