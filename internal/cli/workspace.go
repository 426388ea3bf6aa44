package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/allot/allot/client"
)

func (a *app) workspaceCommand() *cobra.Command {
	create := a.command("create ID", "Create a workspace, and print its admin key this once", "ALLOT_KEY=$(allot workspace create studio)",
		func(ctx context.Context, c *client.Client, args []string) error {
			created, err := c.CreateWorkspace(ctx, args[0])
			return a.showOrFail(created, err, func() {
				a.note("Created the workspace %s. To work in it, set ALLOT_KEY to this key, which is not shown again.", created.ID)
				a.say("%s", created.Key)
			})
		})
	list := a.command("list", "List the workspaces", "allot workspace list",
		func(ctx context.Context, c *client.Client, _ []string) error {
			var all client.Workspaces
			if err := c.Call(ctx, http.MethodGet, client.Path("workspaces"), nil, &all); err != nil {
				return err
			}
			return a.show(all, func() { a.table(each(all.Workspaces, func(id string) []string { return []string{id} })) })
		})
	recovery := a.command("recover ID", "Print a new admin key for a workspace whose last one was revoked", "ALLOT_KEY=$(allot workspace recover studio)",
		func(ctx context.Context, c *client.Client, args []string) error {
			var recovered client.CreatedWorkspace
			if err := c.Call(ctx, http.MethodPost, client.Path("workspaces", args[0], "recover"), nil, &recovered); err != nil {
				return err
			}
			return a.show(recovered, func() {
				a.note("Created an admin key for the workspace %s. It is not shown again.", recovered.ID)
				a.say("%s", recovered.Key)
			})
		})
	return parent("workspace", "Create, list and recover workspaces, with the root key", create, list, recovery)
}
