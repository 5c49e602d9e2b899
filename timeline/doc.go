// Package timeline joins what a bundle's files say into one history for each object.
//
// Parsers fill an [Evidence]. [Correlate] settles which object each [Entry] is about, merges the
// witnesses of one fact, folds repeats, and derives each [Object]'s relations and spans.
package timeline
