package summary

import (
	"context"
	"fmt"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
)

// An API is a model behind Anthropic's Messages API.
type API struct {
	Model, Key string
	BaseURL    string // empty for Anthropic's own
}

// maxAnswerTokens leaves room for a model that thinks first.
const maxAnswerTokens = 2048

// Answer implements [Model].
func (a API) Answer(ctx context.Context, request Request) (string, error) {
	options := []option.RequestOption{option.WithoutEnvironmentDefaults(), option.WithAPIKey(a.Key)}
	if a.BaseURL != "" {
		options = append(options, option.WithBaseURL(a.BaseURL))
	}
	client := anthropic.NewClient(options...)
	message, err := client.Messages.New(ctx, anthropic.MessageNewParams{
		Model:     a.Model,
		MaxTokens: maxAnswerTokens,
		System:    []anthropic.TextBlockParam{{Text: request.System}},
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(request.Input))},
	})
	if err != nil {
		return "", err
	}
	if message.StopReason != anthropic.StopReasonEndTurn {
		return "", fmt.Errorf("%w (stop reason %q)", ErrNoAnswer, message.StopReason)
	}
	var answer strings.Builder
	for _, block := range message.Content {
		answer.WriteString(block.Text)
	}
	return answer.String(), nil
}
