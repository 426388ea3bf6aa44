package client

import (
	"context"
	"net/http"
)

// Me says whose the key is.
func (c *Client) Me(ctx context.Context) (Principal, error) {
	return get[Principal](ctx, c, Path("me"))
}

// CreateWorkspace creates a workspace and returns its first admin key. It needs the root key.
func (c *Client) CreateWorkspace(ctx context.Context, id string) (CreatedWorkspace, error) {
	return post[CreatedWorkspace](ctx, c, Path("workspaces"), NewWorkspace{ID: id})
}

// CreateKey creates a key. The answer is the only place where its secret is shown.
func (c *Client) CreateKey(ctx context.Context, key NewKey) (Key, error) {
	return post[Key](ctx, c, Path("keys"), key)
}

// Keys lists the workspace's keys, revoked ones included.
func (c *Client) Keys(ctx context.Context) ([]Key, error) {
	out, err := get[Keys](ctx, c, Path("keys"))
	return out.Keys, err
}

// RevokeKey revokes the key with that id.
func (c *Client) RevokeKey(ctx context.Context, id string) error {
	return c.Call(ctx, http.MethodDelete, Path("keys", id), nil, nil)
}

// SignInLink returns a one-time link to the console.
func (c *Client) SignInLink(ctx context.Context, who NewSignIn) (string, error) {
	out, err := post[SignIn](ctx, c, Path("sign-in-links"), who)
	return out.URL, err
}
