// Studio produces one episode: a script, then translation, dubbing and review in six languages,
// with rework. It is an ordinary Temporal application, and Allot picks who does each stage.
//
//	allot dev
//	allot apply examples/studio/studio.yaml
//	go run ./examples/studio
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"strings"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/allot/allot/starter"
)

const taskQueue = "studio"

func main() {
	episode := Episode{Title: "The Night Train", Genre: "drama"}
	flag.StringVar(&episode.Workspace, "workspace", "default", "the workspace to which studio.yaml was applied")
	flag.StringVar(&episode.ID, "episode", time.Now().Format("ep-0102-150405"), "the episode's ticket id")
	byHand := flag.Bool("by-hand", false, "leave the stages for you to complete")
	flag.Parse()
	if err := produce(context.Background(), episode, *byHand); err != nil {
		log.Fatal(err)
	}
}

func produce(ctx context.Context, episode Episode, byHand bool) error {
	options, err := envconfig.LoadDefaultClientOptions() // TEMPORAL_ADDRESS and the like
	if err != nil {
		return err
	}
	options.Logger = sdklog.NewStructuredLogger(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})))
	temporal, err := client.DialContext(ctx, options)
	if err != nil {
		return fmt.Errorf("is allot dev running? %w", err)
	}
	defer temporal.Close()

	studio := worker.New(temporal, taskQueue, worker.Options{})
	studio.RegisterWorkflow(Produce)
	studio.RegisterWorkflow(Draft)
	if err := studio.Start(); err != nil {
		return err
	}
	defer studio.Stop()

	run, err := temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{ID: "studio/" + episode.ID, TaskQueue: taskQueue}, Produce, episode)
	if err != nil {
		return err
	}
	fmt.Printf("Producing %s. Follow it with: allot timeline %[1]s\n", episode.ID)
	ctx, stopCrew := context.WithCancel(ctx)
	defer stopCrew()
	if !byHand {
		go playCrew(ctx, temporal, starter.New(temporal, episode.Workspace), run.GetID())
	}
	var credits []string
	if err := run.Get(ctx, &credits); err != nil {
		return err
	}
	fmt.Println(strings.Join(credits, "\n"))
	return nil
}
