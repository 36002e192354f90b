package app

import (
	"fmt"
	"io"
	"time"
)

// meter shows on a terminal that a long read is going on.
type meter struct {
	out   io.Writer
	next  time.Time // when to show it again; zero between reads
	shown bool
}

func (m *meter) start() { m.next = time.Now().Add(time.Second) }

func (m *meter) show(done int) {
	if now := time.Now(); !m.next.IsZero() && now.After(m.next) {
		m.next, m.shown = now.Add(100*time.Millisecond), true
		_, _ = fmt.Fprintf(m.out, "\rReading the realm: %d requests", done)
	}
}

func (m *meter) clear() {
	if m.shown {
		_, _ = fmt.Fprint(m.out, "\r\x1b[K")
	}
	m.next, m.shown = time.Time{}, false
}
