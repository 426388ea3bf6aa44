package client

import (
	"context"
	"net/http"

	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/wire"
)

// Me says whose the key is.
func (c *Client) Me(ctx context.Context) (access.Principal, error) {
	return get[access.Principal](ctx, c, Path("me"))
}

// CreateWorkspace creates a workspace and returns its first admin key. It needs the root key.
func (c *Client) CreateWorkspace(ctx context.Context, id string) (wire.CreatedWorkspace, error) {
	return post[wire.CreatedWorkspace](ctx, c, Path("workspaces"), wire.NewWorkspace{ID: id})
}

// CreateKey creates a key. The answer is the only place where its secret is shown.
func (c *Client) CreateKey(ctx context.Context, key wire.NewKey) (wire.Key, error) {
	return post[wire.Key](ctx, c, Path("keys"), key)
}

// Keys lists the workspace's keys, revoked ones included.
func (c *Client) Keys(ctx context.Context) ([]wire.Key, error) {
	out, err := get[wire.Keys](ctx, c, Path("keys"))
	return out.Keys, err
}

// RevokeKey revokes the key with that id.
func (c *Client) RevokeKey(ctx context.Context, id string) error {
	return c.Do(ctx, http.MethodDelete, Path("keys", id), nil, nil)
}

// SignInLink returns a one-time link to the console.
func (c *Client) SignInLink(ctx context.Context, who wire.NewSignIn) (string, error) {
	out, err := post[wire.SignIn](ctx, c, Path("sign-in-links"), who)
	return out.URL, err
}
