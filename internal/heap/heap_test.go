package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestALargeHeapGetsASmallerShare(t *testing.T) {
	t.Setenv("GOGC", "")
	percent := func() uint64 {
		runtime.GC()
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	Pace()
	require.Greater(t, percent(), uint64(1000))
	large := make([]byte, 5*headroom)
	require.Eventually(t, func() bool { return percent() == leastPercent }, time.Minute, 10*time.Millisecond)
	runtime.KeepAlive(large)
}
