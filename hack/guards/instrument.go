package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	planner      = "controllers/internal/plan"
	togglePath   = "github.com/valkeyoperator/valkey-operator/hack/guards/toggle"
	nextFunction = "func Next(s *model.Snapshot) Decision {"
)

// guard is an operand of && or || that has none itself.
type guard struct {
	number               int
	file, function, text string
	line                 int
	// start and end are offsets in the file.
	start, end int
	// ends is the value with which it ends its expression.
	ends bool
}

// name holds for as long as the guard's own text does.
func (g guard) name() string { return g.function + ": " + g.text }

func findGuards(file string, source []byte, first int) ([]guard, error) {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, file, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var guards []guard
	var function string
	ast.Inspect(tree, func(node ast.Node) bool {
		if declared, is := node.(*ast.FuncDecl); is {
			function = declared.Name.Name
		}
		chain := asChain(node)
		if chain == nil {
			return true
		}
		for _, operand := range []ast.Expr{chain.X, chain.Y} {
			if asChain(ast.Unparen(operand)) != nil {
				continue
			}
			start, end := positions.Position(operand.Pos()), positions.Position(operand.End())
			guards = append(guards, guard{
				number: first + len(guards), file: filepath.Base(file), function: function, line: start.Line,
				text:  strings.Join(strings.Fields(string(source[start.Offset:end.Offset])), " "),
				start: start.Offset, end: end.Offset, ends: chain.Op == token.LOR,
			})
		}
		return true
	})
	return guards, nil
}

func asChain(node ast.Node) *ast.BinaryExpr {
	if binary, is := node.(*ast.BinaryExpr); is && (binary.Op == token.LAND || binary.Op == token.LOR) {
		return binary
	}
	return nil
}

// withSwitches returns the source with each guard wrapped, so that it can be dropped at run time.
func withSwitches(source string, guards []guard) string {
	type insertion struct {
		at   int
		text string
	}
	var insertions []insertion
	for _, g := range guards {
		open := "(toggle.Dropped(%d) || toggle.Note(%[1]d, "
		if g.ends {
			open = "(!toggle.Dropped(%d) && toggle.Note(%[1]d, "
		}
		insertions = append(insertions, insertion{g.start, fmt.Sprintf(open, g.number)}, insertion{g.end, fmt.Sprintf(", %t))", g.ends)})
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(b.at, a.at) })
	for _, i := range insertions {
		source = source[:i.at] + i.text + source[i.at:]
	}
	source = strings.Replace(source, nextFunction,
		nextFunction+" return toggle.Decide(func() Decision { return next(s) }) }; func next(s *model.Snapshot) Decision {", 1)
	return strings.Replace(source, "package plan\n", "package plan; import \""+togglePath+"\"\n", 1) + "var _ = toggle.Dropped\n"
}

// instrument writes such a planner to the scratch folder, and returns the overlay file that builds with it.
func instrument(root, scratch string) (guards []guard, overlay string, err error) {
	folder, err := filepath.Abs(filepath.Join(root, planner))
	if err != nil {
		return nil, "", err
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return nil, "", err
	}
	replace := map[string]string{}
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			return nil, "", err
		}
		found, err := findGuards(file, source, 1+len(guards))
		if err != nil {
			return nil, "", err
		}
		guards, replace[file] = append(guards, found...), filepath.Join(scratch, filepath.Base(file))
		if err := os.WriteFile(replace[file], []byte(withSwitches(string(source), found)), 0o600); err != nil {
			return nil, "", err
		}
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return nil, "", err
	}
	overlay = filepath.Join(scratch, "overlay.json")
	return guards, overlay, os.WriteFile(overlay, text, 0o600)
}
