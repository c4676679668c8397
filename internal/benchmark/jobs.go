//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
)

func words(format string, values ...string) []string {
	for _, value := range values {
		format = strings.Replace(format, "{}", value, 1)
	}
	return strings.Fields(format)
}

func ripgrep(markers string, versions ...string) peer {
	command := words("rg -a -o -F -f %{}", markers)
	for _, version := range versions {
		command = append(command, "%file-"+version)
	}
	return peer{"ripgrep", command}
}

func astGrep(version string) peer {
	return peer{"ast-grep", words("ast-grep run -l js -p [4,7,20].map($$$) %source-{}", version)}
}

func jobs() []job {
	return slices.Concat(markerJobs(), expressionJobs(), readingJobs(), codeJobs(), otherJobs(), historyJobs(), probeJobs())
}

func markerJobs() (list []job) {
	add := func(version, markers, title string, target float64, flags ...string) {
		name := strings.TrimSpace(fmt.Sprintf("compare %s, %s %s", version, title, strings.Join(flags, " ")))
		list = append(list, job{name, append(words("compare {} --markers %{}", version, markers), flags...), ripgrep(markers, version), target})
	}
	for _, release := range []struct {
		version   string
		few, many float64
	}{{"2.1.113", 4, 8}, {"2.1.300", 4, 8}, {"2.1.337", 2, 2}, {"2.1.358", 3, 5}} {
		add(release.version, "defaults", "5 markers", release.few)
		add(release.version, "literals-200", "200 markers", release.many)
		add(release.version, "names-200", "200 names with two prefixes", 2)
		add(release.version, "literals-2000", "2,000 markers", 2)
		add(release.version, "short", "5 three-letter markers", 2)
	}
	add("2.1.270", "defaults", "5 markers", 4)
	add("2.1.270", "events-200", "200 `tengu_` names, two of them absent", 3)
	// A file that is not the cache's has no shortcuts, and so shows what a search costs without them.
	for _, version := range []string{"2.1.270", "2.1.358"} {
		list = append(list, job{"compare " + version + " by its path, 5 markers", words("compare %file-{}", version), ripgrep("defaults", version), 2})
	}
	// Here both sides stream the same bytes.
	add("2.1.84", "defaults", "5 markers", 0)
	add("2.1.84", "literals-200", "200 markers", 2)
	add("2.1.300", "defaults", "5 markers", 0, "--scope", "file")
	list = append(list,
		job{"compare 2.1.84, 5 markers", words("compare 2.1.84"), peer{"wc -l", words("wc -l %file-2.1.84")}, 0},
		job{"compare 2.1.300, 5 markers --scope file", words("compare 2.1.300 --scope file"), peer{"wc -l", words("wc -l %file-2.1.300")}, 0},
	)
	twenty := words("2.1.113 2.1.121 2.1.137 2.1.150 2.1.166 2.1.181 2.1.200 2.1.217 2.1.218 2.1.229 2.1.241 2.1.242 2.1.245 2.1.250 2.1.263 2.1.283 2.1.300 2.1.312 2.1.326 2.1.337")
	return append(list, job{"compare 20 releases", append([]string{"compare"}, twenty...), ripgrep("defaults", twenty...), 5})
}

func expressionJobs() (list []job) {
	for _, version := range []string{"2.1.113", "2.1.300", "2.1.358"} {
		for _, expression := range []string{`tengu_\w+_config`, `(?i)rate.?limit`, `\b[0-9a-f]{40}\b`} {
			list = append(list, job{
				fmt.Sprintf("compare %s -e `%s`", version, expression), words("compare {} -e {}", version, expression),
				// A Unicode \b would send ripgrep to its slowest engine.
				peer{"ripgrep", words("rg -a -o --no-unicode {} %file-{}", expression, version)}, 2,
			})
		}
	}
	return list
}

func readingJobs() (list []job) {
	for _, version := range []string{"2.1.113", "2.1.300", "2.1.358"} {
		allStrings := peer{"strings", words("strings -a %file-{}", version)}
		target := 2.0
		if version == "2.1.300" {
			target = 3
		}
		list = append(list,
			job{"info " + version, words("info {}", version), allStrings, 2},
			job{"list strings " + version, words("list strings {}", version), allStrings, 5},
			job{"list strings " + version + " as JSON", words("list strings {} --format json", version), allStrings, 5},
			job{"extract " + version, words("extract {} -o out", version), peer{"wakaru", words("wakaru bun extract %file-{} -o out", version)}, target},
		)
	}
	return list
}

func codeJobs() []job {
	prettier := peer{"prettier", words("env NODE_OPTIONS=--max-old-space-size=8192 prettier --parser babel %file-2.1.84")}
	return []job{
		{"show 2.1.112", words("show [4,7,20] 2.1.112"), astGrep("2.1.112"), 50},
		{"show 2.1.337", words("show [4,7,20] 2.1.337"), astGrep("2.1.337"), 50},
		{"check 2.1.112", words("check 2.1.112"), astGrep("2.1.112"), 20},
		{"check 2.1.337", words("check 2.1.337"), astGrep("2.1.337"), 20},
		{"drift 2.1.112", words("drift 2.1.112"), astGrep("2.1.112"), 2},
		{"list gates 2.1.300", words("list gates 2.1.300"), astGrep("2.1.300"), 2},
		{"diff 2.1.299 2.1.300", words("diff 2.1.299 2.1.300"), astGrep("2.1.300"), 5},
		{"report 2.1.300", words("report 2.1.300"), astGrep("2.1.300"), 2},
		{"extract 2.1.84 --pretty", words("extract 2.1.84 --pretty -o out"), prettier, 40},
	}
}

func otherJobs() (list []job) {
	const npmPack = "mkdir out && cd out && npm pack --silent --cache cache @anthropic-ai/claude-code-linux-x64@2.1.300 && tar xzf *.tgz"
	list = []job{{"first download of 2.1.300", words("compare 2.1.300@linux-x64 --cache-dir out"), peer{"npm pack, tar", []string{"sh", "-c", npmPack}}, 2}}
	for _, size := range []struct {
		megabytes string
		target    float64
	}{{"50", 2}, {"500", 3}} {
		folder := "transcripts-" + size.megabytes
		list = append(list, job{
			"transcript inspect " + size.megabytes + " MB", words("transcript inspect %{}", folder),
			peer{"ccusage", words("env HOME=out CLAUDE_CONFIG_DIR={} ccusage claude daily --offline --json", folder)}, size.target,
		})
	}
	return list
}
