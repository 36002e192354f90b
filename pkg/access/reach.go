package access

import "slices"

// reach returns all that the client holds, directly or through others. The search stops at each client whose answer
// is known, which keeps a dense or cyclic graph cheap.
func (m *Model) reach(c *client, s *subject) *holdings {
	if s == nil {
		return m.newHoldings()
	}
	if known := s.reach[c]; known != nil {
		return known
	}
	total, done := m.direct(c, s), newBitset(len(m.clients))
	done.add(c.index)
	for grew := true; grew; {
		grew = false
		for i := range total.calls.without(done) {
			if done.has(i) {
				continue
			}
			done.add(i)
			if callee := m.clients[i]; callee.canExchange() {
				if known := s.reach[callee]; known != nil {
					total.addAll(known)
					done.addAll(known.calls)
				} else {
					m.addDirect(total, callee, s)
					grew = true
				}
			}
		}
	}
	s.reach[c] = total
	return total
}

// routes holds the shortest chain of calls from one client to each right that it reaches.
type routes struct {
	previous map[*client]*client
	holder   map[int]*client
}

// routesFrom searches breadth first, until it has met the wanted rights, or with nil all that the client reaches.
func (m *Model) routesFrom(start *client, s *subject, wanted bitset) routes {
	r := routes{previous: map[*client]*client{}, holder: map[int]*client{}}
	if wanted == nil {
		wanted = m.reach(start, s).rights
	}
	met, held := m.newHoldings(), m.newHoldings()
	met.calls.add(start.index)
	for queue := []*client{start}; len(queue) > 0 && !met.rights.hasAll(wanted); queue = queue[1:] {
		m.addDirect(held, queue[0], s)
		for right := range held.rights.without(met.rights) {
			r.holder[right] = queue[0]
		}
		for i := range held.calls.without(met.calls) {
			if callee := m.clients[i]; callee.canExchange() {
				queue, r.previous[callee] = append(queue, callee), queue[0]
			}
		}
		met.addAll(held)
	}
	return r
}

// through returns the ids of the clients on the way to a right, its holder last. It is empty for a direct one.
func (r routes) through(right int) []string {
	ids := make([]string, 0, 64) // on the stack, so that a path costs one allocation of its own size
	for c := r.holder[right]; r.previous[c] != nil; c = r.previous[c] {
		ids = append(ids, c.id)
	}
	slices.Reverse(ids)
	return append([]string(nil), ids...)
}
