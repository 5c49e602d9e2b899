package messages

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/timeline"
)

func timelineOf(set *Set) *timeline.Timeline {
	return timeline.Correlate(timeline.Evidence{Classifier: set.Classifier()})
}

func itemsOf(list *yaml.Node) []*yaml.Node {
	if list == nil {
		return nil
	}
	return list.Content
}

func TestClassSamples(t *testing.T) {
	history := timelineOf(Builtin())
	seen := map[timeline.ClassID]bool{}
	for _, c := range builtinClasses() {
		if seen[c.id] || len(itemsOf(c.samples)) == 0 {
			t.Errorf("%s: %s needs an ID of its own, and a sample", c.place, c.id)
		}
		seen[c.id] = true
		for _, node := range itemsOf(c.samples) {
			checkClassSample(t, history, c, node)
		}
		for _, reject := range itemsOf(c.rejects) {
			if history.Match(c.id, reject.Value).Known() {
				t.Errorf("%s: %s matches %q", c.place, c.id, reject.Value)
			}
		}
	}
}

func checkClassSample(t *testing.T, history *timeline.Timeline, c *class, node *yaml.Node) {
	t.Helper()
	sample := struct {
		Text string
		Says string
		Want map[string]string
	}{Text: node.Value}
	if node.Kind == yaml.MappingNode {
		if err := node.Decode(&sample); err != nil {
			t.Fatalf("%s: %v", c.place, err)
		}
	}
	got := history.Match(c.id, sample.Text)
	// A text may have several traits and mentions. In other families, no earlier class may take the sample.
	if family := c.id.Family(); family != "trait" && family != "mention" {
		got = history.Classify(family, sample.Text)
	}
	if got.ID != c.id {
		t.Errorf("%s: %q has class %q, want %s", c.place, sample.Text, got.ID, c.id)
	}
	if general := history.Classify(timeline.General, sample.Text); c.general && general.ID != c.id {
		t.Errorf("%s: %q has the general class %q, want %s", c.place, sample.Text, general.ID, c.id)
	}
	if sample.Says != "" && got.Detail != sample.Says {
		t.Errorf("%s: %q says %q, want %q", c.place, sample.Text, got.Detail, sample.Says)
	}
	for key, want := range sample.Want {
		if value := got.Captures.Get(key); value != want {
			t.Errorf("%s: %s of %q is %q, want %q", c.place, key, sample.Text, value, want)
		}
	}
}

// classNames returns the literals that a node uses as a class's ID or as a family.
func classNames(node ast.Node) []ast.Expr {
	isOneOf := func(expr ast.Expr, names ...string) bool {
		selector, ok := expr.(*ast.SelectorExpr)
		return ok && slices.Contains(names, selector.Sel.Name)
	}
	switch node := node.(type) {
	case *ast.ValueSpec:
		if isOneOf(node.Type, "ClassID", "Family") {
			return node.Values
		}
	case *ast.CallExpr:
		if isOneOf(node.Fun, "ClassID", "Family", "Classify", "ClassifyAll", "Match", "MatchAll") && len(node.Args) > 0 {
			return node.Args[:1]
		}
		if isOneOf(node.Fun, "CommonestClass", "ClassOf") {
			return node.Args
		}
	case *ast.BinaryExpr:
		if id, ok := node.X.(*ast.SelectorExpr); ok && id.Sel.Name == "ID" && isOneOf(id.X, "Class") {
			return []ast.Expr{node.Y}
		}
	}
	return nil
}

func TestClassesInGoAreDefined(t *testing.T) {
	defined := map[string]bool{}
	for _, c := range builtinClasses() {
		defined[string(c.id)] = true
		defined[string(c.id.Family())] = true
	}
	files := token.NewFileSet()
	checked := 0
	check := func(node ast.Node) bool {
		for _, expr := range classNames(node) {
			if literal, ok := expr.(*ast.BasicLit); ok {
				checked++
				if name, _ := strconv.Unquote(literal.Value); !defined[name] {
					t.Errorf("%s: no YAML file defines %s", files.Position(literal.Pos()), literal.Value)
				}
			}
		}
		return true
	}
	err := filepath.WalkDir("../../../analyzer", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err == nil {
			ast.Inspect(file, check)
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d names: %v", checked, err)
	}
}

func TestOwnClassesComeFirst(t *testing.T) {
	set, err := Builtin().With("own.yaml", []byte(`
classes:
  - {id: pull.quarantined, match: 'image (?P<image>\S+) is quarantined', meaning: the scanner holds it}
  - {id: pull.not-found, match: no such artifact}
  - {id: shop.license, general: true, match: license expired, meaning: the license ran out}
`))
	if err != nil {
		t.Fatal(err)
	}
	history := timelineOf(set)
	if got := history.Classify("pull", "denied: Image api is quarantined"); got.Captures.Get("image") != "api" {
		t.Errorf("a new class: got %+v", got)
	}
	if got := history.Classify("pull", "no such artifact"); got.Meaning != "the image does not exist" || got.Advice == "" {
		t.Errorf("a new wording: got %+v", got)
	}
	if got := history.Classify(timeline.General, "fatal: license expired"); got.ID != "shop.license" {
		t.Errorf("a general class: got %+v", got)
	}
	if got := history.Classify(timeline.General, "manifest unknown"); got.Known() {
		t.Errorf("a class of one family holds anywhere: got %+v", got)
	}
}

// Every error of a bundle may be tried against the general classes, and healthy logs must not pay for that.
func TestGeneralClassesAreFiltered(t *testing.T) {
	for _, c := range builtinClasses() {
		for i, wording := range c.match {
			if c.general && wording.literals == nil {
				t.Errorf("%s: wording %d of %s needs %d fixed characters in a row", c.place, i+1, c.id, minLiteral)
			}
		}
	}
}

func TestMistakesInClasses(t *testing.T) {
	for text, want := range map[string]string{
		`{id: Pull, match: a, meaning: b}`:       "FAMILY.NAME",
		`{id: pul.x, match: a, meaning: b}`:      `unknown family "pul"`,
		`{id: pull.x, meaning: b}`:               "needs match",
		`{id: pull.x, match: a}`:                 "needs a meaning",
		`{id: pull.x, match: '', meaning: b}`:    "empty expression",
		`{id: pull.x, match: '(', meaning: b}`:   "missing closing )",
		`{id: pull.x, match: a, meanings: b}`:    "meanings: unknown key",
		`{id: pull.x, match: a, meaning: '{b}'}`: "without its values",
		`{id: pull.x, course: long}`:             "use harmless",
		`{id: pull.x, breadth: wide}`:            "use broad",
		`no such artifact`:                       "expected a class",
	} {
		_, err := Builtin().With("own.yaml", []byte("classes:\n  - "+text))
		if err == nil || !strings.HasPrefix(err.Error(), "own.yaml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q on line 2", text, err, want)
		}
	}
}

func FuzzClasses(f *testing.F) {
	f.Add("classes: [{id: pull.x, match: '(?P<a>b*)', meaning: c}]", "x509: b")
	f.Fuzz(func(t *testing.T, classes, text string) {
		set, err := Builtin().With("own.yaml", []byte(classes))
		if err != nil {
			return
		}
		for _, class := range set.Classifier().OfFamily("pull", text, math.MaxInt) {
			if class.End > len(text) || class.Meaning == "" {
				t.Errorf("got %+v for %q", class, text)
			}
		}
	})
}
