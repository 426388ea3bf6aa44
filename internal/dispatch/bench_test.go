package dispatch_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
)

// These time rounds without HTTP or Temporal, for profiling. The published figures come from make bench.

func staffed(b *testing.B, url string, limit int) process {
	file := engine.Workspace{Types: []engine.Type{{ID: "request", Statuses: []string{"new", "resolved"}, Done: []string{"resolved"}}}}
	for i := range 20 {
		file.Groups = append(file.Groups, fmt.Sprint("g", i))
	}
	for i := range 2000 {
		file.People = append(file.People, engine.Person{ID: fmt.Sprint("p", i), Groups: engine.Set(file.Groups[i%20:][:1])})
	}
	file.Rules = []engine.Rule{{ID: "r", Type: "request", Groups: file.Groups, Statuses: []string{"new"}, MaxActive: &limit}}
	p := start(b, url)
	p.do(engine.Apply{File: file})
	return p
}

func nth(i int) engine.Ticket { return ticket(fmt.Sprint("t", i), fmt.Sprint("g", i%20)) }

func BenchmarkBatchOf1000(b *testing.B) {
	p := staffed(b, pgtest.URL(b), 1_000_000)
	for i := 0; b.Loop(); {
		var put engine.Put
		for range 1000 {
			put.Tickets = append(put.Tickets, nth(i))
			i++
		}
		p.do(put)
	}
}

func BenchmarkOneTicket(b *testing.B) {
	p := staffed(b, pgtest.URL(b), 1_000_000)
	for i := 0; b.Loop(); i++ {
		p.do(engine.Create{Ticket: nth(i)})
	}
}

func BenchmarkCreateAndResolveTogether(b *testing.B) {
	for _, count := range []int{1, 2} {
		b.Run(fmt.Sprint(count, " processes"), func(b *testing.B) {
			url := pgtest.URL(b)
			processes := []process{staffed(b, url, 5), start(b, url)}[:count]
			var clients, tickets atomic.Int64
			b.SetParallelism(16)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for p := processes[int(clients.Add(1))%count]; pb.Next(); {
					p.do(resolve(p.do(engine.Create{Ticket: nth(int(tickets.Add(1)))}).Item.ID))
				}
			})
		})
	}
}
