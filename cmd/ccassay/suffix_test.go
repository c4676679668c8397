package main

import "testing"

func TestSuffixCommand(t *testing.T) {
	s := newSession(t)
	if got := s.expect(0, "suffix", "v2.1.113", "hi").stdout; got != "2.1.113.9c8\n" {
		t.Errorf("%q", got)
	}
	assertContains(t, s.expect(0, "suffix", "2.1.113", "hi", "--format", "json").stdout, `"cc_version": "2.1.113.9c8"`, `"picked": "000"`, `"releases": []`)
	assertContains(t, s.expect(2, "suffix", "latest", "hi").stderr, "not a version")
}

func TestSuffixDropsOnlyTheLastLineBreakOfStdin(t *testing.T) {
	s := newSession(t)
	for piped, text := range map[string]string{"abcd\n": "abcd", "\uFEFFabcd\r\n": "abcd", "abcd\n\n": "abcd\n", "ab\r\ncdefgh": "ab\r\ncdefgh", "": ""} {
		s.stdin = piped
		want := s.expect(0, "suffix", "2.1.113", text).stdout
		if bare, dash := s.expect(0, "suffix", "2.1.113").stdout, s.expect(0, "suffix", "2.1.113", "-").stdout; bare != want || dash != want {
			t.Errorf("%q gives %q and %q, want %q", piped, bare, dash, want)
		}
	}
}
