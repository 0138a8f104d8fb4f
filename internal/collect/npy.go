package collect

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
)

// headerSize has room for any number of rows, so the header can be written last.
// The format asks for a multiple of 64.
const headerSize = 256

// array is a .npy file that grows by rows.
type array struct {
	file *os.File
	out  *bufio.Writer
	// descr is a NumPy type, such as "<f4", and rowShape the sizes after the first axis.
	descr    string
	rowShape []int
	rows     int
}

func newArray(file *os.File, descr string, rowShape []int) *array {
	a := &array{file: file, out: bufio.NewWriterSize(file, 1<<18), descr: descr, rowShape: rowShape}
	_, _ = a.out.Write(make([]byte, headerSize)) // a bufio.Writer keeps its error for later calls
	return a
}

func (a *array) add(row []byte) error {
	a.rows++
	_, err := a.out.Write(row)
	return err
}

// finish writes the header of format 1.0, and closes the file.
func (a *array) finish() error {
	shape := fmt.Sprint(a.rows, ",")
	for _, size := range a.rowShape {
		shape += fmt.Sprint(size, ",")
	}
	header := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), headerSize-10)
	header = fmt.Appendf(header, "{'descr': '%s', 'fortran_order': False, 'shape': (%s)}", a.descr, shape)
	if len(header) >= headerSize {
		return fmt.Errorf("the shape (%s) has too many axes", shape)
	}
	header = append(header, strings.Repeat(" ", headerSize-1-len(header))+"\n"...)
	flushErr := a.out.Flush()
	_, err := a.file.WriteAt(header, 0)
	return errors.Join(flushErr, err, a.file.Sync(), a.file.Close())
}
