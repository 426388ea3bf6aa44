package console

import (
	"strconv"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/console/signin"
	"github.com/allot/allot/internal/store"
)

func (v *visit) accessList() error {
	all, err := v.Store.Grants(v.ctx(), v.workspace)
	if err != nil {
		return err
	}
	grants := paginate(v, "page", pageSize, all)
	whose := v.param("q")
	err = v.read(func(b *engine.Board) error {
		if person, err := b.Person(whose); err == nil {
			whose = person.ID
		}
		return nil
	})
	if err != nil {
		return err
	}
	passes, err := v.Store.Passes(v.ctx(), v.workspace, whose, pageSize)
	if err != nil {
		return err
	}
	err = v.read(func(b *engine.Board) error {
		for _, grant := range grants.rows {
			v.meet(b, grant.Person)
		}
		for _, pass := range passes {
			v.meet(b, pass.Person)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return v.render(v.accessPage(grants, passes))
}

func (v *visit) makeLink() error {
	invited := access.Principal{Workspace: v.Workspace, Role: access.Role(v.param("role")), Person: v.param("person")}
	link, err := signin.NewLink(v.ctx(), v.Store, v.Dispatcher, v.PublicURL, invited)
	if err != nil {
		return err
	}
	v.w.Header().Set("HX-Trigger", "refresh")
	v.w.Header().Set("HX-Retarget", "#made-link")
	return v.render(v.madeLink(link))
}

// grant sets the role of a person's sign-ins by mail and OIDC, for the address that they have now.
func (v *visit) grant() error {
	if person := v.param("end"); person != "" {
		if err := v.Store.EndGrant(v.ctx(), v.workspace, person); err != nil {
			return err
		}
		return v.done(person + " now signs in as a member.")
	}
	person, _, err := v.lookUp(v.param("grantee"))
	role := access.Role(v.param("role"))
	switch {
	case err != nil:
		return err
	case role != access.Supervisor && role != access.Admin:
		return engine.Errorf(engine.Invalid, "role", "the role must be supervisor or admin")
	case person.Email == "":
		return engine.Errorf(engine.Invalid, "person", "give %s a mail address first, since that is what they sign in with", person.ID)
	}
	if err := v.Store.SetGrant(v.ctx(), v.workspace, store.Grant{Person: person.ID, Email: engine.Fold(person.Email), Role: string(role)}); err != nil {
		return err
	}
	return v.done(person.Email + " now signs in with the role " + string(role) + ".")
}

func (v *visit) endPass() error {
	num, err := strconv.ParseInt(v.param("num"), 10, 64)
	if err != nil {
		return v.notFound()
	}
	if err := v.Store.EndPass(v.ctx(), v.workspace, num); err != nil {
		return err
	}
	return v.done("Ended.")
}
