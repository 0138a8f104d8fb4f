// Package policyfile reads and writes learned policies, as JSON.
package policyfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/mashgym/mashgym/internal/atomicfile"
	"github.com/mashgym/mashgym/protocol"
)

const (
	format = "mashgym policy"
	// Version is the newest format that this build reads, and the one it writes.
	Version = 1
	// maxBytes is over ten times the size of a policy for every feature of the default frame.
	maxBytes = 256 << 20
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// File is a policy with the environment that it was learned in.
type File struct {
	header
	Env     string  `json:"env"`
	Options Options `json:"options"`
	Layout  string  `json:"layout"`
	Body
}

// New starts the file of a policy learned on that batch.
func New(spec protocol.Spec) *File {
	return &File{Env: spec.Env, Options: spec.Options, Layout: spec.Layout}
}

// Save writes the file atomically.
func (f *File) Save(path string) error {
	f.header = header{format, Version}
	data, err := json.Marshal(f)
	if err != nil {
		return fmt.Errorf("encoding the policy: %w", err)
	}
	return atomicfile.WriteBytes(path, append(data, '\n'))
}

// Load reads a policy file.
func Load(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	f, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Parse decodes the bytes of a policy file.
func Parse(data []byte) (*File, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("a policy file has at most %d MiB", maxBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var f File
	// A later version may give the other fields new shapes, so its header is read alone.
	if err := json.Unmarshal(data, &f.header); err != nil {
		return nil, fmt.Errorf("damaged, or not a policy file: %w", err)
	}
	if f.Format != format {
		return nil, errors.New("not a policy file")
	}
	if f.Version < 1 || f.Version > Version {
		return nil, fmt.Errorf("the policy file has version %d, and this build reads up to %d", f.Version, Version)
	}
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, fmt.Errorf("damaged policy file: %w", err)
	}
	if f.Env == "" || f.Body == (Body{}) {
		return nil, errors.New("damaged policy file: it needs an environment and a policy")
	}
	return &f, nil
}

// Options are an environment's options. Unlike in a plain map, whole numbers stay integers
// when they are read back.
type Options map[string]any

// UnmarshalJSON implements json.Unmarshaler.
func (o *Options) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode((*map[string]any)(o)); err != nil {
		return err
	}
	for key, value := range *o {
		(*o)[key] = withNumbers(value)
	}
	return nil
}

func withNumbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		}
		if n, err := strconv.ParseUint(v.String(), 10, 64); err == nil {
			return n
		}
		n, _ := v.Float64() // out of range gives an infinity, for the server to refuse
		return n
	case []any:
		for i := range v {
			v[i] = withNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withNumbers(v[key])
		}
	}
	return value
}
