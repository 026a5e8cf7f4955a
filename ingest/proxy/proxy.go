// Package proxy forwards the model APIs' traffic unchanged, and reads each call's
// usage from a copy.
//
// Nothing that goes wrong with the copy touches the request. The copy passes through
// a decoder for its content encoding, then its framing (server-sent events or WebSocket
// messages), then a skimmer that keeps only the few members of each JSON object that
// matter. So memory does not grow with a body, and no conversation is ever held.
package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"

	"observer/ingest/event"
	"observer/internal/loopback"
)

// Settings say how to forward a request.
type Settings struct {
	Upstreams Upstreams
	Rewrite   Rewrite // nil leaves request bodies alone
}

// A Proxy serves one port.
type Proxy struct {
	// Settings is called for each request, so that a change applies at once.
	Settings func() Settings

	// Record keeps the calls of one response: its own, and then any that it bills apart.
	// It is called by one goroutine, and no request waits for it.
	Record func([]event.Call) error

	Log *slog.Logger

	transport *http.Transport
	queue     chan []event.Call
}

const (
	stopGrace = 30 * time.Second // how long responses may go on after the proxy is told to stop
	maxQueued = 10_000           // responses waiting for Record
)

// connKey finds the client's connection in a request's context.
type connKey struct{}

// Serve forwards requests until ctx is done, and returns when their calls are recorded.
func (p *Proxy) Serve(ctx context.Context, listener net.Listener) error {
	p.transport = http.DefaultTransport.(*http.Transport).Clone()
	p.transport.DisableCompression = true // or it would ask for gzip, and decode it
	p.transport.MaxIdleConns, p.transport.MaxIdleConnsPerHost = 256, 256
	defer p.transport.CloseIdleConnections()

	var handlers, recorder sync.WaitGroup
	p.queue = make(chan []event.Call, maxQueued)
	recorder.Go(p.recordQueued)
	defer recorder.Wait()
	defer close(p.queue)

	open, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	server := &http.Server{
		Handler: loopback.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handlers.Add(1)
			defer handlers.Done()
			defer context.AfterFunc(open, func() { r.Context().Value(connKey{}).(net.Conn).Close() })()
			p.forward(w, r)
		})),
		BaseContext: func(net.Listener) context.Context { return open },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
		ReadHeaderTimeout: time.Minute, // and no other, since a model can think for an hour
		ErrorLog:          slog.NewLogLogger(p.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(open, stopGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close() // the listener, which alone could fail, is closed already
	}
	hangUp() // on WebSockets, which the server does not know of
	handlers.Wait()
	return err
}

func (p *Proxy) forward(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect || isFromWebPage(r) {
		p.Log.Warn("refused a request from a web page, or for a tunnel")
		respond(w, http.StatusForbidden, "permission_error", "observer's proxy serves neither web pages nor tunnels")
		return
	}
	settings := p.Settings()
	upstream, err := settings.Upstreams.of(r)
	if err != nil {
		p.Log.Warn("cannot forward", "error", err)
		respond(w, http.StatusBadGateway, "api_error", "observer's proxy: "+err.Error())
		return
	}
	if settings.Rewrite != nil && isCodexSocket(r) {
		respond(w, http.StatusUpgradeRequired, "api_error", "observer's proxy compresses conversations only over HTTP")
		return
	}
	x := newExchange(r, p.enqueue)
	defer x.end() // also when a broken stream aborts the handler

	// Otherwise the server would drop the rest of the request once the response begins.
	_ = http.NewResponseController(w).EnableFullDuplex() // HTTP/1 supports it
	w.Header()["Content-Type"] = nil                     // so that none is guessed
	(&httputil.ReverseProxy{
		Transport: p.transport,
		Rewrite: func(request *httputil.ProxyRequest) {
			direct(request, upstream)
			x.send(request.Out, settings.Rewrite)
		},
		ModifyResponse: func(response *http.Response) error {
			x.receive(response)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if errors.Is(r.Context().Err(), context.Canceled) {
				panic(http.ErrAbortHandler)
			}
			x.fail("upstream_unreachable")
			p.Log.Warn("no answer from the upstream", "host", upstream.Host, "error", err)
			respond(w, http.StatusBadGateway, "api_error", "observer's proxy got no answer from "+upstream.Host+": "+err.Error())
		},
		FlushInterval: -1,
		BufferPool:    buffers{},
		ErrorLog:      slog.NewLogLogger(p.Log.Handler(), slog.LevelDebug),
	}).ServeHTTP(w, r)
}

// isFromWebPage goes by the headers that a browser sets and a page cannot.
func isFromWebPage(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return r.Header["Origin"] != nil || site != "" && site != "none"
}

// respond answers with an error in the shape that both vendors' clients can read.
func respond(w http.ResponseWriter, status int, kind, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Connection", "close") // the request may be unread
	w.WriteHeader(status)
	body, _ := json.Marshal(map[string]any{"type": "error", "error": map[string]string{"type": kind, "message": message}}) // strings always encode
	_, _ = io.WriteString(w, string(body)+"\n")                                                                            // nobody is left to tell
}

func (p *Proxy) enqueue(calls []event.Call) {
	select {
	case p.queue <- calls:
	default:
		p.Log.Error("a call was not recorded, since too many are waiting")
	}
}

func (p *Proxy) recordQueued() {
	lost := 0
	for calls := range p.queue {
		switch err := p.Record(calls); {
		case err != nil:
			if lost++; lost == 1 {
				p.Log.Error("calls are forwarded, but not recorded", "error", err)
			}
		case lost > 0:
			p.Log.Warn("calls are recorded again", "lost", lost)
			lost = 0
		}
		call, level := calls[0], slog.LevelDebug
		if call.Outcome != event.Completed {
			level = slog.LevelInfo
		}
		p.Log.Log(context.Background(), level, string(call.Outcome), "tool", call.Tool, "model", call.Model, "status", call.Status,
			"error", call.Error, "latency", call.Latency.Round(time.Millisecond), "prompt_tokens", call.Prompt(), "output_tokens", call.Output)
	}
}

// buffers spares each response the allocation of the buffer that it is copied through.
type buffers struct{}

const bufferBytes = 32 << 10

var bufferPool = sync.Pool{New: func() any { return new([bufferBytes]byte) }}

func (buffers) Get() []byte  { return bufferPool.Get().(*[bufferBytes]byte)[:] }
func (buffers) Put(b []byte) { bufferPool.Put((*[bufferBytes]byte)(b)) }
