package simulate

import "math"

// histogram gives percentiles of any number of waits in a few kilobytes. Each bucket is 0.5% wider
// than the one before.
type histogram struct {
	count, delayed int
	sum            float64
	buckets        []bucket
}

type bucket struct {
	count   int
	longest micros
}

var bucketsPerE = 1 / math.Log(1.005)

func (h *histogram) add(wait micros) {
	h.count++
	if wait <= 0 {
		return
	}
	h.delayed++
	h.sum += float64(wait)
	i := int(math.Log(float64(wait)) * bucketsPerE)
	if i >= len(h.buckets) {
		h.buckets = append(h.buckets, make([]bucket, i+1-len(h.buckets))...)
	}
	h.buckets[i] = bucket{h.buckets[i].count + 1, max(h.buckets[i].longest, wait)}
}

// percentile returns a wait that was seen, and that at least this share of them do not exceed.
func (h *histogram) percentile(percent int) micros {
	rank := (h.count*percent+99)/100 - (h.count - h.delayed)
	for i := 0; rank > 0; i++ {
		if rank -= h.buckets[i].count; rank <= 0 {
			return h.buckets[i].longest
		}
	}
	return 0
}

func (h *histogram) waits() Waits {
	return Waits{
		Count: h.count, Delayed: h.delayed, Mean: micros(h.sum / float64(max(h.count, 1))).duration(),
		P50: h.percentile(50).duration(), P90: h.percentile(90).duration(), P95: h.percentile(95).duration(),
		P99: h.percentile(99).duration(), Max: h.percentile(100).duration(),
	}
}
