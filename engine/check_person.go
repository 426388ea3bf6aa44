package engine

import (
	"cmp"
	"maps"
	"net/mail"
	"slices"
	"strings"
)

func newProfile(id string) Profile {
	return Profile{ID: id, Presence: Offline, Active: true, Timezone: "UTC"}
}

// setKey applies one key of a patch to its stored value, unless an earlier key was refused.
func setKey[T any](err *error, stored *T, key Opt[T], check func(T) (T, error)) {
	if *err == nil && key.Given {
		*stored, *err = check(key.Value)
	}
}

// mergeProfile returns what a patch makes of a profile. Neither is changed.
func (c *config) mergeProfile(p Profile, patch Person) (_ Profile, err error) {
	setKey(&err, &p.Name, patch.Name, func(name string) (string, error) { return strings.TrimSpace(name), checkText("name", name) })
	setKey(&err, &p.Email, patch.Email, checkEmail)
	setKey(&err, &p.Groups, patch.Groups, func(groups []string) ([]string, error) { return resolveAll("groups", groups, c.group) })
	setKey(&err, &p.Roles, patch.Roles, func(roles []string) ([]string, error) { return resolveAll("roles", roles, newName) })
	setKey(&err, &p.Skills, patch.Skills, func(skills map[string][]string) (map[string][]string, error) { return c.checkSkills(skills, p.Skills) })
	setKey(&err, &p.MaxActive, patch.MaxActive, func(limit int) (int, error) {
		if limit < 1 && !patch.MaxActive.Null {
			return 0, invalid("max_active", "must be above 0, or null for no cap")
		}
		return limit, nil
	})
	setKey(&err, &p.Presence, patch.Presence, checkPresence)
	setKey(&err, &p.Timezone, patch.Timezone, func(name string) (string, error) {
		location, err := Zone(name)
		return location.String(), err
	})
	setKey(&err, &p.Shifts, patch.Shifts, func(shifts []Shift) ([]Shift, error) { return checkEach("shifts", shifts, checkShift) })
	setKey(&err, &p.Leave, patch.Leave, func(leave []Leave) ([]Leave, error) { return checkEach("leave", leave, checkLeave) })
	if err == nil && patch.Attendance.Given {
		p.Attendance, err = mergeAttendance(p.Attendance, patch.Attendance)
	}
	if err == nil && (patch.Levels.Given || patch.Skills.Given) {
		p.Levels, err = checkLevels(patch.Levels.Or(p.Levels), p.Skills, patch.Levels.Given)
	}
	p.Ready, p.Active = patch.Ready.Or(p.Ready), patch.Active.Or(p.Active) || patch.Active.Null
	return p, err
}

func checkPresence(presence Presence) (Presence, error) {
	return oneOf("presence", "presence", cmp.Or(presence, Offline), Presences)
}

func checkEmail(email string) (string, error) {
	if email = strings.TrimSpace(email); email == "" {
		return "", nil
	}
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email || len(email) > 254 {
		return "", invalid("email", "%q is not a mail address such as asha@example.com", clip(email))
	}
	return email, nil
}

// checkSkills resolves skills against the types' fields. One that the person already has passes
// even if its field or option has since been removed, so that an export always applies.
func (c *config) checkSkills(skills, stored map[string][]string) (map[string][]string, error) {
	checked := map[string][]string{}
	for _, typed := range slices.Sorted(maps.Keys(skills)) {
		id, options, free := c.skillField(typed)
		if id == "" && stored[typed] == nil {
			return nil, unknown("skills."+clip(typed), "field", typed, c.fieldIDs)
		}
		id = cmp.Or(id, typed)
		resolve := among("option", slices.Concat(options, stored[id]))
		if free {
			resolve = newName
		}
		values, err := resolveAll("skills."+id, slices.Concat(skills[typed], checked[id]), resolve)
		if err != nil {
			return nil, err
		}
		if len(values) > 0 {
			checked[id] = values
		}
	}
	return nilIfEmpty(checked), nil
}

// skillField looks a field up in every type. It is free if any of them gives it no options.
func (c *config) skillField(typed string) (id string, options []string, free bool) {
	for _, t := range c.spec.Types {
		if field := c.types[Fold(t.ID)].fields[Fold(typed)]; field != nil {
			id, options, free = cmp.Or(id, field.ID), append(options, field.Options...), free || !field.Kind.HasOptions()
		}
	}
	return id, options, free
}

func (c *config) fieldIDs(yield func(string) bool) {
	for _, t := range c.spec.Types {
		for _, field := range t.Fields {
			if !yield(field.ID) {
				return
			}
		}
	}
}

// checkLevels keeps the levels above 1. One for a skill that the person lacks is refused if it was
// given, and otherwise goes with the skill.
func checkLevels(levels map[string]map[string]int, skills map[string][]string, given bool) (map[string]map[string]int, error) {
	checked := map[string]map[string]int{}
	fields := slices.Collect(maps.Keys(skills))
	for _, typedField := range slices.Sorted(maps.Keys(levels)) {
		for _, typed := range slices.Sorted(maps.Keys(levels[typedField])) {
			place, level := clip("levels."+typedField+"."+typed), levels[typedField][typed]
			field, _ := spelling(typedField, fields)
			value, has := spelling(typed, skills[field])
			switch {
			case level < 1 || level > maxLevel:
				return nil, invalid(place, "must be from 1 to %d", maxLevel)
			case !has && given:
				return nil, invalid(place, "is a level in a skill that the person does not have; add it to skills")
			case has && level > 1:
				if checked[field] == nil {
					checked[field] = map[string]int{}
				}
				checked[field][value] = level
			}
		}
	}
	return nilIfEmpty(checked), nil
}
