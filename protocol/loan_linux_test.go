//go:build amd64 || arm64

package protocol

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheLentFileIsOpened(t *testing.T) {
	file, loan, err := Lend(3)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString("abc"); err != nil || string(loan.open()) != "abc" {
		t.Fatalf("the loan holds %q: %v", loan.open(), err)
	}
	if file.Truncate(1) == nil {
		t.Error("the file can be shortened")
	}

	other, err := os.Create(filepath.Join(t.TempDir(), loan.Name))
	if err != nil || other.Truncate(3) != nil {
		t.Fatal("no other file:", err)
	}
	defer other.Close()
	for _, wrong := range []Loan{
		{loan.PID, int(other.Fd()), loan.Name, 3},
		{loan.PID, loan.FD, "another", 3},
		{loan.PID, loan.FD, loan.Name, 1 << 40},
		{-1, loan.FD, loan.Name, 3},
	} {
		if wrong.open() != nil {
			t.Errorf("opened %+v", wrong)
		}
	}
}
