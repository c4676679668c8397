package main

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// anchors names a page's headings as GitHub does.
func (p page) anchors() map[string]bool {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	anchors := map[string]bool{}
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(p.prose, -1) {
		plain := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
		anchor := plain
		for repeat := 1; anchors[anchor]; repeat++ {
			anchor = fmt.Sprintf("%s-%d", plain, repeat)
		}
		anchors[anchor] = true
	}
	return anchors
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsLinked(t *testing.T) {
	pages, anchors := manualPages(t), map[string]map[string]bool{}
	for _, p := range pages {
		anchors[p.name] = p.anchors()
	}
	link, linked := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), map[string]bool{"README.md": true}
	for _, p := range pages {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			target, anchor := p.name, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(p.name), match[1])
				linked[target] = true
			}
			if _, err := os.Stat(path.Join(repository, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", p.name, target)
			} else if anchor != "" && !anchors[target][anchor] {
				t.Errorf("%s links to %s, which has no heading #%s", p.name, target, anchor)
			}
		}
	}
	for _, p := range pages {
		if !linked[p.name] {
			t.Errorf("no page links to %s", p.name)
		}
	}
}
