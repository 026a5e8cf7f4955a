package ingest

import (
	"github.com/valyala/fastjson"

	"observer/ingest/event"
)

// AnthropicUsage returns a turn with what an Anthropic usage object says of it, and
// the object's iterations.
func AnthropicUsage(usage *fastjson.Value) (turn event.Turn, iterations []*fastjson.Value) {
	var written int64
	usage.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		switch string(key) {
		case "input_tokens":
			turn.Input = Count(v)
		case "cache_read_input_tokens":
			turn.CacheRead = Count(v)
		case "cache_creation_input_tokens":
			written = Count(v)
		case "cache_creation":
			turn.CacheWrite5m, turn.CacheWrite1h = Count(v, "ephemeral_5m_input_tokens"), Count(v, "ephemeral_1h_input_tokens")
		case "output_tokens":
			turn.Output = Count(v)
		case "output_tokens_details":
			turn.Reasoning = Count(v, "thinking_tokens")
		case "server_tool_use":
			turn.WebSearches = Count(v, "web_search_requests")
		case "speed":
			if string(v.GetStringBytes()) == "fast" {
				turn.Tier = "fast"
			}
		case "service_tier":
			if tier := v.GetStringBytes(); string(tier) != "standard" && turn.Tier == "" {
				turn.Tier = string(tier)
			}
		case "inference_geo":
			if region := v.GetStringBytes(); string(region) != "global" && string(region) != "not_available" {
				turn.Region = string(region)
			}
		case "iterations":
			iterations = v.GetArray()
		}
	})
	turn.CacheWrite5m = max(turn.CacheWrite5m, written-turn.CacheWrite1h) // what is not split out is 5-minute
	return turn, iterations
}
