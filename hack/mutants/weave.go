package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// switchVariable is the environment variable that names the patch in force.
const switchVariable = "VALKEY_SIM_MUTANT"

// switchFile is added to each package that has a patch woven in.
func switchFile(pkg string) []byte {
	return fmt.Appendf(nil, "package %s\n\nimport \"os\"\n\nvar mutantInForce = os.Getenv(%q)\n", pkg, switchVariable)
}

// source is a Go file, cut at its functions' bodies.
type source struct {
	text []byte
	file *ast.File
	// frame is the text before, between and after the bodies, from the end of the imports on.
	frame     []string
	functions []*ast.FuncDecl
}

func parseSource(text []byte) (*source, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	s, from := &source{text: text, file: file}, file.Name.End()
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.GenDecl:
			if d.Tok == token.IMPORT {
				from = d.End()
			}
		case *ast.FuncDecl:
			s.frame, s.functions, from = append(s.frame, s.between(from, d.Body.Pos())), append(s.functions, d), d.Body.End()
		}
	}
	s.frame = append(s.frame, s.between(from, file.FileEnd))
	return s, nil
}

func (s *source) between(from, to token.Pos) string {
	return string(s.text[from-s.file.FileStart : to-s.file.FileStart])
}

func (s *source) of(node ast.Node) string { return s.between(node.Pos(), node.End()) }

// weave is a file in which each function that a patch changes begins with a branch to that patch's version of it.
// Every patch is applied to the file as it is, so patches never conflict.
type weave struct {
	*source
	imports []string
	// branches has an entry for each function.
	branches []string
}

func newWeave(text []byte) (*weave, error) {
	s, err := parseSource(text)
	if err != nil {
		return nil, err
	}
	w := &weave{source: s, branches: make([]string, len(s.functions))}
	w.addImports(s)
	return w, nil
}

func (w *weave) addImports(s *source) {
	for _, spec := range s.file.Imports {
		if !slices.Contains(w.imports, s.of(spec)) {
			w.imports = append(w.imports, s.of(spec))
		}
	}
}

// add weaves in the file as one patch leaves it.
func (w *weave) add(name string, text []byte) error {
	patched, err := parseSource(text)
	if err != nil {
		return err
	}
	if !slices.Equal(patched.frame, w.frame) {
		return errors.New("a patch may change only imports and the bodies of functions")
	}
	w.addImports(patched)
	for i, function := range patched.functions {
		switch body := patched.of(function.Body); {
		case body == w.of(w.functions[i].Body):
		case function.Type.Results == nil:
			w.branches[i] += fmt.Sprintf("\nif mutantInForce == %q {\nfunc() %s()\nreturn\n}\n", name, body)
		default:
			w.branches[i] += fmt.Sprintf("\nif mutantInForce == %q {\nreturn func() %s %s()\n}\n", name, patched.of(function.Type.Results), body)
		}
	}
	return nil
}

func (w *weave) bytes() []byte {
	text := fmt.Appendf(nil, "%s\n\nimport (\n%s\n)", w.between(w.file.FileStart, w.file.Name.End()), strings.Join(w.imports, "\n"))
	for i, function := range w.functions {
		text = fmt.Appendf(text, "%s{%s%s", w.frame[i], w.branches[i], strings.TrimPrefix(w.of(function.Body), "{"))
	}
	return append(text, w.frame[len(w.functions)]...)
}
