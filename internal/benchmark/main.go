//go:build linux

// Command benchmark times whole ccassay processes beside their peers. Run it through .ci/bench.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"time"
)

func main() {
	only := flag.String("only", "", "run the jobs whose name matches this `expression`")
	budget := flag.Duration("budget", 2*time.Second, "stop repeating a job after this long")
	prepare := flag.String("prepare", "", "write one `input` and exit")
	flag.Parse()
	var err error
	if *prepare != "" {
		err = writeInput(*prepare)
	} else {
		err = runJobs(*only, *budget)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func runJobs(only string, budget time.Duration) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "ccassay-benchmark")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := os.Chdir(scratch); err != nil {
		return err
	}
	fmt.Println("| Job | ccassay | Memory | Peer | Peer's time | Ratio | Target | Pairs |\n|---|--:|--:|---|--:|--:|--:|--:|")
	for _, job := range jobs() {
		if !wanted.MatchString(job.name) {
			continue
		}
		m, err := job.measure(budget)
		if err != nil {
			return fmt.Errorf("%s: %w", job.name, err)
		}
		fmt.Println(job.row(m))
	}
	return nil
}

func (j job) row(m measurement) string {
	target := "floor"
	if j.target > 0 {
		target = fmt.Sprintf("%gx", j.target)
	}
	if m.ratio < j.target {
		target += " **missed**"
	}
	return fmt.Sprintf("| %s | %s | %d MB | %s | %s | %.1fx | %s | %d |",
		j.name, milliseconds(m.ours), m.peakBytes/1e6, j.peer.name, milliseconds(m.peer), m.ratio, target, m.pairs)
}

func milliseconds(seconds float64) string {
	if seconds < 0.1 {
		return fmt.Sprintf("%.1f ms", 1000*seconds)
	}
	return fmt.Sprintf("%.0f ms", 1000*seconds)
}
