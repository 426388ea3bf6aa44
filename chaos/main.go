// Command chaos sends seeded traffic through both doors of a real Allot deployment while it breaks
// every part of it, and then checks the guarantees of docs/guarantees.md. Last, it floods the
// workspace, and checks that a second one stays served.
//
//	go run ./chaos [-seed N] [-commands N] [-faults N]
//
// It starts all that it breaks, on loopback. The seed fixes the workspace, the faults and each
// client's random choices, but not how the clients interleave.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"
	_ "time/tzdata" // for the people's zones
)

// plan is the size of a run.
type plan struct {
	seed             uint64
	commands, faults int
	// pace is the most new commands a second. It leaves time for deadlines to pass.
	pace float64
	logf func(format string, args ...any)
}

func main() {
	log.SetFlags(log.Ltime)
	p := plan{logf: log.Printf}
	flag.Uint64Var(&p.seed, "seed", uint64(time.Now().Unix()), "seeds the workspace, the traffic and the faults")
	flag.IntVar(&p.commands, "commands", 100_000, "how many commands to send, not counting repeats")
	flag.IntVar(&p.faults, "faults", 208, "how many faults to cause")
	flag.Float64Var(&p.pace, "pace", 500, "the most new commands a second")
	flag.Parse()
	if p.faults < 0 || p.commands <= p.faults || p.pace <= 0 {
		log.Fatal("-commands must be above -faults, and -pace above 0")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	_, err := p.run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}
