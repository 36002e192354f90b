package forge

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
)

// markerRoom is more than a marker adds to a text.
const markerRoom = 100

type comment struct {
	id           int64
	author, body string
}

// Comment makes the pull request's comment on a subject say the text, in place of whatever it said before.
// A text comes in several parts only when it cannot be cut to the forge's limit; each is then a comment.
//
// A comment is known by a hidden marker on its last line and by its author. The marker alone would let
// anyone who can comment plant one, and then edit the plan that reviewers read.
func (r *Repository) Comment(ctx context.Context, pullRequest int64, subject []string, parts []string) error {
	account, err := r.api.account(ctx)
	if err != nil {
		return err
	}
	comments, err := r.api.comments(ctx, pullRequest)
	if err != nil {
		return err
	}
	marker := markerFor(subject)
	var own []comment
	for _, c := range comments {
		if c.author == account && strings.HasSuffix(strings.TrimSpace(c.body), marker) {
			own = append(own, c)
		}
	}
	for i := range max(len(parts), len(own)) {
		if i >= len(parts) {
			// Left by a longer text, or by two jobs that raced.
			err = r.api.deleteComment(ctx, pullRequest, own[i].id)
		} else if body := strings.TrimSpace(parts[i]) + "\n\n" + marker; i >= len(own) {
			err = r.api.addComment(ctx, pullRequest, body)
		} else if strings.TrimSpace(own[i].body) != body {
			err = r.api.editComment(ctx, pullRequest, own[i].id, body)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// markerFor hashes the subject, since a name could hold "-->".
func markerFor(subject []string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", subject))
	return fmt.Sprintf("<!-- realmsync %x -->", sum[:12])
}
