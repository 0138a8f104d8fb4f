// Package rules tests the properties that hold across the whole module.
package rules

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/mashgym/mashgym/"

func goTool(t *testing.T, env []string, arguments ...string) string {
	t.Helper()
	command := exec.Command("go", arguments...)
	command.Dir, command.Env = "../..", append(os.Environ(), env...)
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
	return string(printed)
}

// imports lists the module's packages that some packages import: a field of go list,
// which is Imports for the direct ones and Deps for all.
func imports(t *testing.T, field string, patterns ...string) (found []string) {
	t.Helper()
	for path := range strings.FieldsSeq(goTool(t, nil, append([]string{"list", "-f", `{{join .` + field + ` " "}}`}, patterns...)...)) {
		if name, ok := strings.CutPrefix(path, module); ok && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	return found
}

func TestImportRules(t *testing.T) {
	const learners = `play|macros|cluvo|gmcts|racing|transfer`
	for _, rule := range []struct{ says, packages, allowed string }{
		{"protocol imports nothing of the project", "./protocol/...", `protocol`},
		{"learners see only the protocol", "./play ./macros/... ./cluvo/... ./gmcts/... ./racing/... ./transfer/...", `protocol|` + learners},
		{"a task knows no renderer", "./world3d ./world3d/tasks ./world3d/maps", `world3d$|world3d/(scene|art|maps)`},
		{"a renderer knows no task", "./world3d/raycast/...", `heuristics|world3d/(scene|raycast)`},
	} {
		for _, name := range imports(t, "Deps", strings.Fields(rule.packages)...) {
			if !regexp.MustCompile(`^(` + rule.allowed + `)`).MatchString(name) {
				t.Errorf("%s, but one of %s depends on %s", rule.says, rule.packages, name)
			}
		}
	}
}

func TestAgentDoesNotLookInsideWorlds(t *testing.T) {
	names := imports(t, "Imports", "./cmd/agent")
	if !slices.Contains(names, "protocol") {
		t.Fatalf("cmd/agent imports only %v", names)
	}
	for _, name := range names {
		if strings.HasPrefix(name, "world3d") || name == "heuristics" {
			t.Errorf("cmd/agent imports %s", name)
		}
	}
}

func TestDefaultBuildHasNoCgo(t *testing.T) {
	if found := goTool(t, []string{"CGO_ENABLED=1"}, "list", "-deps", "-f", "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}", "./..."); found != "" {
		t.Errorf("these use cgo:\n%s", found)
	}
}

// A fused multiply-add rounds once where other CPUs round twice. Golden hashes catch
// one only if it happens to change their episodes, so look at the instructions.
func TestStateAndPixelsUseNoFusedArithmetic(t *testing.T) {
	listing := goTool(t, []string{"GOARCH=arm64"}, "build", "-gcflags=-S",
		"./envs/...", "./heuristics", "./world3d", "./world3d/art", "./world3d/level", "./world3d/maps",
		"./world3d/raycast/...", "./world3d/scene", "./world3d/tasks")
	if !strings.Contains(listing, "\tFMULD\t") {
		t.Fatal("the compiler printed no arm64 instructions")
	}
	for _, fused := range regexp.MustCompile(`\((\S+)\)\tFN?M(?:ADD|SUB)`).FindAllStringSubmatch(listing, -1) {
		t.Errorf("%s fuses a product into a sum: convert the product explicitly", fused[1])
	}
}
