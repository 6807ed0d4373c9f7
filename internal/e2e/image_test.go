package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gpserver/internal/need"
)

// buildah runs buildah on a storage folder of its own, in the way that needs no container engine.
type buildah struct {
	t       *testing.T
	command []string
}

func (b buildah) line(args ...string) []string { return slices.Concat(b.command, args) }

func (b buildah) run(args ...string) string {
	b.t.Helper()
	line := b.line(args...)
	return strings.TrimSpace(Run(b.t, ".", line[0], line[1:]...))
}

// buildImage builds the Dockerfile as the image "gpserver" with no registry. In place of the golang image,
// the builder is busybox with this machine's Go, build cache and modules mounted.
func buildImage(t *testing.T) buildah {
	dir, root := t.TempDir(), Root(t)
	b := buildah{t, []string{need.Tool(t, "buildah"), "--storage-driver", "vfs", "--root", dir + "/root", "--runroot", dir + "/run"}}
	busybox := need.Tool(t, "busybox")
	if os.Geteuid() != 0 {
		need.Missing(t, "root, to run buildah in a chroot")
	}
	t.Setenv("BUILDAH_ISOLATION", "chroot")
	t.Setenv("BUILDAH_FORMAT", "docker") // the OCI format has no health check

	builder := b.run("from", "scratch")
	b.run("copy", builder, busybox, "/bin/busybox")
	b.run("copy", builder, "/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/certs/")
	b.run("run", builder, "/bin/busybox", "sh", "-c", "/bin/busybox --install -s /bin && mkdir /tmp")
	b.run("config", "--env", "PATH=/usr/local/go/bin:/bin", "--env", "GOCACHE=/cache", "--env", "GOPATH=/tmp/go",
		"--env", "GOPROXY=file:///modules", "--env", "GOSUMDB=off", builder)
	b.run("commit", "--rm", builder, "builder")

	Run(t, root, "go", "mod", "download")
	goEnv := func(name string) string { return strings.TrimSpace(Run(t, root, "go", "env", name)) }
	b.run("build", "--pull-never", "--tag", "gpserver", "--build-arg", "BUILDER=localhost/builder", "--build-arg", "VERSION=v1.2.3",
		"--volume", goEnv("GOROOT")+":/usr/local/go:ro", "--volume", goEnv("GOCACHE")+":/cache",
		"--volume", goEnv("GOMODCACHE")+"/cache/download:/modules:ro", root)
	return b
}

type imageConfig struct {
	User, WorkingDir string
	Entrypoint       []string
	Volumes          map[string]struct{}
	Healthcheck      struct{ Test []string }
}

func TestTheImageServes(t *testing.T) {
	b := buildImage(t)
	var image struct{ Docker struct{ Config imageConfig } }
	if err := json.Unmarshal([]byte(b.run("inspect", "--type", "image", "gpserver")), &image); err != nil {
		t.Fatal(err)
	}
	config := image.Docker.Config
	if _, kept := config.Volumes[config.WorkingDir]; !kept || config.User != "65532:65532" {
		t.Errorf("the image needs a volume for its store, and a user other than root: %+v", config)
	}
	container := b.run("from", "--pull-never", "gpserver")
	if _, err := os.Stat(filepath.Join(b.run("mount", container), "bin")); err == nil {
		t.Error("the image has a /bin")
	}
	inside := func(args ...string) []string {
		return slices.Concat([]string{"run", container}, config.Entrypoint, args)
	}
	if got := b.run(inside("--version")...); got != "gpserver v1.2.3" {
		t.Errorf("--version printed %q", got)
	}

	server := StartCommand(t, b.line(inside("--api-keys", apiKey)...)...)
	defer server.terminate() // buildah then ends the container, which it could not do if it were killed
	server.Key = apiKey
	fitSine(t, server.Client)
	checkSine(t, server.Client)
	b.run(slices.Concat([]string{"run", "--env", "GPSERVER_LISTEN=" + server.Address(), container}, config.Healthcheck.Test[1:])...)
}
