package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"sync"

	"github.com/spf13/cobra"

	"observer/ingest/event"
	"observer/ingest/proxy"
	"observer/ingest/spool"
	"observer/internal/compress"
	"observer/internal/loopback"
)

func newProxyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "proxy",
		Short: "Record exact usage and latency, between a tool and its API",
		Long: `The proxy forwards a tool's requests to Anthropic or OpenAI unchanged, and records
each call's usage, latency and outcome, also of calls that no log has. It never
stores a key or a body. No tool uses it until you point that tool at it.

With compression.conversation.enabled in the config, it shortens large tool
results, and keeps their full text, scrubbed, for "observer output".`,
		Example: `  observer proxy start
  observer proxy calls --days 7
  observer cost --source proxy`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newProxyStartCommand(a), newProxySettingsCommand(a), newProxyCallsCommand(a))
	return cmd
}

func newProxyStartCommand(a *app) *cobra.Command {
	var port uint16
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Run the proxy alone",
		Long: `Start serves this machine only, until you stop it, and prints the settings that
point each tool at it. A change to the upstreams in the config applies at once.
When it is stopped, HTTP responses that are under way get 30 seconds to end.`,
		Example: `  observer proxy start
  observer proxy start --port 9000`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := newService(cmd.Context(), a)
			if err != nil {
				return err
			}
			defer s.close()
			if !cmd.Flags().Changed("port") {
				port = uint16(a.config.Proxy.Port)
			}
			listener, err := loopback.Listen(port)
			if err != nil {
				return fmt.Errorf("%w\nIf `observer start` is running, it has the proxy already; or choose another port with --port", err)
			}
			a.printClientSettings(listener.Addr().String())
			a.notef("Forwarding. Tools that point here fail while it is stopped. Press Ctrl-C to stop.")
			return s.proxy().Serve(s.ctx, listener)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on port `N`; 0 picks a free one (default proxy.port, which is 8820)")
	return cmd
}

func newProxySettingsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "settings",
		Short:   "Print the settings that point each tool at the proxy",
		Long:    `Settings prints what "observer proxy start" does, and starts nothing.`,
		Example: `  observer proxy settings`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			err := a.configure()
			if err == nil {
				a.printClientSettings(fmt.Sprint("127.0.0.1:", a.config.Proxy.Port))
			}
			return err
		},
	}
}

func (a *app) printClientSettings(address string) {
	fmt.Fprint(a.stdout, proxy.ClientSettings("http://"+address, a.upstreams()))
}

func (a *app) upstreams() proxy.Upstreams {
	c := a.config.Proxy
	return proxy.Upstreams{Anthropic: c.AnthropicUpstream, OpenAI: c.OpenAIUpstream, ChatGPT: c.ChatGPTUpstream}
}

// proxy returns a proxy that follows the config, and records to the spool.
func (s *service) proxy() *proxy.Proxy {
	a := s.app()
	compressor := compress.New(a.env.Home)
	return &proxy.Proxy{
		Settings: func() proxy.Settings {
			a := s.app()
			return proxy.Settings{Upstreams: a.upstreams(), Rewrite: a.rewriteWith(compressor)}
		},
		Record: a.recordCalls,
		Log:    slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: logLevel{s}})),
	}
}

// rewriteWith returns the configured compression, or nil if no request would change.
func (a *app) rewriteWith(compressor *compress.Compressor) proxy.Rewrite {
	c := a.config.Compression.Conversation
	compressor = compressor.With(compress.Settings{Enabled: c.Enabled, Kinds: c.CompressTypes, MaxShare: c.TargetRatio})
	if compressor.IsIdle() {
		return nil
	}
	return func(_ event.API, body []byte) ([]byte, event.Saved) {
		body, saved := compressor.Rewrite(body)
		return body, event.Saved(saved)
	}
}

// trimSpoolBytes is the size, reached in about 10,000 calls, at which the proxy has its
// spool stored and removed. Where there are hooks, they see to that long before.
const trimSpoolBytes = 8 << 20

func (a *app) recordCalls(calls []event.Call) error {
	to, tool := spool.In(a.env.Home), calls[0].Tool
	if to.Size(tool) > trimSpoolBytes {
		_ = a.startRefresh(a.env.Home) // the next call tries again
	}
	return to.Append(context.Background(), tool, spool.Record{Calls: calls})
}

// logLevel is observer.log_level, as it is at the moment.
type logLevel struct{ *service }

func (l logLevel) Level() (level slog.Level) {
	_ = level.UnmarshalText([]byte(l.app().config.Observer.LogLevel)) // the config allows only what slog knows
	return level
}

// runProxy keeps a proxy on the configured port for as long as it is enabled and the
// service runs. A port that is taken is tried again.
func (s *service) runProxy() error {
	var serving sync.WaitGroup
	defer serving.Wait()
	stop, port, refused := func() {}, 0, 0
	defer func() { stop() }()
	for running := true; running; running = s.sleep(storePollInterval) {
		a := s.app()
		wanted := a.config.Proxy.Port
		if !a.config.Proxy.Enabled {
			wanted = 0
		}
		if wanted != port {
			stop()
			port = 0
		}
		if wanted == port {
			continue
		}
		listener, err := loopback.Listen(uint16(wanted))
		if err == nil {
			stop, port, refused = s.serveProxy(listener, &serving), wanted, 0
			a.notef("The proxy is at http://%s; `observer proxy settings` says how to use it.", listener.Addr())
		} else if refused != wanted {
			refused = wanted
			a.notef("observer: the proxy %v; going on without it until that port is free or proxy.port changes", err)
		}
	}
	return nil
}

// serveProxy serves in the background until it is stopped.
func (s *service) serveProxy(listener net.Listener, serving *sync.WaitGroup) (stop func()) {
	ctx, stop := context.WithCancel(s.ctx)
	serving.Go(func() {
		if err := s.proxy().Serve(ctx, listener); err != nil {
			s.app().notef("observer: the proxy has stopped: %v", err)
		}
	})
	return stop
}
