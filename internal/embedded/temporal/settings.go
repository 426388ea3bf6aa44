package temporal

import dc "go.temporal.io/server/common/dynamicconfig"

const unlimited = 1_000_000

// settings fit the server to one small machine. None changes what a workflow can observe, or how
// durable it is, so that what works here works on any Temporal.
var settings = dc.StaticClient{
	// One node needs no partitions, and its one shard may write in parallel.
	dc.MatchingNumTaskqueueReadPartitions.Key():  1,
	dc.MatchingNumTaskqueueWritePartitions.Key(): 1,
	dc.ShardIOConcurrency.Key():                  16,

	// Workspaces take turns on the task queue, so that a flood of starts in one delays no other.
	dc.MatchingEnableFairness.Key(): true,

	// With no worker service, history itself closes a parent's children, however many.
	dc.EnableParentClosePolicyWorker.Key(): false,

	// The rate limits protect a shared cluster from its tenants.
	dc.FrontendRPS.Key():                                         unlimited,
	dc.FrontendMaxNamespaceRPSPerInstance.Key():                  unlimited,
	dc.FrontendMaxNamespaceVisibilityRPSPerInstance.Key():        unlimited,
	dc.FrontendMaxConcurrentLongRunningRequestsPerInstance.Key(): unlimited,
	dc.FrontendPersistenceMaxQPS.Key():                           unlimited,
	dc.HistoryRPS.Key():                                          unlimited,
	dc.HistoryPersistenceMaxQPS.Key():                            unlimited,
	dc.MatchingRPS.Key():                                         unlimited,
	dc.MatchingPersistenceMaxQPS.Key():                           unlimited,

	// A signal reaches its worker through the transfer queue, so that is read without delay.
	// Timers and lists can wait a moment, and are read in larger batches.
	dc.TransferProcessorMaxPollRPS.Key():   1000,
	dc.TimerTaskBatchSize.Key():            500,
	dc.VisibilityProcessorMaxPollRPS.Key(): 5,
	dc.VisibilityTaskBatchSize.Key():       500,

	// Thousands of goroutines would only queue for the same few connections.
	dc.TransferProcessorSchedulerWorkerCount.Key():    64,
	dc.TimerProcessorSchedulerWorkerCount.Key():       16,
	dc.VisibilityProcessorSchedulerWorkerCount.Key():  4,
	dc.MemoryTimerProcessorSchedulerWorkerCount.Key(): 8,

	// Most open items wait for hours, and need not all stay in memory.
	dc.HistoryCacheHostLevelMaxSize.Key(): 8192,

	// Each is work in every state transition, for replication and for features that need the worker service.
	dc.EnableTransitionHistory.Key(): false,
	dc.EnableChasm.Key():             false,

	// Nothing reads these.
	dc.PersistenceHealthSignalMetricsEnabled.Key():     false,
	dc.PersistenceHealthSignalAggregationEnabled.Key(): false,
	dc.HistoryHealthSignalMetricsEnabled.Key():         false,
}
