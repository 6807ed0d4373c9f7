//go:build !amd64

package linalg

func supported() []kernels { return nil }
