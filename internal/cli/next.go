package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/engine"
)

func (a *app) nextCommand() *cobra.Command {
	cmd := a.command("next [PERSON]", "Take the next item under the rules that have pull", "allot next\nallot next asha --json",
		func(ctx context.Context, c *client.Client, args []string) error {
			person, err := namedOrOwn(ctx, c, args)
			if err != nil {
				return err
			}
			result, err := c.Do(ctx, engine.Next{Person: person})
			return a.showOrFail(result.Item, err, func() {
				if result.Item == nil {
					a.say("There is nothing that %s can take now.", person)
				} else {
					a.itemDetails(*result.Item)
				}
			})
		})
	cmd.Long = cmd.Short + `. PERSON is the key's person unless given.
If there is nothing for them it says so, or prints null with --json, and the exit code is 0.`
	return cmd
}

// namedOrOwn returns the person whom the arguments name, or else the key's.
func namedOrOwn(ctx context.Context, c *client.Client, args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	me, err := c.Me(ctx)
	if err == nil && me.Person == "" {
		err = engine.Errorf(engine.Invalid, "", "this key belongs to no person; name one, as in allot next asha")
	}
	return me.Person, err
}
