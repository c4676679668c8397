package main

import "testing"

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
