package main

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// module is what other modules can use of this one.
type module struct {
	path string
	// public holds the packages that they can import.
	public []string
	// aliased holds, by internal package, the types that a public package exports under an alias.
	aliased map[string][]string
}

func readModule(dir string) (*module, error) {
	listing, err := output(dir, nil, "go", "list", "-json=ImportPath,Name,Dir,GoFiles,Module", "./...")
	if err != nil {
		return nil, err
	}
	m := &module{aliased: map[string][]string{}}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var pkg struct {
			ImportPath, Name, Dir string
			GoFiles               []string
			Module                struct{ Path string }
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		if m.path = pkg.Module.Path; pkg.Name == "main" || isInternal(pkg.ImportPath) {
			continue
		}
		m.public = append(m.public, pkg.ImportPath)
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			m.noteAliases(file)
		}
	}
	return m, nil
}

func (m *module) noteAliases(file *ast.File) {
	internal := map[string]string{}
	for _, spec := range file.Imports {
		if pkg := strings.Trim(spec.Path.Value, `"`); isInternal(pkg) && spec.Name != nil {
			internal[spec.Name.Name] = pkg
		} else if isInternal(pkg) {
			internal[path.Base(pkg)] = pkg
		}
	}
	for node := range ast.Preorder(file) {
		alias, ok := node.(*ast.TypeSpec)
		if !ok || !alias.Assign.IsValid() || !alias.Name.IsExported() {
			continue
		}
		if target, ok := alias.Type.(*ast.SelectorExpr); ok {
			if pkg := internal[target.X.(*ast.Ident).Name]; pkg != "" {
				m.aliased[pkg] = append(m.aliased[pkg], target.Sel.Name)
			}
		}
	}
}

func (m *module) exposes(pkg string) bool {
	return slices.Contains(m.public, pkg) || m.aliased[pkg] != nil
}

// presentPath finds a released package, which may have moved if it is internal.
func (m *module) presentPath(released string) string {
	if isInternal(released) && m.aliased[released] == nil {
		for pkg := range m.aliased {
			if path.Base(pkg) == path.Base(released) {
				return pkg
			}
		}
	}
	return released
}

func isInternal(pkg string) bool { return slices.Contains(strings.Split(pkg, "/"), "internal") }
