package cli

import (
	"os"
	"strings"
	"testing"
)

func TestTheREADMEShowsWhatItsFirstCommandPrints(t *testing.T) {
	t.Chdir("../../..")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	incident, _, _ := strings.Cut(run(t, "analyze", "fixtures/slow-drain"), "\n\nRoutine")
	if !strings.Contains(string(readme), "```\n"+incident+"\n```") {
		t.Errorf("README.md should show:\n%s", incident)
	}
}
