package scheduler_test

import (
	"fmt"
	"log"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/scheduler"
)

func Example() {
	var file engine.Workspace
	err := engine.Decode([]byte(`{
		"groups": ["support"],
		"types": [{"id": "request", "statuses": ["new", "resolved"], "done": ["resolved"]}],
		"people": [{"id": "asha", "groups": ["support"]}],
		"rules": [{"id": "support", "type": "request", "groups": ["support"], "statuses": ["new"], "max_active": 1}]
	}`), &file)
	if err != nil {
		log.Fatal(err)
	}

	board := scheduler.NewBoard()
	for _, command := range []engine.Command{
		engine.Apply{File: file},
		engine.Create{Ticket: engine.Ticket{ID: "t1", Type: engine.Set("request"), Group: engine.Set("support")}},
		engine.Create{Ticket: engine.Ticket{ID: "t2", Type: engine.Set("request"), Group: engine.Set("support")}},
		engine.Update{Ticket: engine.Ticket{ID: "t1", Status: engine.Set("resolved")}},
	} {
		if _, err := board.Apply(command, scheduler.Sender{Actor: "tracker"}, time.Now()); err != nil {
			log.Fatal(err)
		}
	}
	for _, event := range board.Flush().Events {
		if event.Ticket == "t2" {
			fmt.Println(event.Sentence())
		}
	}
	// Output:
	// Created by tracker
	// Waiting. Everyone who could take it is at their cap (0 of 1: 1 is full)
	// Assigned to asha by rule support, least-loaded (1 of 1)
}
