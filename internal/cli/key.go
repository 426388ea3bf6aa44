package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
	"github.com/allot/allot/internal/access"
)

func (a *app) keyCommand() *cobra.Command {
	revoke := a.command("revoke ID", "Revoke the key with the id that list shows", "allot key revoke key_czivlxnu5i4t",
		func(ctx context.Context, c *client.Client, args []string) error {
			return a.showEnded(args[0], "revoked", c.RevokeKey(ctx, args[0]))
		})
	revoke.ValidArgsFunction = a.complete(keyIDs)
	return parent("key", "Create, list and revoke keys", a.keyCreate(), a.keyList(), revoke)
}

func (a *app) keyCreate() *cobra.Command {
	var key client.NewKey
	cmd := a.command("create", "Create a key, and print it this once", `ALLOT_KEY=$(allot key create --role pipeline --name tracker)
allot key create --role member --person asha`,
		func(ctx context.Context, c *client.Client, _ []string) error {
			created, err := c.CreateKey(ctx, key)
			return a.showOrFail(created, err, func() {
				a.note("Created the %s key %s. It is not shown again.", created.Role, created.ID)
				a.say("%s", created.Key)
			})
		})
	cmd.Flags().StringVar(&key.Role, "role", "", "admin, supervisor, pipeline or member")
	cmd.Flags().StringVar(&key.Person, "person", "", "the person whom it acts as; a member's key needs one")
	cmd.Flags().StringVar(&key.Name, "name", "", "its name on timelines (default the role)")
	_ = cmd.MarkFlagRequired("role")
	_ = cmd.RegisterFlagCompletionFunc("role", words(access.Admin, access.Supervisor, access.Pipeline, access.Member))
	return cmd
}

func (a *app) keyList() *cobra.Command {
	return a.command("list", "List the workspace's keys, without their secrets", "allot key list",
		func(ctx context.Context, c *client.Client, _ []string) error {
			keys, err := c.Keys(ctx)
			return a.showOrFail(client.Keys{Keys: keys}, err, func() {
				rows := [][]string{{"ID", "ROLE", "NAME", "PERSON", "CREATED", "REVOKED"}}
				for _, k := range keys {
					rows = append(rows, []string{k.ID, k.Role, k.Name, dash(k.Person), clock(k.CreatedAt), dash(clock(k.RevokedAt))})
				}
				a.table(rows)
			})
		})
}

func (a *app) linkCommand() *cobra.Command {
	var who client.NewSignIn
	cmd := a.command("link", "Print a one-time link that signs someone in to the console", `allot link --role admin
allot link --role member --person asha`,
		func(ctx context.Context, c *client.Client, _ []string) error {
			link, err := c.SignInLink(ctx, who)
			return a.showOrFail(client.SignIn{URL: link}, err, func() { a.say("%s", link) })
		})
	cmd.Flags().StringVar(&who.Role, "role", "", "admin, supervisor or member")
	cmd.Flags().StringVar(&who.Person, "person", "", "who signs in; a member's link needs one")
	_ = cmd.MarkFlagRequired("role")
	_ = cmd.RegisterFlagCompletionFunc("role", words(access.Admin, access.Supervisor, access.Member))
	return cmd
}
