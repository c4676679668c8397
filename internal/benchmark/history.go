//go:build linux

package main

import (
	"slices"
	"strings"
)

// indexedReleases is 19 releases spread over every layout, and the 41 consecutive ones from 2.1.312 to 2.1.358.
const indexedReleases = `0.2.125 1.0.128 2.0.77 2.1.14 2.1.68 2.1.69 2.1.84 2.1.97 2.1.112 2.1.113 2.1.132 2.1.150 2.1.181 2.1.200 2.1.218
	2.1.241 2.1.242 2.1.268 2.1.300 2.1.312 2.1.314 2.1.315 2.1.316 2.1.317 2.1.318 2.1.319 2.1.321 2.1.322 2.1.323 2.1.324 2.1.325
	2.1.326 2.1.327 2.1.328 2.1.329 2.1.330 2.1.331 2.1.332 2.1.333 2.1.334 2.1.335 2.1.336 2.1.337 2.1.339 2.1.340 2.1.341 2.1.345
	2.1.346 2.1.347 2.1.348 2.1.349 2.1.350 2.1.351 2.1.352 2.1.353 2.1.354 2.1.355 2.1.356 2.1.357 2.1.358`

// historyJobs leave the indexing to the first run, which is not timed.
func historyJobs() (list []job) {
	const target = 100
	versions := strings.Fields(indexedReleases)
	var files []string
	for _, version := range versions {
		files = append(files, "%file-"+version)
	}
	add := func(title string, ours, theirs []string) {
		list = append(list, job{
			"history of 60 releases, " + title, slices.Concat([]string{"history"}, versions, ours),
			peer{"ripgrep", slices.Concat(words("rg -a"), theirs, files)}, target,
		})
	}
	// For one marker ripgrep need only name the files, and so stops at the first match in each.
	for _, marker := range []struct{ title, text string }{
		{"a name", "cache_touch"},
		{"a name in nearly all", "deferred_tools_delta"},
		{"a short message", "Prompt is too long"},
		{"a sentence across a slot", "You must Read the file in this conversation before editing"},
		{"three letters", "ttl"},
	} {
		add(marker.title, []string{"-m", marker.text}, []string{"-l", "-F", marker.text})
	}
	add("5 markers", nil, words("-o -F -f %defaults"))
	add("200 markers", words("--markers %literals-200"), words("-o -F -f %literals-200"))
	add("`-e tengu_glacier_\\w+`", words(`-e tengu_glacier_\w+`), words(`-l --no-unicode tengu_glacier_\w+`))
	add("a gate and its default", words("--kind gates -m tengu_prompt_cache_1h_config"), words(`-o --no-unicode tengu_prompt_cache_1h_config.{0,80}`))
	add("a check", words("--check suffix-drift"), words("-l -F [4,7,20]"))
	return list
}
