// Command kubecheck decodes the Kubernetes manifests on its standard input as strictly as an API server does.
// kustomize itself lets a misspelt field through. It is a module of its own to keep Kubernetes out of gpserver's.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	policy "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func main() {
	if err := check(os.Stdin); err != nil {
		log.Fatal(err)
	}
}

func check(manifests io.Reader) error {
	scheme := runtime.NewScheme()
	if err := errors.Join(apps.AddToScheme(scheme), core.AddToScheme(scheme), policy.AddToScheme(scheme)); err != nil {
		return err
	}
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	documents := yaml.NewYAMLReader(bufio.NewReader(manifests))
	for number := 1; ; number++ {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) && number > 1 {
			return nil
		}
		if err == nil {
			_, _, err = decoder.Decode(document, nil, nil)
		}
		if err != nil {
			return fmt.Errorf("manifest %d: %w", number, err)
		}
	}
}
