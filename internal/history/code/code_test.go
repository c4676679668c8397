package code

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/query"
)

func buildOf(version string, sources ...string) *query.Build {
	p := &finders.Program{Identity: finders.Identity{Version: version, Layout: finders.Chunks}}
	for i, source := range sources {
		p.Modules = append(p.Modules, finders.Module{Name: "/chunk-" + strconv.Itoa(i) + ".js", Source: []byte(source)})
	}
	return query.New(p)
}

// changes spells each function that differs as its sign and its name.
func changes(t *testing.T, before, after *query.Build) (spelled []string, c Comparison) {
	t.Helper()
	masking := NewMasking(before, after)
	old, unknown := Read(before, masking)
	fresh, unreadable := Read(after, masking)
	if unknown != "" || unreadable != "" {
		t.Fatal(unknown, unreadable)
	}
	c = Compare(old, fresh, Options{Diffs: math.MaxInt})
	for i, functions := range [][]Function{c.Added, c.Removed, c.Changed} {
		for _, f := range functions {
			spelled = append(spelled, "+-~"[i:i+1]+f.Name)
			if f.Diff == "" {
				t.Errorf("%s has no diff", f.Name)
			}
		}
	}
	return spelled, c
}

// program writes its names as $a, $b and so on, for named to fill in.
const program = `import{readFile as $r}from"fs";var $l=($a,$b)=>()=>($a&&($b=$a($a=0)),$b);
var $s,$t,$i=$l(()=>{$s=300,$t=3600}),$j=$l(()=>{$i();$u=new Map}),$u;
function $f($a){return $a.cache_control?{ttl:$s,$c:1}:"first sentence of it"}
function $g($a){$j();let{id:$b}=$a;for(let $d of $b)if($d>$t)return $r($d);return"second sentence of it"}
function $h(){return $s}function $k(){return $t}
class $m{static#$p=1;run($a){return $h()+$k()+$m.#$p+"third sentence of it"}}
var $n={VERSION:"9.0.0",BUILD_TIME:"2030-01-01T00:00:00Z"};$f($g(new $m));`

// named gives the names other spellings for each seed.
func named(source string, seed uint64) string {
	names := strings.Fields("a b c d e f g h i j k l m n o p q r s t u v w x y z A B1 C2 Dq")
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return regexp.MustCompile(`\$[a-z]`).ReplaceAllStringFunc(strings.ReplaceAll(source, "$c:", "key:"), func(name string) string { return names[name[1]-'a'] })
}

func TestNewNamesAndStampsAreNoChange(t *testing.T) {
	restamped := strings.NewReplacer("9.0.0", "9.0.1", "2030-01-01", "2030-02-02", "3600", "36e2", "($a,$b)=>", "($a, $b) =>", "\n", "\r\n").Replace(program)
	for seed := range uint64(50) {
		if got, _ := changes(t, buildOf("9.0.0", named(program, 0)), buildOf("9.0.1", named(restamped, seed))); got != nil {
			t.Errorf("seed %d: %q", seed, got)
		}
	}
}

func TestEachEditIsOneFunction(t *testing.T) {
	for _, c := range [][3]string{
		{"$d>$t", "$d>=$t", "~second sentence of it"},
		{"$d>$t", "$d>$s", "~second sentence of it"},
		{"$r($d)", "$r($b)", "~second sentence of it"},
		{"readFile as", "writeFile as", "~second sentence of it"},
		{"{id:$b}", "{at:$b}", "~second sentence of it"},
		{"run(", "go(", "~third sentence of it"},
		{"$h()+$k()", "$h()+$h()", "~third sentence of it"},
		{"first sentence", "other sentence", "~other sentence of it"},
		{"$s=300", "$s=301", "~%=301"},
		{"new Map", "new Set", "~%=new Set"},
		{"function $h", `function $z(){return"a fourth sentence"}function $h`, "+a fourth sentence"},
	} {
		for seed := range uint64(5) {
			got, _ := changes(t, buildOf("9.0.0", named(program, 99)), buildOf("9.0.0", named(strings.Replace(program, c[0], c[1], 1), seed)))
			if want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(c[2]), "%", `\w+`) + "$"); len(got) != 1 || !want.MatchString(got[0]) {
				t.Errorf("%s to %s, seed %d: %q", c[0], c[1], seed, got)
			}
		}
	}
}

func TestFunctionsArePairedAcrossChunks(t *testing.T) {
	before := buildOf("9.0.0", `function a(){return"the helper of it"}function b(){return a()+"the user of it"}`)
	after := buildOf("9.0.0", `import{y as q}from"/chunk-1.js";function z(){return q()+"the user of it"}`, `function x(){return"the helper of it"}export{x as y}`)
	if got, _ := changes(t, before, after); got != nil {
		t.Errorf("%q", got)
	}
}

func TestWhatIsNearCachingComesFirst(t *testing.T) {
	const source = `function a(){return f("a long and telling sentence",1)}function b(x){return x.cache_control=f(1)}function f(){}`
	_, c := changes(t, buildOf("9.0.0", source), buildOf("9.0.0", strings.ReplaceAll(source, "1)", "2)")))
	if len(c.Changed) != 2 || c.Changed[0].Topic != "caching" || !slices.Equal(c.Changed[0].Gained, []string{"2"}) {
		t.Errorf("%+v", c.Changed)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(named(program, 1), named(program, 2))
	f.Add("(function(){export default class{}})", "import a,{b}from'c' with{};var{d}=e;`${{a}}`")
	f.Fuzz(func(t *testing.T, before, after string) {
		builds := []*query.Build{buildOf("9.0.0", before), buildOf("9.0.1", after)}
		masking := NewMasking(builds...)
		old, unknown := Read(builds[0], masking)
		fresh, unreadable := Read(builds[1], masking)
		if unknown != "" || unreadable != "" {
			return
		}
		Compare(old, fresh, Options{Diffs: math.MaxInt})
		if same := Compare(old, old, Options{}); len(same.Added)+len(same.Removed)+len(same.Changed) > 0 {
			t.Errorf("a program differs from itself: %+v", same)
		}
	})
}
