package client

// Mockable is a client that can talk to a model mock instead of its vendor, for the demo and the tests.
type Mockable interface {
	// UseMock fills an empty home so that the client is signed in with a dummy key, trusts the login's folder and
	// calls nothing but url. It returns the KEY=VALUE entries that the client then needs.
	UseMock(login Login, url string) ([]string, error)
}
