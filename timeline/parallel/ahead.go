package parallel

import "iter"

// Ahead yields what the sequence does, but runs that on another core, a few batches ahead. The items must stay
// valid after their turn. It returns only once the sequence has.
func Ahead[K, V any](sequence iter.Seq2[K, V]) iter.Seq2[K, V] {
	const batchSize, batchesAhead = 128, 2
	type pair struct {
		key   K
		value V
	}
	return func(yield func(K, V) bool) {
		batches, stopped := make(chan []pair, batchesAhead), make(chan struct{})
		send := func(batch []pair) bool {
			select {
			case batches <- batch:
				return true
			case <-stopped:
				return false
			}
		}
		var producing Group
		defer producing.Wait()
		defer close(stopped)
		producing.Go(func() {
			defer close(batches)
			batch := make([]pair, 0, batchSize)
			for key, value := range sequence {
				if batch = append(batch, pair{key, value}); len(batch) == batchSize {
					if !send(batch) {
						return
					}
					batch = make([]pair, 0, batchSize)
				}
			}
			send(batch)
		})
		for batch := range batches {
			for _, item := range batch {
				if !yield(item.key, item.value) {
					return
				}
			}
		}
	}
}
