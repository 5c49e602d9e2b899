package audit

import (
	"hash/maphash"
	"math/bits"
	"time"
)

// A key stands for a list of texts in a map, so that looking one up copies nothing. Two lists share a
// key once in 2⁶⁴ times.
type key uint64

var seed = maphash.MakeSeed()

func keyOf(parts ...[]byte) key { return key(0).and(parts...) }

func (k key) and(parts ...[]byte) key {
	for _, part := range parts {
		k = k.mix(maphash.Bytes(seed, part))
	}
	return k
}

func (k key) andText(parts ...string) key {
	for _, part := range parts {
		k = k.mix(maphash.String(seed, part))
	}
	return k
}

func (k key) mix(n uint64) key {
	const odd = 0x9e3779b97f4a7c15
	return key((bits.RotateLeft64(uint64(k), 29) ^ n) * odd)
}

// requestKeys are those that nearly every request is looked up by.
type requestKeys struct {
	collection key // the resource within its namespace
	object     key
	access     key // what RBAC grants or refuses
}

func keysOf(r *Record) (keys requestKeys) {
	keys.collection = keyOf(r.Group, r.Resource, r.Namespace)
	keys.object = keys.collection.and(r.Name)
	switch {
	case len(r.Resource) == 0:
		keys.access = keyOf(r.actor(), r.Verb, r.path())
	case r.kubelet() != nil: // a node is granted each object separately
		keys.access = keys.object.and(r.Subresource, r.Verb, r.actor())
	default:
		keys.access = keys.collection.and(r.Subresource, r.Verb, r.actor())
	}
	return keys
}

// forwarding is the time within which an aggregated server receives a request that is passed on to it.
const forwarding = 2 * time.Second

// identity is the same for every stage of a request, and for every server that it passed through.
// It takes in more than the audit ID, since a client may choose that.
func (r *Record) identity() uint64 {
	identity := keyOf(r.ID, r.Verb, r.Resource, r.Subresource)
	if len(r.ID) == 0 {
		identity = identity.and(r.uri, r.User).mix(uint64(r.Received.UnixMicro()))
	}
	return uint64(identity)
}
