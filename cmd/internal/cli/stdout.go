package cli

import (
	"fmt"
	"os"
)

// standardOutput remembers a failed write, since cobra drops the errors of help and of completions.
type standardOutput struct {
	file *os.File
	err  error
}

func (s *standardOutput) Write(data []byte) (int, error) {
	n, err := s.file.Write(data)
	if err != nil {
		s.err = fmt.Errorf("cannot write the output: %w", err)
		return n, s.err
	}
	return n, nil
}

// Fd lets [terminalWidth] see the file.
func (s *standardOutput) Fd() uintptr { return s.file.Fd() }
