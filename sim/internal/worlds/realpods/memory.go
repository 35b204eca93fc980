package realpods

import "time"

// gaugeEvery is how often a server's memory is measured. It may be over its limit for that long.
const gaugeEvery = 200 * time.Millisecond

// LimitMemory implements platform.Process.
func (p *Pod) LimitMemory(bytes int64) { p.limit.Store(bytes) }

// OutOfMemory says whether the server was killed at its limit.
func (p *Pod) OutOfMemory() bool { return p.outOfMemory.Load() }

// enforceLimit does what a kernel would, until the server has ended.
func (p *Pod) enforceLimit() {
	ticker := time.NewTicker(gaugeEvery)
	defer ticker.Stop()
	for {
		select {
		case <-p.server.Done():
			return
		case <-ticker.C:
		}
		if limit := p.limit.Load(); limit > 0 && p.server.Footprint() > limit {
			p.outOfMemory.Store(true)
			p.server.Kill()
		}
	}
}
