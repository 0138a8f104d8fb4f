package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"github.com/mashgym/mashgym/server"
)

type limitFlags struct {
	MaxMessage     byteSize      `default:"${message}" placeholder:"SIZE" help:"Size of one request (${default})."`
	MaxNesting     int           `default:"${nesting}" help:"Depth of lists and maps in a request."`
	MaxBatch       int           `default:"${batch}" help:"Environments in one batch."`
	MaxFramePixels int           `default:"${pixels}" help:"Width times height of a frame."`
	MaxConnections int           `default:"${connections}" help:"Clients at one time."`
	MaxMemory      byteSize      `default:"${memory}" placeholder:"SIZE" help:"Memory of all batches and large requests together (${default})."`
	StallTimeout   time.Duration `default:"${stall}" help:"How long a request may stay half sent, or a reply unread. Idle clients are never dropped."`
}

func limitDefaults() kong.Vars {
	d := server.DefaultLimits
	return kong.Vars{
		"message":     humanize.IBytes(uint64(d.MessageBytes)),
		"nesting":     strconv.Itoa(d.Nesting),
		"batch":       strconv.Itoa(d.BatchSize),
		"pixels":      strconv.Itoa(d.FramePixels),
		"connections": strconv.Itoa(d.Connections),
		"memory":      humanize.IBytes(uint64(d.MemoryBytes)),
		"stall":       d.Stall.String(),
	}
}

func (f limitFlags) limits() (server.Limits, error) {
	if min(f.MaxNesting, f.MaxBatch, f.MaxFramePixels, f.MaxConnections, int(f.StallTimeout)) <= 0 {
		return server.Limits{}, errors.New("every --max flag, and --stall-timeout, must be above zero")
	}
	return server.Limits{
		MessageBytes: int(f.MaxMessage), Nesting: f.MaxNesting, BatchSize: f.MaxBatch, FramePixels: f.MaxFramePixels,
		Connections: f.MaxConnections, MemoryBytes: int(f.MaxMemory), Stall: f.StallTimeout,
	}, nil
}

// byteSize is a flag such as 500MB or 2GiB.
type byteSize int

func (b *byteSize) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	if err != nil || n == 0 || n > math.MaxInt>>8 {
		return fmt.Errorf("got %q, want a size above zero such as 500MB or 2GiB", text)
	}
	*b = byteSize(n)
	return nil
}
