package web

import (
	"encoding/json"
	"net/http"
)

// readJSON decodes a request's body, which may have no fields but those of into.
func readJSON(r *http.Request, into any) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return Errorf(http.StatusBadRequest, "the body cannot be read: %w", err)
	}
	return nil
}

// WriteJSON answers a request with value.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client has left
}
