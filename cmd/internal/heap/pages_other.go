//go:build !linux

package heap

func preparePages(int) {}
