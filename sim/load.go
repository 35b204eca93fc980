package sim

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/valkeyoperator/valkey-operator/scenarios"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/search"
)

const extension = ".yaml"

// Names lists the built-in scenarios, the regressions last.
func Names() (names []string) {
	for _, pattern := range []string{"*" + extension, "regressions/*" + extension} {
		files, _ := fs.Glob(scenarios.Files, pattern) // Only a malformed pattern fails.
		for _, file := range files {
			names = append(names, strings.TrimSuffix(file, extension))
		}
	}
	return names
}

// Load reads the built-in scenario of this name or, if there is none, the file.
// "seed:N" is the scenario that the search draws from seed N. Its errors are *FileError.
func Load(nameOrFile string) (*Scenario, error) {
	if digits, drawn := strings.CutPrefix(nameOrFile, "seed:"); drawn {
		seed, err := strconv.ParseUint(digits, 10, 64)
		if err != nil || seed == 0 {
			return nil, &FileError{File: nameOrFile, Cause: "a seed is a whole number from 1"}
		}
		return search.Draw(seed), nil
	}
	var file fs.File
	var err error
	if slices.Contains(Names(), nameOrFile) {
		nameOrFile += extension
		file, err = scenarios.Files.Open(nameOrFile)
	} else {
		file, err = os.Open(nameOrFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &FileError{File: nameOrFile, Cause: "neither a file nor a built-in scenario; valkey-sim list names those"}
	} else if err != nil {
		return nil, &FileError{File: nameOrFile, Cause: errors.Unwrap(err).Error()}
	}
	defer func() { _ = file.Close() }()
	return scenario.Parse(nameOrFile, file)
}
