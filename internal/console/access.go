package console

import (
	"strconv"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
	"github.com/allot/allot/internal/access"
	"github.com/allot/allot/internal/store"
)

func (v *visit) accessList() error {
	all, err := v.Store.Credentials(v.workspace).Grants(v.ctx())
	if err != nil {
		return err
	}
	grants := paginate(v, "page", pageSize, all)
	whose := v.param("q")
	err = v.look(func(b *scheduler.Board) {
		if person, err := b.Person(whose); err == nil {
			whose = person.ID
		}
	})
	if err != nil {
		return err
	}
	passes, err := v.Store.Passes(v.ctx(), v.workspace, whose, pageSize)
	if err != nil {
		return err
	}
	err = v.look(func(b *scheduler.Board) {
		for _, grant := range grants.rows {
			v.loadPeople(b, grant.Person)
		}
		for _, pass := range passes {
			v.loadPeople(b, pass.Person)
		}
	})
	if err != nil {
		return err
	}
	return v.render(v.accessPage(grants, passes))
}

func (v *visit) makeLink() error {
	var link access.Link
	err := v.Store.InTx(v.ctx(), func(tx store.Tx) (err error) {
		link, err = v.gate().NewLink(v.ctx(), tx, v.Caller, access.Role(v.param("role")), v.param("person"))
		return err
	})
	if err != nil {
		return err
	}
	v.w.Header().Set("HX-Trigger", "refresh")
	v.w.Header().Set("HX-Retarget", "#made-link")
	return v.render(v.madeLink(link))
}

// grant sets or removes a person's grant.
func (v *visit) grant() error {
	if person := v.param("end"); person != "" {
		if err := v.gate().EndGrant(v.ctx(), v.Caller, person); err != nil {
			return err
		}
		return v.granted(person, access.Member, person+" now signs in as a member.")
	}
	grant, err := v.gate().SetGrant(v.ctx(), v.Caller, v.param("grantee"), access.Role(v.param("role")))
	if err != nil {
		return err
	}
	return v.granted(grant.Person, access.Role(grant.Role), grant.Email+" now signs in with the role "+grant.Role+".")
}

// granted confirms a person's new role. It names any key of theirs with a higher one, which a grant
// does not affect.
func (v *visit) granted(person string, role access.Role, message string) error {
	keys, err := v.Store.Keys(v.ctx(), v.Workspace)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if engine.Fold(key.Person) == engine.Fold(person) && key.RevokedAt == nil && !(access.Principal{Role: role}).Has(access.Role(key.Role)) {
			message += " Their " + key.Role + " key still works until you run: allot key revoke " + key.ID + "."
		}
	}
	return v.done(message)
}

func (v *visit) endPass() error {
	num, err := strconv.ParseInt(v.param("num"), 10, 64)
	if err != nil {
		return v.notFound()
	}
	if err := v.Store.Credentials(v.workspace).EndPass(v.ctx(), num); err != nil {
		return err
	}
	return v.done("Ended.")
}
