package starter_test

import (
	"context"
	"fmt"
	"log"

	"go.temporal.io/sdk/client"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
)

// With allot dev --demo running, this opens a ticket, waits for its assignee and resolves it.
func Example() {
	ctx := context.Background()
	temporal, err := client.DialContext(ctx, client.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer temporal.Close()
	allot := starter.New(temporal, "default")

	ticket, err := allot.Open(ctx, protocol.Start{
		Ticket: engine.Ticket{ID: "t1", Type: engine.Set("request"), Group: engine.Set("support")},
	})
	if err == nil {
		ticket, err = allot.AwaitAssignment(ctx, ticket.Ref())
	}
	if err == nil {
		fmt.Println("assigned to", ticket.Assignee)
		_, err = allot.Update(ctx, engine.Ticket{ID: "t1", Status: engine.Set("resolved")})
	}
	if err != nil {
		log.Print(err)
	}
}
