package mailtest

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"strings"
)

// Mail is a mail as its reader sees it.
type Mail struct {
	Header              mail.Header
	Subject, Text, HTML string

	// Recipient and Encrypted are known for one that came over SMTP.
	Recipient string
	Encrypted bool
}

// Parse reads a mail with the standard library, and so not with the library that wrote it.
func Parse(r io.Reader) (Mail, error) {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return Mail{}, err
	}
	m := Mail{Header: message.Header}
	if m.Subject, err = new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject")); err != nil {
		return m, err
	}
	kind, params, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		return m, err
	}
	if kind == "text/plain" {
		return m, readInto(&m.Text, quotedprintable.NewReader(message.Body))
	}
	for parts := multipart.NewReader(message.Body, params["boundary"]); err == nil; {
		var part *multipart.Part
		if part, err = parts.NextPart(); errors.Is(err, io.EOF) {
			return m, nil
		} else if err == nil && strings.HasPrefix(part.Header.Get("Content-Type"), "text/html") {
			err = readInto(&m.HTML, part)
		} else if err == nil {
			err = readInto(&m.Text, part)
		}
	}
	return m, err
}

func readInto(text *string, r io.Reader) error {
	data, err := io.ReadAll(r)
	*text = strings.ReplaceAll(string(data), "\r\n", "\n")
	return err
}
