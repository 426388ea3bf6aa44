package outbound

import (
	"net/url"
	"strings"
)

// maxLink keeps one link from filling a chat message.
const maxLink = 1000

// ConsoleLink returns the workspace's first page in the console at publicURL.
func (o Origin) ConsoleLink(publicURL string) string {
	return strings.TrimRight(publicURL, "/") + "/w/" + url.PathEscape(o.ID) + "/"
}

// TicketLink returns a ticket's page in the console at publicURL.
func (o Origin) TicketLink(publicURL, ticket string) string {
	return o.ConsoleLink(publicURL) + "tickets/" + url.PathEscape(ticket)
}

// linkEnders are what would end a link in plain text or in Slack's markup. Package url leaves them in a query.
var linkEnders = strings.NewReplacer(" ", "%20", `"`, "%22", "<", "%3C", ">", "%3E", "|", "%7C", "`", "%60")

// WebLink returns an address in a form that people can be sent to, and its host. Both are blank unless it is http
// or https, of ordinary length, and without a user name, which could pass for the host.
func WebLink(address string) (link, host string) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.User != nil {
		return "", ""
	}
	if link = linkEnders.Replace(parsed.String()); len(link) > maxLink {
		return "", ""
	}
	return link, parsed.Hostname()
}
