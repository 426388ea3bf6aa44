package validate

import (
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/engine"
)

// maxPieceBytes bounds, as JSON, the two things that an export cannot spread over several parts of a
// file: the workspace without its people, and one person without their attendance.
const maxPieceBytes = 10 << 20

// maxSkillValues is the longest list that [engine.Decode] reads. Only a skill can outgrow it, since
// the lists under two spellings of a field are joined.
const maxSkillValues = 1_000_000

// checkSizes refuses a file that grows the workspace, or one of its people, past the limit.
func (p *Proposal) checkSizes(file engine.Workspace) error {
	for i, patch := range file.People {
		var before engine.Profile
		if known := p.people[engine.Fold(patch.ID)]; known != nil {
			before = *known
		}
		after, _ := p.Profile(patch.ID) // blank for someone whom the file also removes
		if err := CheckPersonSize(before, after, patch); err != nil {
			return engine.Within(at("people", i), err)
		}
	}
	if reflect.DeepEqual(p.old.Spec, p.Spec) {
		return nil
	}
	return checkGrowth("the workspace without its people", p.old.Spec, p.Spec)
}

// CheckPersonSize refuses a patch that has grown a person past the limit. Presence, readiness, being
// active and attendance do not count, and a patch of only those is not measured.
func CheckPersonSize(before, after engine.Profile, patch engine.Person) error {
	var blank engine.Person
	patch.ID, patch.Presence, patch.Ready, patch.Active, patch.Attendance = "", blank.Presence, blank.Ready, blank.Active, blank.Attendance
	if reflect.ValueOf(patch).IsZero() {
		return nil
	}
	for field, values := range after.Skills {
		if len(values) > max(maxSkillValues, len(before.Skills[field])) {
			return engine.Errorf(engine.TooLarge, "skills."+field, "would come to %d values; the limit is 1,000,000", len(values))
		}
	}
	counted := func(p engine.Profile) engine.Profile {
		p.Presence, p.Ready, p.Active, p.Attendance = "", false, false, nil
		return p
	}
	return checkGrowth(after.ID+" without their attendance", counted(before), counted(after))
}

// checkGrowth lets a value that was stored before there was a limit keep its size, or shrink.
func checkGrowth(what string, before, after any) error {
	if size := jsonSize(after); size > maxPieceBytes && size > jsonSize(before) {
		return engine.Errorf(engine.TooLarge, "", "%s would come to %d bytes as JSON; the limit is %d MiB", what, size, maxPieceBytes>>20)
	}
	return nil
}

func jsonSize(v any) int {
	data, _ := json.Marshal(v) // a checked value can always be written
	return len(data)
}
