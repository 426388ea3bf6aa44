package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/allot/allot/chaos/check"
	"github.com/allot/allot/client"
)

// run returns what it saw, and an error if that breaks a guarantee or the run could not be made.
func (p plan) run(ctx context.Context) (*check.Evidence, error) {
	p.logf("seed %d: %d commands and %d faults", p.seed, p.commands, p.faults)
	c := new(cluster)
	defer c.close()
	if err := c.start(ctx); err != nil {
		return nil, err
	}
	t := &traffic{
		plan: p, temporal: c.temporal, servers: []*client.Client{c.servers[0].Client(), c.servers[1].Client()},
		httpDoor:     &door{name: "HTTP", menu: httpMenu, clients: 12, share: 0.9},
		temporalDoor: &door{name: "Temporal", menu: temporalMenu, clients: 12, share: 0.1},
	}
	file := workspaceFile(rand.New(rand.NewPCG(p.seed, 0)), "http://"+c.agent.Addr().String())
	if _, err := t.servers[0].Apply(ctx, file, client.ApplyOptions{}); err != nil {
		return nil, fmt.Errorf("set up the workspace: %w", err)
	}

	began := time.Now()
	err := runTraffic(ctx, c, t)
	evidence := &check.Evidence{Acks: t.acks, Seen: t.observer.seen, Quiet: time.Now()}
	var checker check.Checker
	if err == nil {
		err = converge(ctx, c, &checker, evidence)
	}
	if err == nil {
		err = p.requireFeatures(checker.Counts(evidence))
	}
	if err == nil {
		err = p.floodWorkspace(ctx, c)
	}
	if err != nil {
		return evidence, errors.Join(err, saveEvidence(p, c, evidence))
	}
	p.logf("the log holds %s", countEvents(evidence.Log))
	p.logf("checked %d events, %d open items, %d running workflows and %d mails", len(evidence.Log), len(evidence.Open), len(evidence.Running), len(evidence.Mails))
	p.logf("no violation in %d commands and %d faults, in %v (seed %d)", len(t.acks), p.faults, time.Since(began).Round(time.Second), p.seed)
	return evidence, nil
}

// requireFeatures fails a run that left a feature untried.
func (p plan) requireFeatures(counts check.Counts) error {
	p.logf("the features that occurred: %v", counts)
	if missing := counts.Missing(); len(missing) > 0 {
		return fmt.Errorf("the run broke no guarantee, but these never occurred: %s; send more commands", strings.Join(missing, ", "))
	}
	return nil
}

// countEvents counts each kind of event, which shows what a run has exercised.
func countEvents(log []check.Event) string {
	counts := map[string]int{}
	for _, event := range log {
		counts[strings.TrimSpace(event.Kind+" "+cmp.Or(event.How, event.Reason))]++
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
	}
	return strings.Join(parts, ", ")
}

// runTraffic runs the traffic and the faults to their end.
func runTraffic(ctx context.Context, c *cluster, t *traffic) error {
	following, stop := context.WithCancel(ctx)
	var follower sync.WaitGroup
	follower.Go(func() { t.observer.follow(following, t.servers) })
	defer follower.Wait()
	defer stop()

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { t.run(ctx); return ctx.Err() })
	group.Go(func() error { return inject(ctx, c.faults(), t) })
	err := group.Wait()
	for _, door := range []*door{t.httpDoor, t.temporalDoor} {
		t.plan.logf("through %s: %d commands, %d retries, %d late repeats", door.name, door.sent.Load(), door.retried.Load(), door.repeated.Load())
	}
	t.plan.logf("%d connections to PostgreSQL were cut in mid-round", c.proxy.cuts.Load())
	return err
}

// converge waits for signals, workflows and mail to catch up. What the log gets wrong stays wrong,
// and is reported at once.
func converge(ctx context.Context, c *cluster, checker *check.Checker, evidence *check.Evidence) error {
	for began := time.Now(); ; {
		for name, process := range c.processes() {
			if err := alive(process); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		err := gather(ctx, c, evidence)
		if err == nil {
			violations := checker.Check(evidence)
			if err = violations.Err(); err == nil || violations.Lasting() {
				return err
			}
		}
		if time.Since(began) > patience || !pause(ctx, 2*time.Second) {
			return err
		}
	}
}

// saveEvidence saves what is needed to find the cause of a failure.
func saveEvidence(p plan, c *cluster, evidence *check.Evidence) error {
	folder, err := os.MkdirTemp("", "allot-chaos-failure-")
	if err != nil {
		return err
	}
	p.logf("the evidence and the logs are in %s", folder)
	data, err := json.Marshal(evidence)
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, "evidence.json"), data, 0o600))
	for name, process := range c.processes() {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name+".log"), []byte(process.Log()), 0o600))
	}
	return err
}
