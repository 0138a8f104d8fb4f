package collect

import (
	"archive/zip"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/mashgym/mashgym/protocol"
)

var descrs = map[protocol.DType]string{
	protocol.Bool: "|b1", protocol.Uint8: "|u1", protocol.Int32: "<i4", protocol.Int64: "<i8",
	protocol.Float32: "<f4", protocol.Float64: "<f8",
}

// dataset is a set of named arrays that grow on disk, beside their final place.
// Its first error sticks, and later writes do nothing.
type dataset struct {
	path, scratch string
	folder        *os.Root // the server names some arrays, and must not reach outside
	arrays        map[string]*array
	err           error
}

func isArchive(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npz") }

func newDataset(path string) (*dataset, error) {
	path = filepath.Clean(path)
	switch info, err := os.Stat(path); {
	case strings.EqualFold(filepath.Ext(path), ".npy"):
		return nil, fmt.Errorf("%s would hold one array, and demonstrations have several: name a .npz file or a new folder", path)
	case err == nil && (info.IsDir() || !isArchive(path)):
		return nil, fmt.Errorf("%s exists: name a .npz file or a new folder", path)
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), filepath.Base(path)+".partial-")
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	d := &dataset{path: path, scratch: scratch, arrays: map[string]*array{}}
	inner := filepath.Join(scratch, "arrays") // unlike a temporary folder, it gets the user's usual permissions
	if d.err = os.Mkdir(inner, 0o777); d.err == nil {
		d.folder, d.err = os.OpenRoot(inner)
	}
	return d, nil
}

func (d *dataset) add(name, descr string, rowShape []int, row []byte) {
	if d.err == nil && d.arrays[name] == nil {
		var file *os.File
		if file, d.err = d.folder.Create(name + ".npy"); d.err == nil {
			d.arrays[name] = newArray(file, descr, rowShape)
		}
	}
	if d.err == nil {
		d.err = d.arrays[name].add(row)
	}
}

// addTensor adds the row of a batch of one.
func (d *dataset) addTensor(name string, t protocol.Tensor) {
	d.add(name, descrs[t.DType], t.Shape[1:], t.Data)
}

func (d *dataset) addObservation(name string, obs protocol.Observation) {
	if obs.Dict == nil {
		d.addTensor(name, obs.Tensor)
	}
	for key, tensor := range obs.Dict {
		d.addTensor(name+"_"+key, tensor)
	}
}

func addValue[T bool | int64 | uint64 | float32](d *dataset, name, descr string, value T) {
	row, _ := binary.Append(nil, binary.LittleEndian, value) // each of these types has a fixed size
	d.add(name, descr, nil, row)
}

// publish moves the finished arrays to the dataset's path, all at once.
func (d *dataset) publish() error {
	for _, a := range d.arrays {
		d.err = errors.Join(d.err, a.finish())
	}
	if d.err != nil {
		return d.err
	}
	folder := d.folder.Name()
	_ = d.folder.Close() // Windows does not move an open folder
	if !isArchive(d.path) {
		return os.Rename(folder, d.path)
	}
	archive := filepath.Join(d.scratch, "archive")
	if err := compress(archive, os.DirFS(folder)); err != nil {
		return err
	}
	return atomic.ReplaceFile(archive, d.path)
}

func compress(path string, files fs.FS) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	return errors.Join(archive.AddFS(files), archive.Close(), file.Sync(), file.Close())
}

// discard removes whatever has not been published.
func (d *dataset) discard() {
	for _, a := range d.arrays {
		_ = a.file.Close()
	}
	if d.folder != nil {
		_ = d.folder.Close()
	}
	_ = os.RemoveAll(d.scratch)
}
