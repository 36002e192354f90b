package access

import (
	"iter"
	"math/bits"
)

// bitset is a set of small numbers. Sets that are combined have the same size.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, (size+63)/64) }

func (b bitset) add(i int) { b[i/64] |= 1 << (i % 64) }

func (b bitset) has(i int) bool { return i >= 0 && i/64 < len(b) && b[i/64]&(1<<(i%64)) != 0 }

func (b bitset) count() (members int) {
	for _, word := range b {
		members += bits.OnesCount64(word)
	}
	return members
}

func (b bitset) addAll(other bitset) {
	for i, word := range other {
		b[i] |= word
	}
}

func (b bitset) hasAll(other bitset) bool {
	for i, word := range other {
		if word&^b[i] != 0 {
			return false
		}
	}
	return true
}

// wordAt returns the 64 members from start on, all of which lie in the set's range.
func (b bitset) wordAt(start int) uint64 {
	word := b[start/64] >> (start % 64)
	if start%64 > 0 {
		word |= b[start/64+1] << (64 - start%64)
	}
	return word
}

func (b bitset) all() iter.Seq[int] { return b.without(nil) }

// without yields, in rising order, the members that other lacks.
func (b bitset) without(other bitset) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			if other != nil {
				word &^= other[i]
			}
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
