//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// job is one task done by ccassay and by a peer. In both command lines, a word
// that starts with % names an input, and each run may write to the folder out.
type job struct {
	name string
	ours []string
	peer peer
	// target is the ratio to reach; 0 marks a peer that is a floor.
	target float64
}

// keepOutput, as the last word of a command, sends its output to the file out.
const keepOutput = ">out"

type peer struct {
	name string
	// command is nil where the peer is the release that ccassay has just run.
	command []string
}

func (p peer) seconds() (float64, error) {
	if p.command == nil {
		return releaseSeconds()
	}
	seconds, _, err := timeCommand(p.command)
	return seconds, err
}

// measurement holds medians, in seconds.
type measurement struct {
	ours, peer, ratio float64
	peakBytes         int64
	pairs             int
}

// measure runs the two in turn, so that a change in the machine's load meets both.
func (j job) measure(budget time.Duration) (m measurement, err error) {
	const fewestPairs, mostPairs, slowPeer = 5, 41, 20
	ours := append([]string{"ccassay"}, j.ours...)
	var ourTimes, peerTimes, ratios []float64
	// The first run downloads, and warms the page cache.
	if _, _, err := timeCommand(ours); err != nil {
		return m, err
	}
	syscall.Sync() // only pages that are on the disk can be read afresh
	if err := warm(j.peer.command); err != nil {
		return m, err
	}
	for spent := 0.0; m.pairs < mostPairs && (spent < budget.Seconds() || m.pairs < fewestPairs && spent < slowPeer); m.pairs++ {
		ourTime, peak, err := timeCommand(ours)
		if err != nil {
			return m, err
		}
		peerTime, err := j.peer.seconds()
		if err != nil {
			return m, err
		}
		ourTimes, peerTimes, ratios = append(ourTimes, ourTime), append(peerTimes, peerTime), append(ratios, peerTime/ourTime)
		m.peakBytes, spent = max(m.peakBytes, peak), spent+ourTime+peerTime
	}
	m.ours, m.peer, m.ratio = median(ourTimes), median(peerTimes), median(ratios)
	return m, nil
}

// warm reads a command's inputs into the page cache afresh. The kernel then holds them in
// large pages, in which ripgrep is up to three times as fast as in a file that was just written.
func warm(words []string) error {
	for _, word := range words {
		if input, ok := strings.CutPrefix(word, "%"); ok {
			const reread = `find "$0" -type f -exec dd if={} iflag=nocache count=0 status=none \; -exec cat {} +`
			if err := cmp.Or(needInput(input), exec.Command("sh", "-c", reread, input).Run()); err != nil {
				return err
			}
		}
	}
	return nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func timeCommand(words []string) (seconds float64, peakBytes int64, err error) {
	words = slices.Clone(words)
	for i, word := range words {
		if input, ok := strings.CutPrefix(word, "%"); ok {
			words[i] = input
			if err := needInput(input); err != nil {
				return 0, 0, err
			}
		}
	}
	if err := os.RemoveAll("out"); err != nil {
		return 0, 0, err
	}
	var complaint bytes.Buffer
	command := exec.Command(words[0], words[1:]...)
	command.Stderr = &complaint
	if words[len(words)-1] == keepOutput {
		out, err := os.Create("out")
		if err != nil {
			return 0, 0, err
		}
		defer out.Close()
		command.Args, command.Stdout = words[:len(words)-1], out
	}
	started := time.Now()
	err = command.Run()
	seconds = time.Since(started).Seconds()
	// ccassay's 3 and 4 are verdicts, and ripgrep's 1 says that nothing matched.
	code := command.ProcessState.ExitCode()
	isAnswer := words[0] == "ccassay" && code >= 3 || words[0] == "rg" && code == 1
	if err != nil && !isAnswer {
		return 0, 0, fmt.Errorf("%s: %w: %s", strings.Join(words, " "), err, &complaint)
	}
	return seconds, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10, nil
}

// needInput prepares an input in another process, because a child's peak memory starts from its parent's.
func needInput(name string) error {
	if _, err := os.Stat(name); err == nil {
		return nil
	}
	if output, err := exec.Command("benchmark", "-prepare", name).CombinedOutput(); err != nil {
		return fmt.Errorf("preparing %s: %w: %s", name, err, output)
	}
	syscall.Sync() // or the disk would still be busy with it during the timings
	return nil
}
