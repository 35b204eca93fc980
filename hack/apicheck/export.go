package main

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"strings"
)

// copyExport copies apidiff's export file, a zip archive with an entry PATH.x for each package.
// place gives a package its path in the copy, or leaves it out.
func copyExport(from, to string, place func(pkg string) (path string, keep bool)) error {
	source, err := zip.OpenReader(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	var copied bytes.Buffer
	archive := zip.NewWriter(&copied)
	for _, entry := range source.File {
		header := entry.FileHeader
		if pkg, ok := strings.CutSuffix(entry.Name, ".x"); ok {
			path, keep := place(pkg)
			if !keep {
				continue
			}
			header.Name = path + ".x"
		}
		in, err := entry.OpenRaw()
		if err != nil {
			return err
		}
		out, err := archive.CreateRaw(&header)
		if err != nil {
			return err
		}
		if _, err := io.Copy(out, in); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(to, copied.Bytes(), 0o644)
}
