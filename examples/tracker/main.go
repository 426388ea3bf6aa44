// Command tracker is a toy issue tracker whose issues Allot assigns. docs/webhooks.md shows how to run it.
package main

import (
	"github.com/allot/allot/client"

	"cmp"
	"context"
	"log"
	"net/http"
	"os"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

func main() {
	verifier, err := standardwebhooks.NewWebhook(os.Getenv("ALLOT_SECRET_TRACKER"))
	if err != nil || os.Getenv("ALLOT_KEY") == "" {
		log.Fatal("set ALLOT_SECRET_TRACKER to the webhook's secret, and ALLOT_KEY to a pipeline key")
	}
	tracker := &Tracker{issues: map[string]Issue{}}
	mirror := &Mirror{
		tracker: tracker, verifier: verifier, agreed: map[string]string{},
		allot: client.New(cmp.Or(os.Getenv("ALLOT_URL"), "http://127.0.0.1:7700"), os.Getenv("ALLOT_KEY")),
	}
	tracker.announce = func(id string) { go syncUntilDone(mirror, id) }

	mux := http.NewServeMux()
	mux.Handle("/issues/{id}", tracker)
	mux.Handle("POST /allot", mirror)
	server := &http.Server{Addr: "127.0.0.1:7800", Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	log.Printf("the tracker is at http://%s/issues/", server.Addr)
	log.Fatal(server.ListenAndServe())
}

func syncUntilDone(mirror *Mirror, id string) {
	for ; ; time.Sleep(2 * time.Second) {
		err := mirror.Sync(context.Background(), id)
		if err != nil {
			log.Printf("issue %q: %v", id, err)
		}
		if err == nil || refused(err) {
			return
		}
	}
}
