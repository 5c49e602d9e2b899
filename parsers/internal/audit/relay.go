package audit

import "github.com/aftwake/aftwake/timeline/parallel"

// batchBuffer makes a batch long enough to be worth a goroutine.
const batchBuffer = 4 << 20

// relay passes the records of a file to its reader, those of one buffer at a time. Once a core is idle, that core
// reads them while this one scans the next.
type relay struct {
	reader         *Reader
	sharing        bool
	scanned, given batch
	reading        parallel.Group
}

// batch is records with the buffer that they point into.
type batch struct {
	records []Record
	buffer  []byte
}

func (r *relay) take(record *Record) { r.scanned.records = append(r.scanned.records, *record) }

// exchange takes the buffer that the records so far point into, and returns one that may be overwritten.
func (r *relay) exchange(buffer []byte) []byte {
	if r.sharing = r.sharing || r.reader.sheet.HasIdleCore(); !r.sharing {
		r.flush()
		return buffer
	}
	r.reading.Wait()
	r.scanned, r.given = batch{r.given.records[:0], r.given.buffer}, batch{r.scanned.records, buffer}
	r.reading.Go(func() { r.reader.take(r.given.records) })
	if size := max(len(buffer), batchBuffer); len(r.scanned.buffer) < size {
		r.scanned.buffer = make([]byte, size)
	}
	return r.scanned.buffer
}

// flush returns once the reader has had every record, and so leaves the sheet to the caller.
func (r *relay) flush() {
	r.reading.Wait()
	r.reader.take(r.scanned.records)
	r.scanned.records = r.scanned.records[:0]
}
