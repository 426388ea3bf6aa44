package scheduler

import (
	"maps"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/validate"
)

// withKeyField returns a new instance's fields with what its key stands for: an option of a field that one of the
// stage's rules matches people on. So dub:hindi asks for Hindi. Whoever gives such a field has said what they mean.
func (b *Board) withKeyField(t *validate.Type, stage string, given engine.Fields) (engine.Fields, error) {
	name, key, keyed := strings.Cut(stage, ":")
	if !keyed {
		return given, nil
	}
	var fitting []string
	for _, r := range b.rules {
		if engine.Fold(r.Stage) != name || !slices.Contains(r.TypeIDs(), t.ID) {
			continue
		}
		for _, id := range r.SkillIDs() {
			if field := t.Field(id); field != nil && !slices.Contains(fitting, field.ID) {
				if _, fits := validate.Spelling(key, field.Options); fits {
					fitting = append(fitting, field.ID)
				}
			}
		}
	}
	for id := range given {
		if _, fits := validate.Spelling(id, fitting); fits {
			return given, nil
		}
	}
	switch len(fitting) {
	case 0:
		return given, nil
	case 1:
		fields := engine.Fields{fitting[0]: key}
		maps.Copy(fields, given)
		return fields, nil
	}
	return nil, invalid("stage", "the key %q is an option of both %s and %s; say in fields which it stands for", key, fitting[0], fitting[1])
}
