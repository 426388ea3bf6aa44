package console

import (
	"slices"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

// mayPull reports whether a rule that gives work only when asked draws on the person.
func mayPull(b *scheduler.Board, person string) bool {
	loads := b.Loads(person)
	return slices.ContainsFunc(b.Config().Rules, func(rule engine.Rule) bool {
		return rule.Pull && slices.ContainsFunc(loads, func(l scheduler.RuleLoad) bool { return l.Rule == rule.ID })
	})
}

// next takes one item for each drawing of the button, however often its form is sent.
func (v *visit) next() error {
	request, err := v.Request(engine.Next{Person: v.subject()})
	if err != nil {
		return err
	}
	request.Key, request.Caller = v.param("once"), "console "+v.Actor()
	result, err := v.Dispatcher.Do(v.ctx(), v.Workspace, request)
	if err != nil {
		return err
	}
	who, has := "you", "You now have "
	if !sameName(v.subject(), v.Person) {
		who = v.nameOf(v.subject())
		has = who + " now has "
	}
	if result.Item == nil {
		return v.done("Nothing is waiting that " + who + " can take now.")
	}
	return v.done(has + result.Item.Ref().String() + ".")
}
