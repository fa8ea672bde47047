package shell

// Head keeps the first Limit bytes that a command prints, and lets the rest go by.
type Head struct {
	Limit int
	kept  []byte
}

func (h *Head) Write(data []byte) (int, error) {
	h.kept = append(h.kept, data[:min(len(data), h.Limit-len(h.kept))]...)
	return len(data), nil
}

func (h *Head) String() string { return string(h.kept) }

// Tail keeps the last Limit bytes that a command prints.
type Tail struct {
	Limit int
	kept  []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(len(t.kept)-t.Limit, 0):]
	return len(data), nil
}

func (t *Tail) String() string { return string(t.kept) }
