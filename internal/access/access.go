// Package access decides who gets in, and what each role may do and see. The HTTP API and the
// console both ask it.
//
// Only an active person is given a key, a link, a session or a grant, and what ends never comes back:
//
//   - Deactivating or removing a person ends all four, and the links that they made in the console.
//   - Giving a person another address ends their grant, and their links and sessions for the old one.
//   - Revoking a key ends the links made with it. The keys made with it stay, so that it can be replaced.
//   - Removing or lowering a grant lowers the person's links and sessions, and ends the links that
//     they made in the console.
//   - Whatever would end a link ends the session that it started, and the links made in that session.
//
// The store carries out the first two in the transaction that changes the person.
package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
)

// Role is what a key or a console session may do.
type Role string

// The roles. A Supervisor may do all that a Member or a Pipeline may, and an Admin all that a
// Supervisor may.
const (
	Member     Role = "member"
	Pipeline   Role = "pipeline"
	Supervisor Role = "supervisor"
	Admin      Role = "admin"
)

// Roles lists every role, each after those that it includes.
var Roles = []Role{Member, Pipeline, Supervisor, Admin}

// ParseRole returns the role with that name, or refuses it under the field "role".
func ParseRole(name string) (Role, error) {
	role := Role(engine.Fold(name))
	if !slices.Contains(Roles, role) {
		return "", engine.Errorf(engine.Invalid, "role", "must be admin, supervisor, member or pipeline, not %.100q", name)
	}
	return role, nil
}

// Principal is who is calling.
type Principal struct {
	Workspace string
	Role      Role
	Person    string
	Name      string
}

// Actor is the name on the events that the principal causes.
func (p Principal) Actor() string { return cmp.Or(p.Person, p.Name) }

// Has reports whether the principal's role includes role. Member stands for any role, since all
// may read what a member may.
func (p Principal) Has(role Role) bool {
	needed := slices.Index(Roles, role)
	return needed >= 0 && slices.Index(Roles, p.Role) >= needed
}

// Allow refuses a principal whose role does not include role.
func (p Principal) Allow(role Role) error {
	if p.Has(role) {
		return nil
	}
	var enough []string
	for _, other := range Roles {
		if (Principal{Role: other}).Has(role) {
			enough = append(enough, string(other))
		}
	}
	return forbidden("", "this needs the role %s, and yours is %s", strings.Join(enough, " or "), p.Role)
}

// AllowPerson refuses a member who asks about, or acts for, someone else.
func (p Principal) AllowPerson(person string) error {
	if p.Has(Pipeline) || p.Role == Member && p.is(person) {
		return nil
	}
	return forbidden("", "a member acts only as themselves, and you are %q", p.Person)
}

// is reports whether the principal acts as the person.
func (p Principal) is(person string) bool {
	return p.Person != "" && engine.Fold(person) == engine.Fold(p.Person)
}

func forbidden(field, format string, args ...any) error {
	return engine.Errorf(engine.Forbidden, field, format, args...)
}
