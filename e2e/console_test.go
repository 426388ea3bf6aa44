package e2e

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/allot/allot/client"
	"github.com/allot/allot/e2e/harness"
)

// The console's pages are tested in their own package. This checks that the program serves them.
func TestALinkFromTheAPIOpensTheConsole(t *testing.T) {
	t.Parallel()
	a := harness.Shared(t)
	workspace, c := a.Workspace(t)
	applyYAML(t, c, twoGroups)
	ticket := createRequest(t, c, "acme/app#12")
	link, err := c.SignInLink(t.Context(), client.NewSignIn{Role: "supervisor"})
	require.NoError(t, err)

	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	open := func(method, address string) string {
		request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
		require.NoError(t, err)
		response, err := (&http.Client{Jar: jar}).Do(request)
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		require.Equal(t, http.StatusOK, response.StatusCode, address)
		page, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(page)
	}
	page := a.URL + "/w/" + workspace + "/tickets/" + url.PathEscape(ticket.ID)
	assert.Contains(t, open(http.MethodGet, page), "Sign in to Allot")
	assert.Contains(t, open(http.MethodPost, link), "<h1>Floor</h1>")
	assert.Contains(t, open(http.MethodGet, a.URL), "<h1>Floor</h1>")
	assert.Contains(t, open(http.MethodGet, page), "Assigned to "+string(ticket.Assignee))
	assert.Contains(t, open(http.MethodGet, a.URL+"/static/console.js"), "htmx")
}
