package tasks_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/internal/golden"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/tasks"
)

func TestDocsListEveryTaskAndMap(t *testing.T) {
	const path = "../../docs/environments.md"
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	tables := map[string]string{"tasks": "| Id | Rules | Maps |\n|---|---|---|\n", "maps": "| Map | Plan |\n|---|---|\n"}
	for _, task := range tasks.All {
		var names []string
		for _, on := range task.Maps {
			names = append(names, "`"+on.Name+"`")
		}
		tables["tasks"] += fmt.Sprintf("| `%s` | %s | %s |\n", task.ID, task.Description, strings.Join(names, ", "))
	}
	for _, on := range maps.All {
		tables["maps"] += fmt.Sprintf("| `%s` | %s |\n", on.Name, on.Description)
	}
	page := strings.ReplaceAll(string(file), "\r\n", "\n")
	for name, table := range tables {
		marked := regexp.MustCompile(`(?s)<!-- ` + name + ` -->.*<!-- /` + name + ` -->`)
		if !marked.MatchString(page) {
			t.Fatalf("the page has no table of %s", name)
		}
		page = marked.ReplaceAllLiteralString(page, "<!-- "+name+" -->\n"+table+"<!-- /"+name+" -->")
	}
	golden.Check(t, path, page)

	for task, on := range tasks.Pairs {
		if !strings.Contains(page, fmt.Sprintf("\n| `%s` | `%s` |", task.ID, on.Name)) {
			t.Errorf("the page has no scores for %s in %s: run envserver teachers", task.ID, on.Name)
		}
	}
}
