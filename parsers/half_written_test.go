package parsers

import (
	"slices"
	"strings"
	"testing"

	"github.com/aftwake/aftwake/timeline"
)

func TestACutNeverShortensAFigure(t *testing.T) {
	const (
		stamp   = "2024-03-05T10:00:01.000000000Z"
		killing = `I0305 10:00:01.000000       1 kubelet.go:1] "Killing container with a grace period" pod="shop/api-1" containerName="api" gracePeriod=300`
		pod     = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: api-1\n  namespace: shop\n"
	)
	escaped := strings.ReplaceAll(killing, `"`, `\"`)
	for name, test := range map[string]struct{ text, field, want string }{
		"journal":   {"2024-03-05T10:00:01.000000+00:00 node-1 kubelet[7]: " + killing + "\n", "grace", "300"},
		"CRI":       {stamp + " stderr F " + killing + "\n", "grace", "300"},
		"CRI, part": {stamp + " stderr P " + strings.TrimSuffix(killing, "00") + "\n" + stamp + " stderr F 00\n", "grace", "300"},
		"Docker":    {`{"log":"` + escaped + `\n","stream":"stderr","time":"` + stamp + `"}` + "\n", "grace", "300"},
		"JSON":      {`{"ts":1709632801.5,"msg":"Killing container with a grace period","pod":"shop/api-1","gracePeriod":300}` + "\n", "grace", "300"},
		"session":   {"$ kubectl logs kubelet\n" + killing + "\n", "grace", "300"},
		"logcli":    {stamp + ` {unit="kubelet.service"} ` + killing + "\n", "grace", "300"},
		"GKE, YAML": {"insertId: a\nlogName: projects/p/logs/kubelet\ntimestamp: '" + stamp + "'\ntextPayload: " + killing + "\n", "grace", "300"},
		"GKE, JSON": {`{"insertId":"a","logName":"projects/p/logs/kubelet","timestamp":"` + stamp + `","textPayload":"` + escaped + `"}` + "\n", "grace", "300"},
		"CSV":       {"timestamp,message\n" + stamp + ",node n1: drain exceeded timeout: 1h30m0s\n", "limit", "1h30m0s"},
		"duration":  {"E0305 10:00:01.000000 1 drain.go:1] node n1: drain exceeded timeout: 1h30m0s\n", "limit", "1h30m0s"},
		"dump, code": {
			pod + "status:\n  containerStatuses:\n  - name: api\n    state:\n      terminated:\n        exitCode: 137\n", "code", "137",
		},
		"dump, grace": {pod + "  deletionTimestamp: \"2024-03-05T10:05:00Z\"\n  deletionGracePeriodSeconds: 300\n", "grace", "300s"},
		"describe": {
			"Name:         api-1\nNamespace:    shop\nNode:         n1/10.0.0.1\nStatus:       Running\nContainers:\n  api:\n    State:          Terminated\n      Exit Code:    137\n",
			"code", "137",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for kept := len(test.text) - 60; kept <= len(test.text); kept++ {
				got := fieldIn(t, test.text[:kept], test.field)
				if got != test.want && (got != "" || kept == len(test.text)) {
					t.Errorf("%s is %q in a text that ends in %q", test.field, got, test.text[max(kept-30, 0):kept])
				}
			}
		})
	}
}

func TestBlanksAfterAFigureAreNoPartOfIt(t *testing.T) {
	const line = `I0305 10:00:01.000000 1 kubelet.go:1] "Killing container with a grace period" pod="shop/api-1" gracePeriod=45`
	same(t, fieldIn(t, line+" \t \n", "grace"), "45")
}

func TestAPasteKeepsItsLastCount(t *testing.T) {
	dump := "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\n  namespace: shop\nstatus:\n  replicas: 12"
	if got := readPaths(t, Options{Stdin: strings.NewReader(dump)}, "-").Evidence.Snapshots[0].Int("status.replicas"); got != 12 {
		t.Errorf("%d replicas", got)
	}
}

func TestAFigureThatIsNotUsedIsNamed(t *testing.T) {
	const (
		killing = `I0305 10:00:01.000000       1 kubelet.go:1] "Killing container with a grace period" pod="shop/api-1" gracePeriod=30`
		routine = "I0305 10:00:02.000000       1 server.go:1] listening on port 8080"
	)
	for text, want := range map[string]int{killing: 1, killing + "\n": 0, killing + "\n" + routine: 0} {
		problems := readPaths(t, Options{Stdin: strings.NewReader(text), Year: 2024}, "-").Evidence.Problems
		named := slices.DeleteFunc(problems, func(p timeline.Problem) bool { return !strings.Contains(p.Message, "no line break") })
		if len(named) != want || want == 1 && (named[0].Line != 1 || !strings.Contains(named[0].Message, `"30"`)) {
			t.Errorf("a text that ends in %q gives %v", text[len(text)-10:], named)
		}
	}
}

// fieldIn returns the field of the first entry that has it.
func fieldIn(t *testing.T, text, field string) string {
	b, err := Read(t.Context(), []string{"-"}, Options{Stdin: strings.NewReader(text)})
	if err != nil {
		return "" // too little is left to tell its format
	}
	defer b.Close()
	for _, entry := range b.Evidence.Entries {
		if value := entry.Field(field); value != "" {
			return value
		}
	}
	return ""
}
