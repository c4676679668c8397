package release

import (
	"encoding/binary"
	"testing"

	"ccassay/internal/testkit/buntest"
)

func TestWhichPartRuns(t *testing.T) {
	executable := func(bytecode string, flags uint32) []byte {
		const flagsFromEnd = 20
		e := buntest.Executable{Modules: []buntest.Module{{Name: "cli", Contents: "run();", Bytecode: bytecode}}}
		payload := e.Payload()
		binary.LittleEndian.PutUint32(payload[len(payload)-flagsFromEnd:], flags)
		return e.Around(payload)
	}
	for name, c := range map[string]struct {
		file []byte
		want RunningPart
	}{
		"script":              {[]byte(buntest.Script("1.0.0", "run();")), RunsSource},
		"checked bytecode":    {executable("\x01", 0), RunsSource},
		"trusted bytecode":    {executable("\x01", flagSourceHashes), RunsBytecode},
		"hashes, no bytecode": {executable("", flagSourceHashes), RunsSource},
		"compiled":            {buntest.Compiled("1.0.0", buntest.Image{Format: 9}).Bytes(), RunsMachineCode},
		"an unknown kind":     {buntest.Executable{Modules: []buntest.Module{{Name: "cli"}}}.Bytes(), ""},
	} {
		r, err := Open(buntest.WriteFile(t, t.TempDir(), "claude", c.file))
		if err != nil {
			t.Fatal(err)
		}
		var got RunningPart
		if part := r.runningPart(); part != nil {
			got = *part
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		_ = r.Close()
	}
}
