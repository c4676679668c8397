package npmrc

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"
)

// installation is where the npm on PATH lies. Either field is empty if it was not found.
type installation struct {
	// root is npm's own package, which holds the builtin npmrc.
	root string
	// prefix is Node's folder, which holds the global etc/npmrc.
	prefix string
}

// managedByShims are where asdf, mise, nodenv and Volta keep each Node, from the folder above their shims.
var managedByShims = []string{"installs/node*/*", "versions/*", "tools/image/node/*"}

func findInstallation(env environment) installation {
	const packageOnUnix = "lib/node_modules/npm"
	if runtime.GOOS == "windows" {
		folder := folderOnPath(env, "node.exe")
		return installation{root: below(folder, "node_modules/npm"), prefix: folder}
	}
	var found installation
	if node, err := filepath.EvalSymlinks(below(folderOnPath(env, "node"), "node")); err == nil && filepath.IsAbs(node) {
		found.prefix = filepath.Join(node, "../..")
	}
	folder := folderOnPath(env, "npm")
	if folder == "" {
		return found
	}
	command, _ := filepath.EvalSymlinks(filepath.Join(folder, "npm")) // empty on failure, which matches nothing
	if filepath.Base(command) == "npm-cli.js" {
		found.root = filepath.Join(command, "../..")
		return found
	}
	// Only running a shim would tell which Node it starts, so the last one stands in.
	manager := filepath.Dir(folder)
	for _, pattern := range append([]string{"."}, managedByShims...) {
		roots, _ := fs.Glob(os.DirFS(manager), path.Join(pattern, packageOnUnix)) // fails only on a malformed pattern
		if len(roots) > 0 {
			root := filepath.Join(manager, roots[len(roots)-1])
			return installation{root: root, prefix: strings.TrimSuffix(root, packageOnUnix)}
		}
	}
	return found
}

// folderOnPath passes over relative folders, whose content depends on where the user stands.
func folderOnPath(env environment, program string) string {
	for _, folder := range filepath.SplitList(env.get("PATH")) {
		if filepath.IsAbs(folder) && isFile(filepath.Join(folder, program)) {
			return filepath.Clean(folder)
		}
	}
	return ""
}

// below is filepath.Join, except that no folder gives no path.
func below(folder, name string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, name)
}

// defaultRegistry reads the address that npm uses when nothing sets one, from npm's own files.
func (i installation) defaultRegistry() string {
	// Debian keeps npm's dependencies beside it.
	for _, dependencies := range []string{"node_modules", ".."} {
		source, _ := readText(below(i.root, dependencies+"/npm-registry-fetch/lib/default-opts.js"))
		_, rest, found := strings.Cut(source, "registry: '")
		if found {
			address, _, _ := strings.Cut(rest, "'")
			return address
		}
	}
	return ""
}

// projectRoot is the nearest folder, from start upwards, that has a package.json or a
// node_modules, or else start. For a member of a workspace it is the workspace's root.
func projectRoot(start string) string {
	nearest := ""
	for folder, previous := start, ""; folder != previous; folder, previous = filepath.Dir(folder), folder {
		manifest := filepath.Join(folder, "package.json")
		switch {
		case nearest == "" && (isFile(manifest) || isFolder(filepath.Join(folder, "node_modules"))):
			nearest = folder
		case nearest != "" && listsWorkspace(manifest, nearest):
			return folder
		}
	}
	return cmp.Or(nearest, start)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func listsWorkspace(manifest, member string) bool {
	text, _ := readText(manifest) // npm too moves on from one that it cannot read
	patterns := gjson.Get(text, "workspaces")
	if patterns.IsObject() {
		patterns = patterns.Get("packages")
	}
	relative, _ := filepath.Rel(filepath.Dir(manifest), member) // member is below the manifest
	listed := false
	for _, each := range patterns.Array() {
		pattern, excludes := strings.CutPrefix(each.String(), "!")
		pattern, anyDepth := strings.CutSuffix(path.Clean(pattern), "**")
		matches, _ := path.Match(pattern, filepath.ToSlash(relative)) // a malformed pattern matches nothing
		if matches || anyDepth && strings.HasPrefix(filepath.ToSlash(relative), pattern) {
			listed = !excludes
		}
	}
	return listed
}
