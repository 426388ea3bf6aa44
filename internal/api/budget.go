package api

import (
	"net/http"
	"sync/atomic"

	"github.com/allot/allot/engine"
)

// The bytes that requests in flight may take. Bulk bodies stop short of the whole, so that they
// cannot starve single tickets.
const (
	budgetBytes     = 128 << 20
	bulkBudgetBytes = 100 << 20
)

var errOverloaded = engine.Errorf(engine.Unavailable, "", "too many requests are in flight; try again in a moment")

// budget bounds memory under overload. It refuses at once, since a queue would only hide the load.
type budget struct{ taken atomic.Int64 }

// cost is what a request takes besides its body: its connection, and for a read its answer.
func (r *route) cost() int64 {
	if r.method == http.MethodGet {
		return 128 << 10
	}
	return 16 << 10
}

func (c *call) reserve(bytes int64) error {
	ceiling := int64(budgetBytes)
	if c.reserved+bytes > maxSmallBody {
		ceiling = bulkBudgetBytes
	}
	if c.budget.taken.Add(bytes) > ceiling {
		c.budget.taken.Add(-bytes)
		return errOverloaded
	}
	c.reserved += bytes
	return nil
}

// charge counts what is in memory already, such as an answer that a slow client is taking.
func (c *call) charge(bytes int64) {
	c.budget.taken.Add(bytes)
	c.reserved += bytes
}

func (c *call) release() {
	c.budget.taken.Add(-c.reserved)
	c.reserved = 0
}
