package mcp

import (
	"context"

	"observer/reports"
)

func (r *request) recoveryContext(ctx context.Context, in struct {
	ID string `json:"session_id,omitempty" jsonschema:"default: yours if it has done work, else the project's last"`
}) (*reports.Recovery, error) {
	if in.ID != "" {
		id, err := r.source.ResolveSession(ctx, in.ID)
		if err != nil {
			return nil, err
		}
		return r.source.Recovery(ctx, r.everything(), id, r.caller)
	}
	selection, err := r.selection(ctx, projectArgument{})
	if err != nil {
		return nil, err
	}
	return r.source.Recovery(ctx, selection, "", r.caller)
}
