package web

import (
	"errors"
	"fmt"
	"net/http"
)

type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// Errorf returns an error that a [Handler] is answered with, under an HTTP status.
func Errorf(status int, format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), status}
}

// Missing returns the error for a request that lacks a parameter.
func Missing(parameter string) error {
	return Errorf(http.StatusBadRequest, "%s: this parameter is needed", parameter)
}

func writeError(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status = http.StatusRequestEntityTooLarge
	} else if known, ok := errors.AsType[statusError](err); ok {
		status = known.status
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	WriteJSON(w, status, map[string]string{"error": err.Error()})
}
