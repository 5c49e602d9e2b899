package parallel

import "slices"

// SortStable is [slices.SortStableFunc] for a long list. It sorts its parts on several cores, and merges them through a copy.
func SortStable[T any](items []T, compare func(a, b T) int) {
	if !slices.IsSortedFunc(items, compare) {
		sortInto(items, slices.Clone(items), compare, 2)
	}
}

// sortInto takes two lists of the same items, and leaves them in order in the first.
func sortInto[T any](sorted, spare []T, compare func(a, b T) int, forks int) {
	const short, worthACore = 12, 4096
	if len(sorted) <= short {
		slices.SortStableFunc(sorted, compare)
		return
	}
	half := len(sorted) / 2
	left, right := spare[:half], spare[half:]
	if forks > 0 && half >= worthACore {
		var other Group
		other.Go(func() { sortInto(left, sorted[:half], compare, forks-1) })
		sortInto(right, sorted[half:], compare, forks-1)
		other.Wait()
	} else {
		sortInto(left, sorted[:half], compare, 0)
		sortInto(right, sorted[half:], compare, 0)
	}
	if compare(left[half-1], right[0]) <= 0 {
		copy(sorted, spare)
		return
	}
	for i := range sorted {
		if len(right) == 0 || len(left) > 0 && compare(left[0], right[0]) <= 0 {
			sorted[i], left = left[0], left[1:]
		} else {
			sorted[i], right = right[0], right[1:]
		}
	}
}
