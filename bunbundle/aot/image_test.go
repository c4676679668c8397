package aot

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders"
	"ccassay/internal/testkit/buntest"
)

func tablesOf(data []byte) (*finders.Tables, error) {
	image, err := Parse(data)
	if err != nil {
		return nil, err
	}
	return image.Tables()
}

func TestReadsEveryListOfEveryFormat(t *testing.T) {
	for _, format := range []int{5, 6, 8} {
		for _, shortHeads := range []bool{false, true} {
			image := buntest.SampleImage()
			image.Format, image.ShortHeads = format, shortHeads
			tables, err := tablesOf(image.Bytes())
			if err != nil {
				t.Fatalf("format %d: %v", format, err)
			}
			want := map[string][]string{"literals": image.Literals, "names": image.Names, "coded": image.Coded, "inlined": image.Inlined}
			if format == 5 {
				delete(want, "inlined")
			}
			got := map[string][]string{}
			for _, list := range tables.Lists {
				for i := range list.Spans {
					got[list.Name] = append(got[list.Name], string(list.Text(i)))
				}
			}
			if diff := cmp.Diff(want, got); diff != "" || tables.Format != format || tables.Complete != (format != 5) {
				t.Errorf("format %d, short heads %v: read as format %d, complete %v\n%s", format, shortHeads, tables.Format, tables.Complete, diff)
			}
		}
	}
}

func TestSpellsConstantArraysAsJavaScript(t *testing.T) {
	image := buntest.SampleImage()
	image.Arrays = append(image.Arrays,
		buntest.Values(buntest.Int(1), buntest.Nested),
		buntest.Values(buntest.False, buntest.Hole, buntest.Undefined),
		buntest.Ints(),
		buntest.Floats(math.Inf(1), math.Inf(-1), math.NaN()),
	)
	tables, err := tablesOf(image.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	got := map[int]string{}
	for array := range tables.Arrays() {
		got[array.Index] = string(array.Text)
	}
	want := map[int]string{0: "[4,7,20]", 1: "[0.5,-2]", 2: `["a","雪 😀"]`, 3: "[null,true,-1,1.5]", 5: "[false,,undefined]", 6: "[]", 7: "[Infinity,-Infinity,NaN]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, text := range want {
		for end := 1; end <= len(text); end++ {
			begun := maps.Clone(want)
			maps.DeleteFunc(begun, func(_ int, other string) bool { return !strings.HasPrefix(other, text[:end]) })
			clear(got)
			for array := range tables.Arrays([]byte("[4,7,20],"), []byte(text[:end])) {
				got[array.Index] = string(array.Text)
			}
			if diff := cmp.Diff(begun, got); diff != "" {
				t.Errorf("beginning with %q: %s", text[:end], diff)
			}
		}
	}
}

func TestRefusesAnImageThatItMightMisread(t *testing.T) {
	for cause, image := range map[string]buntest.Image{
		"its format is 7":   {Format: 7},
		"self-check failed": {Literals: []string{"listed"}, Stray: "in no list"},
	} {
		if _, err := tablesOf(image.Bytes()); !errors.Is(err, ErrImage) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestNoCorruptFieldOfAnImagePanicsOrAllocates(t *testing.T) {
	sound := buntest.SampleImage().Bytes()
	for at := 0; at < len(sound)-4; at += 4 {
		buntest.AssertFrugal(t, len(sound), 16, func() {
			for _, value := range []uint32{0, 0xFFFFFF, 0xFFFFFFFF} {
				image := slices.Clone(sound)
				le.PutUint32(image[at:], value)
				if tables, err := tablesOf(image); err == nil {
					_, _ = slices.Collect(tables.Distinct()), slices.Collect(tables.Arrays())
				}
			}
		})
	}
}
