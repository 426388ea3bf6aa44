// Command bench times the real allot program beside a peer, the textbook Temporal design and the
// least that Temporal can do. It checks every assignment, and prints Markdown tables.
//
//	go run ./bench [-scale 0.02] [WORKLOAD...]
//
// Everything listens on loopback, and every workload gets servers and data of its own.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/allot/allot/internal/heap"
)

type workload struct {
	name string
	run  func(*bench)
}

var workloads = []workload{
	{"arrive", arrive}, {"burst", burst}, {"free", free}, {"surge", surge},
	{"durable", durable}, {"start", start},
	{"backlog", backlog}, {"people", people}, {"history", history}, {"wakes", wakes},
	{"neighbours", quietNeighbour}, {"processes", processes}, {"idle", idle}, {"options", options}, {"desk", desk},
	{"cliffs", cliffs}, {"mixes", mixes}, {"watched", watched}, {"share", share}, {"webhooks", webhooks}, {"apply", apply},
	{"connector", connector}, {"simulate", simulation}, {"pages", pages}, {"extras", extras},
}

// bench is one run of the program.
type bench struct {
	ctx   context.Context
	scale float64
	seed  uint64
	report
	// cleanups end what the present workload started.
	cleanups []func()
	// burstRate is Allot's figure for burst, once that has run.
	burstRate float64
}

func main() {
	log.SetFlags(0)
	heap.Pace() // as allot does, since the designs that it is compared with run in this process
	var names []string
	for _, w := range workloads {
		names = append(names, w.name)
	}
	scale := flag.Float64("scale", 1, "multiplies every size and duration; below 1, the figures mean little")
	seed := flag.Uint64("seed", 1, "the first seed of the random workloads")
	flag.Usage = func() {
		log.Printf("Usage: bench [-scale N] [-seed N] [WORKLOAD...]\nWorkloads: %s", strings.Join(names, " "))
		flag.PrintDefaults()
	}
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			log.Fatalf("There is no workload %q. Choose from: %s", name, strings.Join(names, " "))
		}
	}
	if flag.NArg() > 0 {
		names = flag.Args()
	}
	if !runAll(names, *scale, *seed) {
		os.Exit(1)
	}
}

// runAll reports whether every workload ran and assigned rightly. A missed target is only printed.
func runAll(names []string, scale float64, seed uint64) bool {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b := &bench{ctx: ctx, scale: scale, seed: seed, report: report{out: os.Stdout}}
	b.machine(scale)
	ok := true
	for _, w := range workloads {
		if !slices.Contains(names, w.name) || ctx.Err() != nil {
			continue
		}
		if err := b.run(w); err != nil {
			log.Printf("%s failed: %v", w.name, err)
			ok = false
		}
	}
	return ok
}

func (b *bench) run(w workload) error {
	defer b.cleanUp()
	return b.attempt(func() { w.run(b) })
}

// attempt returns the failure that ends some work, if one does.
func (b *bench) attempt(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

func (b *bench) later(cleanup func()) { b.cleanups = append(b.cleanups, cleanup) }

// cleanUp stops all that the workload has started, so that the next thing timed has the machine.
func (b *bench) cleanUp() {
	for _, cleanup := range slices.Backward(b.cleanups) {
		cleanup()
	}
	b.cleanups = nil
}

// size scales a count, in whole multiples of the number of pools, as the peer's driver does.
func (b *bench) size(full int) int {
	return max(1, int(math.Round(float64(full)*b.scale/pools))) * pools
}

func (b *bench) span(full time.Duration) time.Duration {
	return max(time.Second, time.Duration(float64(full)*b.scale))
}

// failure ends a workload. A figure taken after any error is worthless, so none is handled.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func failf(format string, args ...any) { check(fmt.Errorf(format, args...)) }
