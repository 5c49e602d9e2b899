package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/aftwake/aftwake/parsers"
)

// limitFlag sets each limit on input by the name that its error gives.
type limitFlag map[string]*int64

func registerLimits(cmd *cobra.Command, l *parsers.Limits) {
	flag := limitFlag{
		"line-bytes": &l.LineBytes, "document-bytes": &l.DocumentBytes, "document-values": &l.DocumentValues,
		"document-depth": &l.DocumentDepth, "alias-values": &l.AliasValues,
		"nesting": &l.Nesting, "window-bytes": &l.WindowBytes, "files": &l.Files, "total-bytes": &l.TotalBytes,
	}
	cmd.Flags().Func("limit", "raise a limit on input, as `NAME=N`: "+strings.Join(flag.names(""), ", "), flag.set)
	_ = cmd.RegisterFlagCompletionFunc("limit", // it fails only for a flag that does not exist
		cobra.FixedCompletions(flag.names("="), cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace))
}

func (f limitFlag) names(suffix string) []string {
	names := slices.Sorted(maps.Keys(f))
	for i := range names {
		names[i] += suffix
	}
	return names
}

func (f limitFlag) set(setting string) error {
	const deepest = 10_000 // see [parsers.Limits]
	name, text, _ := strings.Cut(setting, "=")
	if f[name] == nil {
		return fmt.Errorf("no limit is named %q; there are %s", name, strings.Join(f.names(""), ", "))
	}
	quantity, err := resource.ParseQuantity(strings.TrimSuffix(text, "B"))
	value, whole := quantity.AsInt64()
	switch {
	case err != nil || !whole || value < 1 || value > 1<<60:
		return fmt.Errorf("the limit %s needs a number above zero, such as 100 or 64Mi, not %q", name, text)
	case name == "document-depth" && value > deepest:
		return fmt.Errorf("the limit %s can be at most %d", name, deepest)
	}
	*f[name] = value
	return nil
}
