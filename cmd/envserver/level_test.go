package main

import (
	"encoding/json"
	"image/png"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/world3d/tasks"
)

// checkLevel runs the level command on a file in a fresh folder.
func checkLevel(t *testing.T, text, out string) (stdout, stderr string, err error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("mine.yaml", []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	var results, messages strings.Builder
	err = (&levelCmd{File: "mine.yaml", Out: out, Env: "BlueThenRed-v0", Episodes: 3}).check(&results, &messages)
	return results.String(), messages.String(), err
}

func TestLevelPreviewsTheLevelOfTheDocs(t *testing.T) {
	page, err := os.ReadFile("../../docs/levels.md")
	if err != nil {
		t.Fatal(err)
	}
	stdout, stderr, err := checkLevel(t, string(regexp.MustCompile("(?s)```yaml(.*?)```").FindSubmatch(page)[1]), "")
	if err != nil || stderr != "" || !strings.Contains(stdout, "targets: green, blue, red\nteacher: 100.0% success, mean return 20.00") {
		t.Fatalf("%v\n%s%s", err, stdout, stderr)
	}
	file, err := os.Open("mine.preview.png")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := png.Decode(file); err != nil {
		t.Fatal(err)
	}
}

func TestLevelPrintsEachMistake(t *testing.T) {
	stdout, stderr, err := checkLevel(t, "map: Attic\nprops:\n  a: {count: none}\n", "")
	if files, _ := os.ReadDir("."); err == nil || stdout != "" || len(files) != 1 ||
		!regexp.MustCompile(`^mine.yaml:1: map must be .*\nmine.yaml:3: count must be .*\n$`).MatchString(stderr) {
		t.Errorf("%v with files %v\n%s%s", err, files, stdout, stderr)
	}
}

func TestLevelWarnsWhenTheTeacherFails(t *testing.T) {
	if _, stderr, err := checkLevel(t, "map: HugeRoom\nmax_steps: 5", ""); err != nil || !strings.Contains(stderr, "does not always succeed within 5 steps") {
		t.Errorf("%v\n%s", err, stderr)
	}
}

func TestLevelDoesNotDrawOverItsFile(t *testing.T) {
	_, _, err := checkLevel(t, "map: HugeRoom", "mine.yaml")
	if text, _ := os.ReadFile("mine.yaml"); err == nil || string(text) != "map: HugeRoom" {
		t.Errorf("%v, and the file holds %.20q", err, text)
	}
}

func TestTeachersScoresEveryPair(t *testing.T) {
	var stdout strings.Builder
	var result struct{ Pairs tasks.Baselines }
	if err := (&teachersCmd{Episodes: 2, JSON: true}).measure(&stdout); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(stdout.String()), &result); err != nil || len(result.Pairs) != 36 {
		t.Fatalf("%v in %s", err, stdout.String())
	}
	for _, row := range result.Pairs {
		if row.Teacher.SuccessRate != 1 || row.Random.MeanReturn >= row.Teacher.MeanReturn {
			t.Errorf("%+v", row)
		}
	}
}
