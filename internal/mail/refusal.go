package mail

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	gomail "github.com/wneessen/go-mail"
)

var (
	// Enhanced status codes are those of RFC 3463, such as 5.1.1.
	enhancedCode = regexp.MustCompile(`^\d{3}\W+(5\.\d+\.\d+)`)
	// badRecipient and badMessage are the enhanced codes that can mean nothing else.
	badRecipient = regexp.MustCompile(`^5\.1\.(1|2|3|4|6|10)$`)
	badMessage   = regexp.MustCompile(`^5\.(2\.3|3\.4|6\.\d+)$`)
	// ourCodes are about the sender's address, the server, its sending limits or its policy.
	ourCodes = regexp.MustCompile(`^5\.(1\.[78]|3\.\d+|4\.5|7\.\d+)$`)

	// Many servers give one code for every cause, so the words of a reply count too.
	aboutUs      = regexp.MustCompile(`(?i)sender|send ?as|from address|relay|authenticat|not verified|client host|sending (limit|quota)|storedrv\.submission`)
	aboutMessage = regexp.MustCompile(`(?i)spam|virus|content|too (big|large|long)|(illegal|invalid) (address|header)|duplicate header`)
	// names are the addresses and links in a reply, whose words say nothing about its cause.
	names = regexp.MustCompile(`\S+(@|://)\S+`)

	loginNeeded = []int{530, 534, 535, 538}
)

// refusedForGood reports a 5xx reply that blames the recipient or the message. Every other mail waits:
// the operator can fix the sender, the login or the relay, and a reply that is unclear must lose nothing.
// The command that was refused does not settle it, since servers report a bad sender as late as after DATA.
func refusedForGood(err error) bool {
	refusal, ok := errors.AsType[*gomail.SendError](err)
	if !ok || refusal.Reason == gomail.ErrSMTPMailFrom || refusal.ErrorCode() < 500 || slices.Contains(loginNeeded, refusal.ErrorCode()) {
		return false
	}
	// The library offers the reply only as part of its own message.
	reply, _, _ := strings.Cut(strings.TrimPrefix(refusal.Error(), refusal.Reason.String()+": "), ", affected ")
	var code string
	if match := enhancedCode.FindStringSubmatch(reply); match != nil {
		code = match[1]
	}
	words := names.ReplaceAllString(reply, "")

	const tooMuchData = 552
	switch {
	case badRecipient.MatchString(code), badMessage.MatchString(code):
		return true
	case aboutUs.MatchString(words):
		return false
	case refusal.Reason == gomail.ErrSMTPRcptTo:
		return !ourCodes.MatchString(code)
	}
	return refusal.ErrorCode() == tooMuchData || aboutMessage.MatchString(words)
}
