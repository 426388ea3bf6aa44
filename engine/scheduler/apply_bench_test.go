package scheduler_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/allot/allot/engine"
)

// BenchmarkHarmlessApply times edits that affect none of 20,000 waiting tickets, among many people or many rules.
func BenchmarkHarmlessApply(b *testing.B) {
	var people, rules engine.Workspace
	for i := range 10_000 {
		id := fmt.Sprint("p", i)
		people.People = append(people.People, engine.Person{ID: id, Email: engine.Set(id + "@example.com"), Groups: engine.Set([]string{"support"}), MaxActive: engine.Set(1)})
	}
	for i := range 500 {
		id := fmt.Sprint("g", i)
		rules.Groups = append(rules.Groups, id)
		rules.Rules = append(rules.Rules, engine.Rule{ID: id, Type: "request", Groups: []string{id}, Statuses: []string{"new"}, Language: "language"})
	}
	for among, more := range map[string]engine.Workspace{"people": people, "rules": rules} {
		for name, file := range map[string]string{
			"person":   `{"people": [{"id": "ana", "name": "Ana %d"}]}`,
			"newcomer": `{"people": [{"id": "new%d"}]}`,
			"webhook":  `{"webhooks": [{"id": "chat", "url": "https://example.com/%d"}]}`,
			"rule":     `{"rules": [{"id": "r", "type": "request", "groups": ["support"], "statuses": ["new"], "max_active": 1, "wrap_up": "1%ds"}]}`,
		} {
			b.Run(name+" among "+among, func(b *testing.B) {
				board := newBoard(b, oneSlot)
				board.do(engine.Apply{File: more})
				for i := range 20_000 + len(more.People) {
					board.create(strconv.Itoa(i))
				}
				board.Flush()
				for i := 0; b.Loop(); i++ {
					board.apply(fmt.Sprintf(file, i))
					board.Flush()
				}
			})
		}
	}
}

// BenchmarkNewOrder times an edit that moves each of 100,000 waiting tickets.
func BenchmarkNewOrder(b *testing.B) {
	board := newBoard(b, oneSlot)
	for i := range 100_000 {
		board.create(strconv.Itoa(i))
	}
	board.Flush()
	board.Trim()
	for i := 1; b.Loop(); i++ {
		board.apply(fmt.Sprintf(`{"rules": [{"id": "r", "type": "request", "groups": ["support"], "statuses": ["new"], "max_active": 1,
			"order": [{"by": "priority", "worth": "%dm"}]}]}`, i))
		board.Flush()
	}
}
