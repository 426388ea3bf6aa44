package access

import (
	"context"
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/store"
)

// SetGrant sets the role of a person's sign-ins by mail and OpenID Connect, for the address that
// they have now. Their links and sessions with a higher role drop to it.
func (g Gate) SetGrant(ctx context.Context, by Caller, person string, role Role) (grant store.Grant, err error) {
	if person, err = g.storedID(ctx, by.Workspace, person); err != nil {
		return grant, err
	}
	if role != Supervisor && role != Admin {
		return grant, engine.Errorf(engine.Invalid, "role", "the role must be supervisor or admin")
	}
	err = g.changeGrant(ctx, by, person, role, func(creds store.Credentials) error {
		profile, err := activeProfile(ctx, creds, person)
		if err != nil {
			return err
		}
		if profile.Email == "" {
			return engine.Errorf(engine.Invalid, "person", "give %s a mail address first, since that is what they sign in with", person)
		}
		grant = store.Grant{Person: person, Email: engine.Fold(profile.Email), Role: string(role)}
		return creds.SetGrant(ctx, grant)
	})
	return grant, err
}

// EndGrant removes a person's grant, and makes all their links and sessions a member's.
func (g Gate) EndGrant(ctx context.Context, by Caller, name string) error {
	person, err := g.storedID(ctx, by.Workspace, name)
	if err != nil {
		return err
	}
	return g.changeGrant(ctx, by, person, Member, func(creds store.Credentials) error { return creds.EndGrant(ctx, person) })
}

// changeGrant makes a change, and leaves the person no link or session with more than the role.
func (g Gate) changeGrant(ctx context.Context, by Caller, person string, role Role, change func(store.Credentials) error) error {
	return g.Store.InTx(ctx, func(tx store.Tx) error {
		creds, err := g.lockAs(ctx, tx, by)
		if err != nil {
			return err
		}
		if err := change(creds); err != nil || role == Admin {
			return err
		}
		var higher []string
		for _, other := range Roles[slices.Index(Roles, role)+1:] {
			higher = append(higher, string(other))
		}
		if err := creds.ReplaceRoles(ctx, person, higher, string(role)); err != nil {
			return err
		}
		// As an admin, they could have made themselves a link in another's name or in nobody's.
		return creds.EndPassesMadeBy(ctx, person)
	})
}
