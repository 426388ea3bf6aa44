package webhook

import (
	"fmt"
	"strings"
	"time"
)

// A Teams workflow may post 25 cards in 5 minutes. It answers 202 before it posts, so one that is refused later
// is lost without a sign, and the gap has to keep within that. For the same reason a message takes only half
// of the 28 KB that Teams allows.
var teams = chat{gap: 12 * time.Second, room: 14_000, message: teamsMessage}

type object = map[string]any

// teamsMessage returns an Adaptive Card. Each line is a RichTextBlock, which unlike a TextBlock reads no Markdown.
func teamsMessage(lines []line) any {
	blocks := make([]object, len(lines))
	for i, l := range lines {
		runs := make([]object, len(l))
		for j, s := range l {
			runs[j] = textRun(s)
		}
		blocks[i] = object{"type": "RichTextBlock", "inlines": runs}
	}
	return object{"type": "message", "attachments": []object{{
		"contentType": "application/vnd.microsoft.card.adaptive",
		"contentUrl":  nil,
		"content": object{
			"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2",
			"msteams": object{"width": "Full"}, "body": blocks,
		},
	}}}
}

func textRun(s span) object {
	// A card reads {{DATE(...)}} and {{TIME(...)}} in any text. A space without width keeps users' text from that.
	run := object{"type": "TextRun", "text": strings.ReplaceAll(s.text, "{", "{\u200b")}
	switch {
	case !s.at.IsZero():
		run["text"] = fmt.Sprintf("{{DATE(%s, SHORT)}} at {{TIME(%[1]s)}}", s.at.UTC().Format(time.RFC3339))
	case s.link != "":
		run["color"], run["selectAction"] = "Accent", object{"type": "Action.OpenUrl", "url": s.link}
	}
	return run
}
