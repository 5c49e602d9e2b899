package cli

import "os"

// headroom makes the garbage collector wait, since it runs when the heap has doubled and a run starts
// with none. That spares most of its cycles. The bytes are never touched, so they take no memory.
var headroom []byte

// reserveHeadroom leaves the collector alone if the user has tuned it.
func reserveHeadroom() {
	if headroom == nil && os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		headroom = make([]byte, 64<<20)
	}
}
