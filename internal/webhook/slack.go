package webhook

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// Slack takes a message a second, and advises at most 4,000 characters in one.
var slack = chat{gap: time.Second, room: 4000, message: slackMessage}

// slackEscaper keeps users' text from becoming a mention or a link, which Slack reads between < and >.
var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func slackMessage(lines []line) any {
	texts := make([]string, len(lines))
	for i, l := range lines {
		for _, s := range l {
			texts[i] += slackMarkup(s)
		}
	}
	return map[string]any{"text": strings.Join(texts, "\n"), "unfurl_links": false, "unfurl_media": false}
}

func slackMarkup(s span) string {
	switch {
	case !s.at.IsZero():
		return fmt.Sprintf("<!date^%d^{date_short_pretty} at {time}|%s>", s.at.Unix(), s.at.UTC().Format("2 Jan 2006 at 15:04 MST"))
	case s.link != "":
		return "<" + slackEscaper.Replace(s.link) + "|" + slackEscaper.Replace(s.text) + ">"
	}
	return slackEscaper.Replace(s.text)
}

// slackReason matches the body of Slack's refusals, such as channel_is_archived.
var slackReason = regexp.MustCompile(`^[a-z]{1,20}(_[a-z]{1,20}){1,5}$`)
