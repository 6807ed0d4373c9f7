package main

import (
	"strings"
	"testing"
)

func TestOnlyCorrectManifestsPass(t *testing.T) {
	const deployment = "apiVersion: apps/v1\nkind: Deployment\n"
	for manifests, correct := range map[string]bool{
		deployment + "spec: {replicas: 3}":                       true,
		deployment + "spec: {replica: 3}":                        false,
		deployment + "spec: {Replicas: 3}":                       false,
		deployment + "spec: {replicas: three}":                   false,
		deployment + "---\napiVersion: apps/v1\nkind: Deploymnt": false,
		"": false,
	} {
		if err := check(strings.NewReader(manifests)); (err == nil) != correct {
			t.Errorf("%q gave %v", manifests, err)
		}
	}
}
