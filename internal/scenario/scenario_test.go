package scenario_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/scenario"
)

func TestScenarios(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		scenarios, err := scenario.ReadFile(path)
		require.NoError(t, err)
		for _, s := range scenarios {
			t.Run(filepath.Base(path)+"/"+s.Name, func(t *testing.T) {
				require.NoError(t, s.Run(t.Context(), scenario.NewBoard(s.Start)))
			})
		}
	}
}

// opening leaves t1 with ana and t2 waiting. A step after it is step 3, on line 9.
const opening = `setup:
  groups: [support]
  types: [{id: request, statuses: [new, resolved], done: [resolved], stages: [check]}]
  people: [{id: ana, groups: [support]}]
  rules: [{id: r, type: request, groups: [support], statuses: [new], max_active: 1}]
steps:
  - create: {id: t1, type: request, group: support, title: Help, fields: {n: 1.50}}
  - create: {id: t2, type: request, group: support}
`

func run(ctx context.Context, text string, wrap func(*scenario.Board) scenario.Door) error {
	scenarios, err := scenario.Read("s.yaml", strings.NewReader(text))
	if err != nil {
		return err
	}
	return scenarios[0].Run(ctx, wrap(scenario.NewBoard(scenarios[0].Start)))
}

func plain(board *scenario.Board) scenario.Door { return board }

func TestStepsThatPass(t *testing.T) {
	for _, steps := range []string{
		`expect: {t1: " ANA ", t2: null, t1/check: null}`,
		`expect: {t1: {reason: null, agent: null, locked: no, deleted: false, title: Help, fields: {N: 1.5, other: null}}}`,
		`expect: {t2: {assignee: null, reason: AT_CAPACITY, created_at: "2027-03-01T14:30:00+05:30", subscribers: []}}`,
		"delete: t1\n  - expect: {t1: null, t2: ana}",
		"refused: {create: {id: t9, type: nonsense}}\n  - expect: {t9: null}",
		`refused: {create: {id: t9, type: request, locked: perhaps}, because: locked}`,
		"activate: {ticket: t1, stage: \"check:a\"}\n  - expect: {\"t1/Check:a\": {reason: no_rule}}",
		"create: {id: t1/check, type: request}\n  - expect: {t1/check: {reason: no_group}}",
		"wait: 1h\n  - at: 2026-01-01T01:00:00Z\n  - expect: {t1: {created_at: 2026-01-01T00:00:00Z}}",
	} {
		require.NoError(t, run(t.Context(), opening+"  - "+steps, plain), steps)
	}
}

func TestAFailureNamesItsStep(t *testing.T) {
	for steps, want := range map[string]string{
		`expect: {t1: bo}`:                                              `s.yaml:9: step 3 (expect): t1: expected assignee bo, got ana (ana holds it)`,
		`expect: {t1: null, t2: ana}`:                                   `t1: expected assignee null, got ana (ana holds it); t2: expected assignee ana, got null (nobody holds it: at_capacity)`,
		"expect:\n      t1: ana\n      t2: bo":                          `s.yaml:11: step 3 (expect): t2: expected assignee bo`,
		`expect: {t2: {reason: null}}`:                                  `expected reason null, got at_capacity`,
		`expect: {t1: {title: help}}`:                                   `expected title help, got Help`,
		`expect: {t1: {fields: {n: 2}}}`:                                `expected fields {"n":2}, got {"n":1.5`,
		`expect: {t1: {fields: {m: false}}}`:                            `expected fields {"m":false}`,
		`expect: {t1: {subscribers: []}}`:                               `expected subscribers [], got ["ana"]`,
		`expect: {t2: {mailed: [ana]}}`:                                 `expected mailed ["ana"], got []`,
		`expect: {t1: {timeline: [{kind: assigned}, {kind: created}]}}`: `expected timeline[1] {"kind":"created"}, got []`,
		`expect: {T1: null}`:                                            `T1: no step has made it (did you mean "t1"?)`,
		`expect: {t1/chek: null}`:                                       `t1/chek: no step has made it`,
		`expect: {t1: {reasn: done}}`:                                   `s.yaml:9: reasn: unknown key "reasn"; did you mean "reason"?`,
		"delete: t1\n  - expect: {t1: ana}":                             `s.yaml:10: step 4 (expect): t1: expected assignee ana, got null (it does not exist)`,
		"create:\n      id: t3\n      type: reqest":                     `s.yaml:11: step 3 (create): type: unknown type "reqest"`,
		"create:\n      - {id: t1}\n      - {id: t3}":                   `s.yaml:11: step 3 (create): [1].type: `,
		`refused: {delete: t1}`:                                         `s.yaml:9: step 3 (refused): it was accepted`,
		`refused: {delete: t9, because: locked}`:                        `it was refused, but not because of "locked"`,
		`refused: {delet: t9}`:                                          `unknown step to refuse "delet"; did you mean "delete"?`,
		`refused: {}`:                                                   `refused takes one step`,
		`craete: {id: t3}`:                                              `s.yaml:9: unknown step "craete"; did you mean "create"?`,
		`override: {ticket: t1}`:                                        `assignee: is missing`,
		`answer: {ticket: t1, output: x}`:                               `no agent has been given t1`,
		"at: 2027-03-02T00:00:00Z\n  - at: 2027-03-01":                  `step 4 (at): the clock is at 2027-03-02T00:00:00Z, and cannot go back`,
		"wait: 1m\nsetpu: {}":                                           `s.yaml:10: unknown key "setpu"; did you mean "setup"?`,
		"wait: 1m\nsteps: []":                                           `the key "steps" is given twice`,
	} {
		require.ErrorContains(t, run(t.Context(), opening+"  - "+steps, plain), want, steps)
	}
}

// careless refuses a deletion after it has carried it out.
type careless struct{ *scenario.Board }

func (c careless) Do(ctx context.Context, cmd engine.Command) error {
	err := c.Board.Do(ctx, cmd)
	if _, ok := cmd.(engine.Delete); ok {
		return engine.Errorf(engine.Conflict, "", "no")
	}
	return err
}

func TestARefusalMustChangeNothing(t *testing.T) {
	err := run(t.Context(), opening+"  - refused: {delete: t2}", func(b *scenario.Board) scenario.Door { return careless{b} })
	require.ErrorContains(t, err, "it was refused, but left an event of kind deleted")
}
