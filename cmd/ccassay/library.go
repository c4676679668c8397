package main

import (
	"slices"

	"github.com/spf13/cobra"

	"ccassay/internal/cache"
	"ccassay/internal/library"
	"ccassay/internal/npm"
)

// builtInRegistry is set by the linker in release archives, for machines that have no npm.
var builtInRegistry string

// library opens the releases that arguments name.
func (a *app) library() *library.Library {
	store := npm.NewStore(a.cache, a.environ(), a.note)
	store.Offline, store.Settings.Flag, store.Settings.Fallback = a.offline, a.registry, builtInRegistry
	if width, redraws := a.terminal(a.stderr); redraws {
		a.progress = &progressLine{terminal: a.stderr, width: width}
		store.Progress = a.progress
	}
	return &library.Library{Store: store, Getenv: a.getenv, Note: a.note}
}

// completeReleases offers the words and what is cached; it never asks the network.
func (a *app) completeReleases(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	choices := slices.Clone(library.Words)
	var err error
	a.cache, err = cache.New(a.cacheDir, a.getenv)
	// Completion has nowhere to report an error.
	if err == nil {
		for _, cached := range a.library().Cached() {
			choices = append(choices, cached.Argument())
		}
	}
	return choices, cobra.ShellCompDirectiveDefault
}
