package dispatch_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
)

// These time rounds without HTTP or Temporal, for profiling. The published figures come from make bench.

func staffed(b *testing.B, limit int) process {
	file := engine.Workspace{Types: []engine.Type{{ID: "request", Statuses: []string{"new", "resolved"}, Done: []string{"resolved"}}}}
	for i := range 20 {
		file.Groups = append(file.Groups, fmt.Sprint("g", i))
	}
	for i := range 2000 {
		file.People = append(file.People, engine.Person{ID: fmt.Sprint("p", i), Groups: engine.Set(file.Groups[i%20:][:1])})
	}
	file.Rules = []engine.Rule{{ID: "r", Type: "request", Groups: file.Groups, Statuses: []string{"new"}, MaxActive: &limit}}
	p := start(b, pgtest.URL(b))
	p.do(engine.Apply{File: file})
	return p
}

func nth(i int) engine.Ticket { return ticket(fmt.Sprint("t", i), fmt.Sprint("g", i%20)) }

func BenchmarkBatchOf1000(b *testing.B) {
	p := staffed(b, 1_000_000)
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
	p := staffed(b, 1_000_000)
	for i := 0; b.Loop(); i++ {
		p.do(engine.Create{Ticket: nth(i)})
	}
}

func BenchmarkCreateAndResolveTogether(b *testing.B) {
	p := staffed(b, 5)
	var count atomic.Int64
	b.SetParallelism(16)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			p.do(resolve(p.do(engine.Create{Ticket: nth(int(count.Add(1)))}).Item.ID))
		}
	})
}
