package wire

// OrNil is how an unknown value, the zero one, becomes null.
func OrNil[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// Or reads a value that may be null.
func Or[T any](value *T, unknown T) T {
	if value == nil {
		return unknown
	}
	return *value
}
