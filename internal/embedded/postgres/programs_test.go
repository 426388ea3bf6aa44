package postgres

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADownloadIsRunBeforeItIsUsed(t *testing.T) {
	t.Setenv(binVariable, "")
	download := func(script string) (string, error) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "postgres"), []byte(script), 0o700))
		return choosePrograms(t.Context(), 0, nil, func(context.Context) (string, error) { return dir, nil })
	}

	dir, err := download("#!/bin/sh\necho 'postgres (PostgreSQL) 17.6'")
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(dir, "postgres"))

	for script, cause := range map[string]string{
		"#!/bin/sh\necho 'libc.so.6: version GLIBC_2.36 not found' >&2; exit 1": "GLIBC_2.36 not found",
		"#!/a/loader/that/is/missing\n":                                         "no such file",
	} {
		_, err := download(script)
		require.ErrorContains(t, err, cause)
		require.ErrorContains(t, err, "needs glibc 2.36")
		require.ErrorContains(t, err, "apt install postgresql")
	}
}
