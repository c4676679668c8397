package buntest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// Containers is every way to carry a payload, by name. None has modules yet.
func Containers() map[string]Executable {
	all := map[string]Executable{
		"elf":         {},
		"elf overlay": {Placement: Overlay},
		"program":     {Container: ProgramFile},
	}
	for name, container := range map[string]Container{"macho": MachO, "pe": PE} {
		for signed, suffix := range map[bool]string{false: "", true: " signed"} {
			all[name+suffix] = Executable{Container: container, Signed: signed}
			all[name+" u32"+suffix] = Executable{Container: container, Signed: signed, Placement: Prefix32}
			all[name+" overlay"+suffix] = Executable{Container: container, Signed: signed, Placement: Overlay}
			all[name+" split"+suffix] = Executable{Container: container, Signed: signed, Split: true}
		}
	}
	return all
}

// SampleModules has a module of each kind and encoding.
func SampleModules() []Module {
	return []Module{
		{Name: "cli", Contents: Script("9.8.7", `console.log("hello");`), Bytecode: "\x01\x02\x03"},
		{Name: "lib/wide.js", Kind: ESModule, Contents: `export const greeting="你好 😀";`},
		{Name: "latin.txt", Kind: Text, Contents: "café ÿ"},
		{Name: "wide.txt", Kind: Text, Contents: "snow ☃ and 😀"},
		{Name: "native.bin", Kind: File, Contents: "\x00\xff\xfe binary"},
		{Name: "guide.md.zst", Kind: Zstd, Contents: strings.Repeat("a guide — ", 20)},
	}
}

// SampleImage has a string of every form in every list, and an array of each kind.
func SampleImage() Image {
	long := strings.Repeat("long ", 60)
	image := Image{
		Literals: []string{"a", "café", "b", "", "雪 😀", "☃", long, long + "雪", "nul\x00inside", "last"},
		Names:    []string{"name", "名前", long + "name", "HOME_DIR", "^re+gex$", "wörter"},
		Coded:    []string{"a.b", "a.b.c(", "a.b.c($)[0]", `say "it's" X_9`, "nul\x00coded", "雪", long},
		Inlined:  []string{"only compared", "only compared too"},
		Arrays:   []Array{Ints(4, 7, 20), Floats(0.5, -2), Strings("a", "雪 😀"), Values(Null, True, Int(-1), Float(1.5))},
	}
	for i := range 12 {
		image.Coded = append(image.Coded, fmt.Sprintf("item%d.value", i))
	}
	return image
}

// SampleProgram has functions that do each thing that an Expression can.
func SampleProgram() Image {
	const tool, client Variable = 0, 1
	const readSetting, describe = 1, 3
	type all = []Expression
	return Image{
		Literals: []string{"first", "second"},
		Arrays:   []Array{Ints(4, 7, 20), Strings("first", "second")},
		Functions: []Function{
			{Body: all{Assign{tool, Literal("Hammer")}, Assign{client, Object{"retries": Number(3)}}}},
			readSetting: {Body: all{MethodCall{client, "lookUp", all{Parameter(0), Parameter(1)}}}},
			{Body: all{
				Call{readSetting, all{Literal("colour"), Boolean(true)}},
				Call{readSetting, all{Either{Literal("light"), Literal("dark")}, Object{"allowed": Constant(1), "limit": Number(1500)}}},
				Object{"name": tool, "describe": Closure{describe, all{Literal("nails")}}, "sizes": List{Number(1), tool}},
			}},
			describe: {Body: all{Concat{Literal("The "), tool, Literal(" hits "), Captured(0), Literal(" for "), Parameter(0)}}},
			{Method: "check", Body: all{
				Equals{Get{Parameter(0), "type"}, "only compared"}, Env("HOME_DIR"), Regexp{"^ab+$", "gi"},
				MethodCall{Constant(0), "map", all{Number(9)}},
			}},
		},
	}
}

// AssertFrugal fails if work allocates more than a megabyte and a multiple of the input's size.
func AssertFrugal(t *testing.T, input, multiple int, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	if used, allowed := after.TotalAlloc-before.TotalAlloc, uint64(1<<20+multiple*input); used > allowed {
		t.Fatalf("allocated %d bytes for an input of %d; at most %d are allowed", used, input, allowed)
	}
}
