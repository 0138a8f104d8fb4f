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

// batchLimitFlags are the limits that replay shares with serve.
type batchLimitFlags struct {
	MaxBatch       count    `default:"${batch}" help:"Environments in one batch."`
	MaxFramePixels count    `default:"${pixels}" help:"Width times height of a frame."`
	MaxMemory      byteSize `default:"${memory}" placeholder:"SIZE" help:"Memory of all batches and large messages together (${default})."`
}

func (f batchLimitFlags) limits() server.Limits {
	return server.Limits{BatchSize: int(f.MaxBatch), FramePixels: int(f.MaxFramePixels), MemoryBytes: int(f.MaxMemory)}
}

type limitFlags struct {
	Batch          batchLimitFlags `embed:""`
	MaxMessage     byteSize        `default:"${message}" placeholder:"SIZE" help:"Size of one request (${default})."`
	MaxNesting     count           `default:"${nesting}" help:"Depth of lists and maps in a request."`
	MaxConnections count           `default:"${connections}" help:"Clients at one time."`
	StallTimeout   time.Duration   `default:"${stall}" help:"How long a request may stay half sent, or a reply unread. Idle clients are never dropped."`
}

func (f limitFlags) limits() (server.Limits, error) {
	if f.StallTimeout <= 0 {
		return server.Limits{}, errors.New("--stall-timeout: must be above zero")
	}
	limits := f.Batch.limits()
	limits.MessageBytes, limits.Nesting = int(f.MaxMessage), int(f.MaxNesting)
	limits.Connections, limits.Stall = int(f.MaxConnections), f.StallTimeout
	return limits, nil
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

// count is a flag that must be 1 or more.
type count int

func (c count) Validate() error {
	if c < 1 {
		return fmt.Errorf("got %d, want 1 or more", c)
	}
	return nil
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
