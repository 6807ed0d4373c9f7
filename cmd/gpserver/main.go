// Command gpserver serves Gaussian-process regression over HTTP.
package main

import (
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/alecthomas/kong"
)

// version is set by the linker in a release. Other builds have the module's version.
var version string

type settings struct {
	Listen        string        `default:"127.0.0.1:8080" help:"Address to listen on."`
	Store         string        `default:"gpserver.db" help:"A SQLite file, or a postgres:// URL."`
	APIKeys       string        `name:"api-keys" placeholder:"KEY,..." help:"Keys to accept as Authorization: Bearer KEY. KEY:read can change nothing."`
	APIKeysFile   string        `name:"api-keys-file" placeholder:"FILE" help:"A file of such keys, between commas or one to a line."`
	NoAuth        bool          `help:"Serve without keys beyond loopback."`
	Memory        string        `placeholder:"SIZE" help:"Memory for fits, requests and cached models, such as 4GiB. The default is 75% of the container's or machine's."`
	LogLevel      slog.Level    `default:"info" help:"debug, info, warn or error. debug adds successful predictions and probes."`
	ShutdownDelay time.Duration `default:"0s" help:"How long to go on serving after SIGTERM, with /readyz failing, so that load balancers can notice."`
}

type command struct {
	Settings    settings           `embed:""`
	Version     kong.VersionFlag   `env:"-" help:"Print the version."`
	Serve       serveCommand       `cmd:"" default:"1" help:"Serve. This is the default."`
	Healthcheck healthcheckCommand `cmd:"" help:"Exit with 0 if the server at --listen is ready."`
}

func main() {
	var c command
	parsed := kong.Parse(&c, commandOptions()...)
	parsed.FatalIfErrorf(parsed.Run(&c.Settings))
}

func commandOptions() []kong.Option {
	return []kong.Option{
		kong.Name("gpserver"), kong.Description("Gaussian-process regression over HTTP."),
		kong.DefaultEnvars("GPSERVER"), kong.Vars{"version": "gpserver " + buildVersion()},
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
