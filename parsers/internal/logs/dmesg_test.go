package logs

import (
	"testing"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

func TestEveryFormOfDmesgIsTheKernels(t *testing.T) {
	const said = "nf_conntrack: table full, dropping packet"
	for _, stamp := range []string{
		"[  812.345678] ", "<4>[  812.345678] ", "[  812.345678][  T412] ", "[Tue Mar  5 10:00:00 2024] ",
		"kern  :warn  : [  812.345678] ", "[Mar 5 10:00] ", "[  +0.000012] ", "2024-03-05T10:00:00,123456+00:00 ",
	} {
		sheet := read(t, intake.Origin{}, "root@n1:~# dmesg", stamp+said)
		wantEntries(t, sheet, "2 kernel.error node n1")
		if template := sheet.Streams[0].Templates()[0]; template.Unit != "kernel" || template.Text != said {
			t.Errorf("%q: %+v", stamp, template)
		}
	}
}

func TestAGuestsKernelIsNotTheNodes(t *testing.T) {
	wantEntries(t, read(t, podOrigin, "Kernel panic - not syncing: VFS: Unable to mount root fs"))
}
