package main

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestPublicPackagesCanBeUsedFromAnotherModule(t *testing.T) {
	for name, found := range productPackages(t) {
		if strings.HasPrefix(name, "internal/") || found.IsCommand() {
			continue
		}
		parse := func(names []string) (files []*ast.File) {
			for _, name := range names {
				file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(found.Dir, name), nil, parser.ParseComments)
				must(t, err)
				files = append(files, file)
			}
			return files
		}
		hasFunctions := false
		for _, file := range parse(found.GoFiles) {
			hasFunctions = hasFunctions || slices.ContainsFunc(file.Decls, func(d ast.Decl) bool { _, ok := d.(*ast.FuncDecl); return ok })
			for _, internal := range internalTypesInAPI(file) {
				t.Errorf("the API of %s names %s", name, internal)
			}
		}
		if hasFunctions && len(doc.Examples(parse(found.XTestGoFiles)...)) == 0 {
			t.Errorf("%s has no example", name)
		}
	}
}

func internalTypesInAPI(file *ast.File) (names []string) {
	var internal []string
	for _, imported := range file.Imports {
		if strings.Contains(imported.Path.Value, "/internal/") {
			internal = append(internal, path.Base(strings.Trim(imported.Path.Value, `"`)))
		}
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				return true
			}
			receiver := node.Recv.List[0].Type
			if pointer, ok := receiver.(*ast.StarExpr); ok {
				receiver = pointer.X
			}
			name, isNamed := receiver.(*ast.Ident)
			return isNamed && name.IsExported()
		case *ast.BlockStmt:
			return false
		case *ast.ValueSpec:
			return node.Type != nil
		case *ast.SelectorExpr:
			if holder, ok := node.X.(*ast.Ident); ok && slices.Contains(internal, holder.Name) {
				names = append(names, holder.Name+"."+node.Sel.Name)
			}
		}
		return true
	})
	return names
}
