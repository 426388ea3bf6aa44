package engine

import (
	"strings"

	"github.com/bits-and-blooms/bitset"
)

// filter is one link of the chain. The funnel, the reason, explain and the pick all come from it.
type filter struct {
	name   string
	reason Reason
	class  class
	// one and many say what is wrong with those whom it removes. A test's label follows.
	one, many string
	// add gives a lane the filter's tests, if its rule and its items ask for any.
	add func(b *Board, l *lane, f *filter)
}

// class says how lasting a filter's verdict is.
type class uint8

const (
	membership    class = 1 << iota // who is in the group
	qualification                   // who is right for the item
	availability                    // who is at work
	capacity                        // who has room
	restraint                       // who is held back on purpose

	anyClass = membership | qualification | availability | capacity | restraint
)

// chain is the filter chain, in order.
var chain = []*filter{
	{"group", ReasonNoMembers, membership, "is not an active member", "are not active members", testGroup},
	{"exclusion", ReasonNoMembers, qualification, "is excluded", "are excluded", testExclusion},
	{"role", ReasonNoRole, qualification, "lacks the role", "lack the role", testRole},
	{"skill", ReasonNoSkill, qualification, "lacks", "lack", testSkills},
	{"language", ReasonNoLanguage, qualification, "lacks", "lack", testLanguage},
	{"four_eyes", ReasonFourEyes, qualification, "held an earlier stage", "held an earlier stage", testFourEyes},
	{"taken_back", ReasonTakenBack, qualification, "had it taken back", "had it taken back", testTakenBack},
	{"roster", ReasonOffRoster, availability, "is", "are", testRoster},
	{"ready", ReasonNoneReady, availability, "is not ready", "are not ready", testReady},
	{"online", ReasonNoneOnline, availability, "is not online", "are not online", testOnline},
	{"cap", ReasonAtCapacity, capacity, "is full", "are full", testCaps},
	{"reserved", ReasonReserved, restraint, "is kept for heavier work", "are kept for heavier work", testReserved},
	{"pace", ReasonPaced, restraint, "was just given work", "were just given work", testPace},
	{"offer", ReasonDeclined, restraint, "let the offer pass", "let the offer pass", testAsked},
	{"prefer", ReasonAwaitingPreferred, restraint, "is not", "are not", testPreferred},
}

func testGroup(b *Board, l *lane, f *filter) {
	if l.group != "" {
		l.test(f, "", only{b.members(l.group)})
	} else {
		l.test(f, "", &l.rule.pool)
	}
}

func testExclusion(_ *Board, l *lane, f *filter) {
	if len(l.rule.Exclude) > 0 {
		l.test(f, "", except{&l.rule.excluded})
	}
}

func testRole(b *Board, l *lane, f *filter) {
	if l.rule.Role != "" {
		l.test(f, l.rule.Role, only{setOf(b.roles, Fold(l.rule.Role))})
	}
}

func testSkills(b *Board, l *lane, f *filter)   { b.testEachSkill(l, f, l.skills) }
func testLanguage(b *Board, l *lane, f *filter) { b.testEachSkill(l, f, l.language) }

func testRoster(b *Board, l *lane, f *filter) {
	l.test(f, "absent or on leave", except{&b.offDuty})
	if l.rule.Roster != "" {
		l.test(f, "off shift", only{&b.onShift})
	}
	if l.rule.Roster == RosterPresent {
		l.test(f, "not marked present", only{&b.present})
	}
}

func testReady(b *Board, l *lane, f *filter) {
	if l.rule.RequireReady {
		l.test(f, "", only{&b.ready})
	}
}

func testOnline(b *Board, l *lane, f *filter) {
	if l.rule.RequireOnline {
		l.test(f, "", only{&b.online})
	}
}

func testCaps(b *Board, l *lane, f *filter) {
	switch limit := l.rule.limit(); {
	case limit > 0 && l.weight > limit:
		l.test(f, "", only{&bitset.BitSet{}})
	case limit > 0:
		l.test(f, "", except{l.rule.load.tooFullFor(l.weight, b.everyone)})
	}
	l.test(f, "", except{b.load.tooFullFor(l.weight, b.everyone)})
}

// says puts into words that the test removed this many people.
func (t test) says(removed int) string {
	words := t.filter.many
	if removed == 1 {
		words = t.filter.one
	}
	return strings.TrimSpace(words + " " + t.label)
}
