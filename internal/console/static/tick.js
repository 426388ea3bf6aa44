// @ts-check

// Browsers slow a hidden tab's timers to one a minute, but not a worker's. The heartbeat needs that.
setInterval(() => postMessage("tick"), 2000);
