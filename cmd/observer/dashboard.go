package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"observer/internal/loopback"
	"observer/reports/web"
)

type dashboardOptions struct {
	host                   string
	port                   uint16
	allowRemote, noBrowser bool
	watch, noDashboard     bool
}

func (o *dashboardOptions) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Uint16Var(&o.port, "port", 8081, "listen on port `N`; 0 picks a free one")
	flags.BoolVar(&o.noBrowser, "no-browser", false, "only print the link")
	flags.StringVar(&o.host, "host", "127.0.0.1", "listen on this `ADDRESS`")
	flags.BoolVar(&o.allowRemote, "allow-remote", false, "allow a --host that other machines can reach")
}

func newDashboardCommand(a *app) *cobra.Command {
	var opts dashboardOptions
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "Open the reports in a browser",
		Long: `Dashboard serves the reports to this machine until you stop it, prints the link
that signs you in, and opens it. Pages update as the logs are written.`,
		Example: `  observer dashboard
  observer dashboard --port 0 --no-browser
  observer demo dashboard`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDashboard(cmd.Context(), a, &opts) },
	}
	opts.register(cmd)
	return cmd
}

func runDashboard(ctx context.Context, a *app, opts *dashboardOptions) error {
	group, ctx := errgroup.WithContext(ctx)
	s, err := newService(ctx, a)
	if err != nil {
		return err
	}
	defer s.close()
	s.trustsWatcher = opts.watch
	if !opts.noDashboard {
		serve, err := s.listen(opts)
		if err != nil {
			return err
		}
		group.Go(serve)
		group.Go(s.announceLag)
	}
	group.Go(s.announceChanges)
	group.Go(s.watch)
	return group.Wait()
}

func tokenPath(home string) string { return filepath.Join(home, ".observer", "token") }

// listen binds the port and hands out the link. It returns the function that serves.
func (s *service) listen(opts *dashboardOptions) (serve func() error, err error) {
	a := s.app()
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(opts.host, strconv.Itoa(int(opts.port))))
	if err != nil {
		return nil, usageErrorf("--host: %w", err)
	}
	remote := !address.IP.IsLoopback()
	if remote && !opts.allowRemote {
		return nil, usageErrorf("--host %q lets other machines in, without encryption; add --allow-remote if you mean that", opts.host)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot use port %d: %w\nIf a dashboard is running already, use that one; or choose another port with --port", opts.port, err)
	}
	address.Port = listener.Addr().(*net.TCPAddr).Port
	access, err := web.NewAccess(tokenPath(a.env.Home), address.Port)
	if err != nil {
		listener.Close()
		return nil, err
	}
	server := web.NewServer(access)
	s.mount(server)

	if address.IP == nil || address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	origin := "http://" + address.String()
	fmt.Fprintln(a.stdout, access.Link(origin))
	a.notef("Serving the dashboard. Keep that link to yourself. Press Ctrl-C to stop.")
	if !opts.noBrowser {
		go a.openBrowser(access.OneTimeLink(origin))
	}
	if !remote {
		return func() error { return loopback.Serve(s.ctx, listener, server) }, nil
	}
	a.notef("Other machines can connect to port %d, and nothing is encrypted.", address.Port)
	machine, _ := os.Hostname() // without a name, addresses still work
	return func() error { return loopback.ServeRemote(s.ctx, listener, server, opts.host, machine) }, nil
}

// openBrowser may not return until the browser ends, which can be after observer has.
func (a *app) openBrowser(link string) {
	opener := exec.Command("xdg-open", link)
	switch runtime.GOOS {
	case "darwin":
		opener = exec.Command("open", link)
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	}
	if err := opener.Run(); err != nil {
		a.notef("Could not open a browser (%v); open the link yourself.", err)
	}
}
