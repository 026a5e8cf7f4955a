package web

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"observer/internal/lazy"
)

const (
	cookieLife = 365 * 24 * time.Hour
	ticketLife = time.Minute
)

// An Access decides who may use the API: whoever has the token.
type Access struct {
	token  string
	cookie string // its name

	mu      sync.Mutex
	ticket  string
	expires time.Time
}

// NewAccess reads the token in the file at path, making one if there is none.
// Browsers share cookies between ports, so the cookie is named after port.
func NewAccess(path string, port int) (*Access, error) {
	token, err := loadToken(path)
	if err != nil {
		return nil, fmt.Errorf("the dashboard's token: %w", err)
	}
	return &Access{token: token, cookie: fmt.Sprintf("observer_token_%d", port)}, nil
}

var wellFormedToken = lazy.Regexp(`^[\w-]{16,256}$`)

func loadToken(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := createToken(path); err != nil {
			return "", err
		}
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(string(data))
	if !wellFormedToken().MatchString(token) {
		return "", fmt.Errorf("%s must hold 16 to 256 letters, digits, - or _; delete it to get a new one", path)
	}
	return token, os.Chmod(path, 0o600)
}

// createToken leaves alone a file that another dashboard has made in the meantime.
func createToken(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, rand.Text())
	return errors.Join(err, file.Close())
}

// Link returns the address that signs a browser in to the server at origin.
func (a *Access) Link(origin string) string { return origin + "/?token=" + a.token }

// OneTimeLink is [Access.Link] for a command line, which other users can see. It
// has no token in it, and works once, within a minute.
func (a *Access) OneTimeLink(origin string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.ticket, a.expires = rand.Text(), time.Now().Add(ticketLife)
	return origin + "/?ticket=" + a.ticket
}

func (a *Access) redeem(ticket string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !time.Now().Before(a.expires) || !sameSecret(ticket, a.ticket) {
		return false
	}
	a.expires = time.Time{}
	return true
}

func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func isSignIn(r *http.Request) bool {
	query := r.URL.Query()
	return query.Has("token") || query.Has("ticket")
}

// signIn trades the secret in a link for a cookie, and takes it out of the address.
// A wrong one gets no cookie, and so leads to the page that says how to sign in.
func (a *Access) signIn(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if sameSecret(query.Get("token"), a.token) || a.redeem(query.Get("ticket")) {
		http.SetCookie(w, &http.Cookie{
			Name: a.cookie, Value: a.token, Path: "/", MaxAge: int(cookieLife.Seconds()),
			HttpOnly: true, SameSite: http.SameSiteStrictMode,
		})
	}
	query.Del("token")
	query.Del("ticket")
	page := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, "/"), RawQuery: query.Encode()} // "//" would name a host
	http.Redirect(w, r, page.String(), http.StatusSeeOther)
}

// check admits a request to the API.
func (a *Access) check(r *http.Request) error {
	// Another port of this machine is the same site, so its pages do send the cookie.
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" && site != "same-origin" && site != "none" {
		return errForeign
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && sameSecret(token, a.token) {
		return nil
	}
	for _, cookie := range r.CookiesNamed(a.cookie) {
		if sameSecret(cookie.Value, a.token) {
			return nil
		}
	}
	return Errorf(http.StatusUnauthorized, "open the link that `observer dashboard` printed, or send the token in ~/.observer/token as a Bearer")
}

var errForeign = Errorf(http.StatusForbidden, "observer answers only to its own pages")

// checkOrigin refuses what a page from elsewhere has sent. A tunnel may add TLS.
func checkOrigin(r *http.Request) error {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
		return errForeign
	}
	return nil
}
