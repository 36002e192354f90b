package check

import (
	"fmt"
	"slices"
	"time"

	"realmsync/pkg/declare"
)

const (
	expiredException = "exception-expired"
	unusedException  = "exception-unused"
	unknownException = "exception-unknown-rule"
)

// applyExceptions marks the findings that the policy excuses, and reports the exceptions that excuse none.
func (s *scan) applyExceptions() {
	if s.Estate == nil || len(s.Estate.Config.Policy.Exceptions) == 0 {
		return
	}
	matches := map[[2]string][]int{}
	for i, f := range s.findings {
		key := [2]string{f.Code, f.Object.String()}
		matches[key] = append(matches[key], i)
	}
	var codes []string
	for _, group := range Groups() {
		for _, rule := range group.Rules {
			codes = append(codes, rule.Code)
		}
	}
	for _, exception := range s.Estate.Config.Policy.Exceptions {
		name := exception.Rule + " on " + exception.Object
		f := Finding{Object: s.self(), Subject: name, Position: exception.Position}
		matched := matches[[2]string{exception.Rule, exception.Object}]
		_, ran := s.rules[exception.Rule]
		switch {
		case !slices.Contains(codes, exception.Rule):
			f.Code, f.Message, f.Fix = unknownException, fmt.Sprintf("no rule has the code %q", exception.Rule), suggest(exception.Rule, codes)
		case s.isPast(exception.Expires):
			f.Code, f.Message = expiredException, fmt.Sprintf("%s's exception for %s ended on %s", exception.Owner, name, day(exception.Expires))
		case len(matched) == 0 && ran:
			f.Code, f.Message = unusedException, "nothing raises "+name
		default:
			s.excuse(matched, exception)
			continue
		}
		s.report(f)
	}
}

func (s *scan) excuse(findings []int, exception declare.Exception) {
	if granted, onBase := s.baseExpiry(exception); s.Base != nil && (!onBase || s.isPast(granted)) {
		return
	}
	for _, i := range findings {
		s.findings[i].Blocking = false
		s.findings[i].Excuse = &Excuse{Owner: exception.Owner, Reason: exception.Reason, Expires: day(exception.Expires)}
	}
}

// baseExpiry returns the last day through which the base grants the same exception.
func (s *scan) baseExpiry(exception declare.Exception) (last time.Time, granted bool) {
	if s.Base == nil {
		return last, false
	}
	for _, other := range s.Base.Config.Policy.Exceptions {
		if other.Rule == exception.Rule && other.Object == exception.Object && other.Expires.After(last) {
			last, granted = other.Expires, true
		}
	}
	return last, granted
}

func (s *scan) isPast(lastDay time.Time) bool { return !s.Now.Before(lastDay.AddDate(0, 0, 1)) }

func day(date time.Time) string { return date.Format(time.DateOnly) }
