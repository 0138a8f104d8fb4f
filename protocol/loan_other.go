//go:build !linux || !(amd64 || arm64)

package protocol

import (
	"errors"
	"os"
)

// Lend makes the memory of a Loan, which only 64-bit Linux can.
func Lend(int) (*os.File, Loan, error) { return nil, Loan{}, errors.ErrUnsupported }

func (Loan) open() []byte { return nil }
