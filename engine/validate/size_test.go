package validate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/allot/allot/engine"
)

func TestAStoredValueOverTheLimitMayDoAnythingButGrow(t *testing.T) {
	long := strings.Repeat("x", maxPieceBytes)
	hook := func(path string) []engine.Webhook {
		return []engine.Webhook{{ID: "hook", URL: "https://example.com/" + path}}
	}
	asha := NewProfile("asha")
	asha.Roles = []string{long, "lead"}
	stored := NewConfig(engine.Workspace{Groups: []string{long}, Webhooks: hook("ab")})
	propose := func(file engine.Workspace) error {
		_, err := Propose(stored, map[string]*engine.Profile{"asha": &asha}, engine.Apply{File: file})
		return err
	}
	edit := func(patch engine.Person) error {
		patch.ID = "Asha"
		return propose(engine.Workspace{People: []engine.Person{patch}})
	}

	assert.NoError(t, propose(engine.Workspace{Webhooks: hook("a")}))
	assert.NoError(t, propose(engine.Workspace{Webhooks: hook("cd")}))
	assert.Equal(t, engine.TooLarge, engine.CodeOf(propose(engine.Workspace{Webhooks: hook("abc")})))

	assert.NoError(t, edit(engine.Person{
		Timezone: engine.Set("UTC"), Presence: engine.Set(engine.Invisible), Active: engine.Set(false),
		Attendance: engine.Set(map[string]engine.Mark{"2027-03-01": engine.Present}),
	}))
	assert.ErrorContains(t, edit(engine.Person{Name: engine.Set("Asha")}), "people[0]: asha without their attendance would come to")
}

func TestAChangeOfPresenceIsNotMeasured(t *testing.T) {
	asha, patch := NewProfile("asha"), engine.Person{ID: "asha", Presence: engine.Set(engine.Online), Ready: engine.Set(true)}
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = CheckPersonSize(asha, asha, patch) }))
}

func TestASkillCannotOutgrowAListOfAFile(t *testing.T) {
	asha := engine.Profile{ID: "asha", Skills: map[string][]string{"language": make([]string, maxSkillValues+1)}}
	patch := engine.Person{Skills: engine.Set(asha.Skills)}
	assert.EqualError(t, CheckPersonSize(NewProfile("asha"), asha, patch), "skills.language: would come to 1000001 values; the limit is 1,000,000")
	assert.NoError(t, CheckPersonSize(asha, asha, patch))
}
