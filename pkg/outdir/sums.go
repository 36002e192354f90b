package outdir

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// sumsFile lists each other file with its checksum, for sha256sum -c.
const sumsFile = "SHA256SUMS"

func sumLine(sum []byte, name string) string { return fmt.Sprintf("%x  %s\n", sum, name) }

func fill(ctx context.Context, dir string, files []File) error {
	lines := make([]string, len(files))
	var group errgroup.Group
	for i, file := range files {
		group.Go(func() (err error) {
			lines[i], err = create(ctx, dir, file)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	_, err := create(ctx, dir, File{sumsFile, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(lines, ""))
		return err
	}})
	return err
}

// create writes one file through to the disk, and returns its line of SHA256SUMS.
func create(ctx context.Context, dir string, file File) (string, error) {
	out, err := os.OpenFile(filepath.Join(dir, file.Name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	buffer := bufio.NewWriterSize(interruptible{ctx, io.MultiWriter(out, hash)}, 64<<10)
	if err = file.Write(buffer); err == nil {
		err = buffer.Flush()
	}
	if err == nil {
		err = out.Sync()
	}
	return sumLine(hash.Sum(nil), file.Name), errors.Join(err, out.Close())
}

type interruptible struct {
	ctx context.Context
	out io.Writer
}

func (w interruptible) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.out.Write(data)
}

// Read returns a file of a folder that Write made, unless it has changed since.
func Read(dir, name string) ([]byte, error) {
	sums, err := os.ReadFile(filepath.Join(dir, sumsFile))
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, name)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(data); !bytes.Contains(sums, []byte(sumLine(sum[:], name))) {
		return nil, fmt.Errorf("%s does not match %s, so it was changed after it was written: use an untouched copy", path, sumsFile)
	}
	return data, nil
}
