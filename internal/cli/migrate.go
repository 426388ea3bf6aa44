package cli

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/store"
)

func (a *app) migrateCommand() *cobra.Command {
	var given string
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Create the database schema, or bring it up to date",
		Long: `Create the schema in the database at DATABASE_URL, or bring it up to date. It is safe to run
again, and from several machines at once. 'allot serve' and 'allot worker' do the same as they start.`,
		Example: `  DATABASE_URL=postgres://allot@db/allot allot migrate`,
		Args:    cobra.NoArgs,
		PreRunE: flagsFromEnvironment,
		RunE: func(cmd *cobra.Command, _ []string) error {
			url, err := databaseURL(given)
			if err != nil {
				return err
			}
			if err := store.Migrate(cmd.Context(), url); err != nil {
				return oneLine(err)
			}
			a.say("The schema is up to date.")
			return nil
		},
	}
	defineDatabase(cmd, &given)
	return cmd
}

func defineDatabase(cmd *cobra.Command, url *string) {
	cmd.Flags().StringVar(url, "database-url", "", "PostgreSQL's `URL` (default $DATABASE_URL)")
}

func databaseURL(given string) (string, error) {
	url := cmp.Or(given, os.Getenv("DATABASE_URL"))
	if url == "" {
		return "", errors.New("DATABASE_URL is not set: give it a URL such as postgres://user:password@host:5432/allot, or run 'allot dev', which brings its own PostgreSQL")
	}
	return url, nil
}
