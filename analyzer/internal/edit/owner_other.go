//go:build !unix

package edit

import (
	"io/fs"
	"os"
)

// keepOwner does nothing where a new file inherits its access from the directory.
func keepOwner(*os.File, fs.FileInfo) {}
