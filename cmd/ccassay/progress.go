package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"ccassay/internal/npm"
)

const (
	eraseLine   = "\r\x1b[K"
	redrawEvery = 100 * time.Millisecond
)

// progressLine shows all running downloads on one line of a terminal.
type progressLine struct {
	terminal io.Writer
	width    int

	mutex   sync.Mutex
	running map[npm.Build]transfer
	// heading says how far the work is that the downloads serve.
	heading string
	drawnAt time.Time
}

type transfer struct{ received, total int64 }

func (p *progressLine) Advance(build npm.Build, received, total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.running == nil {
		p.running = map[npm.Build]transfer{}
	}
	p.running[build] = transfer{received, total}
	if time.Since(p.drawnAt) >= redrawEvery {
		p.draw()
	}
}

// lead puts a text in front of the downloads.
func (p *progressLine) lead(heading string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.heading = heading
	p.draw()
}

func (p *progressLine) draw() {
	p.drawnAt = time.Now()
	var parts []string
	for _, each := range slices.SortedFunc(maps.Keys(p.running), func(a, b npm.Build) int {
		return cmp.Or(npm.CompareVersions(a.Version, b.Version), cmp.Compare(a.Platform, b.Platform))
	}) {
		t := p.running[each]
		amount := humanize.Bytes(uint64(t.received))
		if t.total > 0 {
			amount = fmt.Sprintf("%d%% of %s", 100*t.received/t.total, humanize.Bytes(uint64(t.total)))
		}
		parts = append(parts, each.Version+" "+amount)
	}
	line := p.heading
	if parts != nil {
		line = strings.TrimPrefix(line+"; downloading "+strings.Join(parts, ", "), "; ")
	}
	_, _ = io.WriteString(p.terminal, eraseLine+line[:min(len(line), p.width-1)])
}

func (p *progressLine) Finish(build npm.Build) {
	p.mutex.Lock()
	delete(p.running, build)
	heading := p.heading
	p.mutex.Unlock()
	if heading == "" {
		p.clear()
	} else {
		p.lead(heading)
	}
}

// clear makes room for other output.
func (p *progressLine) clear() {
	if p == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.drawnAt.IsZero() {
		_, _ = io.WriteString(p.terminal, eraseLine)
		p.drawnAt = time.Time{}
	}
}
