package main

import (
	"github.com/spf13/cobra"

	"ccassay/internal/library"
	"ccassay/internal/npm"
)

// library opens the releases that arguments name.
func (a *app) library() *library.Library {
	store := &npm.Store{
		Cache: a.cache, Offline: a.offline, Registry: a.registry,
		Getenv: a.getenv, Patience: npm.DefaultPatience, Note: a.note,
	}
	if width, ok := terminalWidth(a.stderr); ok && a.getenv("TERM") != "dumb" {
		a.progress = &progressLine{terminal: a.stderr, width: width}
		store.Progress = a.progress
	}
	return &library.Library{Store: store, Getenv: a.getenv, Note: a.note}
}

// completeReleases offers the words and what is cached; it never asks the network.
func (a *app) completeReleases(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	choices := []string{"latest", "previous", "installed"}
	if cache, err := npm.NewCache(a.cacheDir, a.getenv); err == nil {
		entries, _ := cache.Entries() // completion has nowhere to report an error
		for _, entry := range entries {
			choices = append(choices, entry.Argument())
		}
	}
	return choices, cobra.ShellCompDirectiveDefault
}
