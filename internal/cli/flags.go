package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/parse"
)

// setter is a flag that calls a function with each value that it is given.
type setter struct {
	kind string
	set  func(string) error
}

func (s setter) Set(text string) error { return s.set(text) }
func (s setter) Type() string          { return s.kind }
func (setter) String() string          { return "" }

// keyFlag adds a flag for a key of an update: left out it keeps the value, and empty it clears it.
func keyFlag[T any](cmd *cobra.Command, key *engine.Opt[T], parse func(string) (T, error), name, usage string) {
	cmd.Flags().Var(setter{"text", func(text string) error {
		if text == "" {
			*key = engine.Null[T]()
			return nil
		}
		value, err := parse(text)
		*key = engine.Set(value)
		return err
	}}, name, usage)
}

// switchFlag is keyFlag for true and false: --locked, or --locked=false.
func switchFlag(cmd *cobra.Command, key *engine.Opt[bool], name, usage string) {
	cmd.Flags().VarPF(setter{"bool", func(text string) error {
		on, ok := parse.Bool(text)
		*key = engine.Set(on)
		return mustBe(ok, "true or false")
	}}, name, "", usage).NoOptDefVal = "true"
}

// pairFlag adds a flag that takes name=value any number of times.
func pairFlag(cmd *cobra.Command, name, usage string, set func(name, value string) error) {
	cmd.Flags().Var(setter{"name=value", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok {
			return errors.New("must be name=value")
		}
		return set(name, value)
	}}, name, usage)
}

// payloadFlag adds a flag for a stage's input or output: JSON as it is, and any other text as a string.
func payloadFlag(cmd *cobra.Command, payload *json.RawMessage, name, usage string) {
	cmd.Flags().Var(setter{"json", func(text string) (err error) {
		*payload = json.RawMessage(text)
		switch {
		case json.Valid(*payload):
		case strings.HasPrefix(text, "{") || strings.HasPrefix(text, "["):
			err = json.Unmarshal(*payload, new(any))
		default:
			*payload, err = json.Marshal(text)
		}
		return err
	}}, name, usage)
}

func asText[T ~string](text string) (T, error) { return T(text), nil }

func asList(text string) ([]string, error) { return strings.Split(text, ","), nil }

func asInt(text string) (int, error) {
	n, err := strconv.Atoi(text)
	return n, mustBe(err == nil, "a whole number")
}

func asCounter(text string) (uint64, error) {
	n, err := strconv.ParseUint(text, 10, 64)
	return n, mustBe(err == nil, "a whole number from 0")
}

func asTime(text string) (time.Time, error) {
	at, ok := parse.Timestamp(text, nil)
	return at, mustBe(ok, "a time such as 2027-03-01T09:00:00Z")
}

func mustBe(ok bool, be string) error {
	if !ok {
		return fmt.Errorf("must be %s", be)
	}
	return nil
}

// withoutPlace drops a refusal's place in a workspace file, which means nothing beside a flag.
func withoutPlace(err error) error {
	if refusal, ok := errors.AsType[*engine.Error](err); ok {
		return errors.New(refusal.Message)
	}
	return err
}

// namedArgs checks a command's arguments against the names in its Use, where [NAME] is optional and
// NAME... repeats.
func namedArgs(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	switch {
	case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
		return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
	case len(args) > len(names) && !strings.HasSuffix(cmd.Use, "..."):
		return fmt.Errorf("unexpected argument %q", args[len(names)])
	}
	for i, arg := range args {
		if strings.TrimSpace(arg) == "" {
			return fmt.Errorf("%s is blank", strings.Trim(names[min(i, len(names)-1)], "[]."))
		}
	}
	return nil
}
