package release

import (
	"ccassay/elfscan"
	"ccassay/finders"
	"ccassay/internal/parallel"
)

// Description is all that info says about a release. A null is unknown, or does not apply.
type Description struct {
	finders.Identity
	Container   elfscan.Container `json:"container"`
	Bytes       int               `json:"bytes"`
	SHA256      string            `json:"sha256,omitempty"`
	BuildTime   *string           `json:"build_time"`
	BunVersion  *string           `json:"bun_version"`
	BunRevision *string           `json:"bun_revision"`
	// Runs is the part of the release that is executed.
	Runs *RunningPart `json:"runs"`
	// Modules counts the records of the module table, assets included.
	Modules           int    `json:"modules"`
	JavaScriptModules int    `json:"js_modules"`
	CompressedAssets  int    `json:"zstd_modules"`
	SourceBytes       int    `json:"source_bytes"`
	Entry             string `json:"entry"`
	// Payload is nil for anything but an executable, and Strings for any build with source.
	Payload *PayloadFormat `json:"payload,omitempty"`
	Strings *StringCounts  `json:"strings,omitempty"`
	// Regions adds up to Bytes.
	Regions []RegionSize `json:"regions"`
}

// RunningPart is one of the forms in which a release can hold its program.
type RunningPart string

// The parts that can run.
const (
	RunsSource      RunningPart = "source"       // any bytecode is only a cache, used while it matches the source
	RunsBytecode    RunningPart = "bytecode"     // the source is carried along, and an edit of it has no effect
	RunsMachineCode RunningPart = "machine code" // there is no source
)

// PayloadFormat is the variant of Bun's format that a release uses.
type PayloadFormat struct {
	FooterSize int    `json:"footer_size"`
	RecordSize int    `json:"record_size"`
	Flags      uint32 `json:"flags"`
}

// StringCounts sizes a compiled build's tables, or gives the reason why they are unknown.
type StringCounts struct {
	Reason      string         `json:"reason,omitempty"`
	ImageFormat *int           `json:"image_format"`
	Distinct    *int           `json:"distinct"`
	Lists       map[string]int `json:"lists"`
}

// RegionSize is all the bytes of one kind.
type RegionSize struct {
	Kind  finders.RegionKind `json:"kind"`
	Bytes int                `json:"bytes"`
}

// Info is the result of info.
type Info struct {
	Releases finders.List[Description] `json:"releases"`
}

// Describe accounts for the release, and hashes it if asked to.
func (r *Release) Describe(withHash bool) (Description, error) {
	d := Description{Identity: r.Identity, Container: r.Container, Bytes: r.Size()}
	err := parallel.Do(
		func() error {
			version, revision := r.BunVersion()
			d.BunVersion, d.BunRevision = orNull(version), orNull(revision)
			if withHash {
				d.SHA256 = r.SHA256()
			}
			return nil
		},
		func() error {
			d.BuildTime, d.Regions, d.Runs = orNull(r.BuildTime()), r.regionSizes(), r.runningPart()
			r.describeModules(&d)
			if !r.HasSource() {
				d.Strings = r.countStrings()
			}
			return nil
		},
	)
	return d, err
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// flagSourceHashes is set in a payload that stores the hash of each module's source. Bun
// then takes the bytecode to match the source without hashing what is really there.
const flagSourceHashes = 1 << 5

func (r *Release) runningPart() *RunningPart {
	switch {
	case r.Layout == finders.Script:
		return new(RunsSource)
	case r.Bundle == nil:
		return nil
	case r.Bundle.IsCompiled():
		return new(RunsMachineCode)
	case !r.HasSource():
		return nil
	case r.Bundle.Flags&flagSourceHashes != 0 && r.Bytes(finders.RegionBytecode) != nil:
		return new(RunsBytecode)
	}
	return new(RunsSource)
}

func (r *Release) describeModules(d *Description) {
	if r.Bundle == nil {
		d.Modules, d.JavaScriptModules, d.Entry = len(r.Modules)+len(r.Assets), len(r.Modules), r.Modules[r.Entry].Name
		for _, module := range r.Modules {
			d.SourceBytes += len(module.Source)
		}
		d.CompressedAssets = r.extracted.countCompressed()
		return
	}
	d.Modules, d.Entry = len(r.Bundle.Modules), r.Bundle.Modules[r.Bundle.Entry].Name()
	d.Payload = &PayloadFormat{FooterSize: r.Bundle.FooterSize, RecordSize: r.Bundle.RecordSize, Flags: r.Bundle.Flags}
	for _, module := range r.Bundle.Modules {
		if module.IsJavaScript() {
			d.JavaScriptModules++
			d.SourceBytes += len(module.Contents)
		} else if module.IsCompressed() {
			d.CompressedAssets++
		}
	}
}

func (r *Release) regionSizes() (sizes []RegionSize) {
	bytesOf := map[finders.RegionKind]int{}
	for _, region := range r.Regions() {
		bytesOf[region.Kind] += region.End - region.Start
	}
	if r.extracted != nil {
		bytesOf[finders.RegionSource] = r.extracted.size(KindSource)
		bytesOf[finders.RegionAssets] = r.Size() - r.extracted.size(KindSource)
	}
	for _, kind := range finders.RegionKinds {
		if bytesOf[kind] > 0 {
			sizes = append(sizes, RegionSize{Kind: kind, Bytes: bytesOf[kind]})
		}
	}
	return sizes
}

func (r *Release) countStrings() *StringCounts {
	tables, err := r.Tables()
	if err != nil {
		return &StringCounts{Reason: err.Error()}
	}
	counts := &StringCounts{ImageFormat: new(tables.Format), Distinct: new(0), Lists: map[string]int{}}
	for _, list := range tables.Lists {
		counts.Lists[list.Name] = len(list.Spans)
	}
	for range tables.Distinct() {
		*counts.Distinct++
	}
	return counts
}
