package render

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/url"
	"strings"

	"realmsync/pkg/check"
)

// The parts of SARIF 2.1.0 that code scanning services read.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name  string      `json:"name"`
		Rules []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID       string            `json:"id"`
		Summary  sarifText         `json:"shortDescription"`
		Help     sarifText         `json:"help"`
		Defaults map[string]string `json:"defaultConfiguration"`
	}
	sarifResult struct {
		RuleID       string             `json:"ruleId"`
		Level        check.Severity     `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations"`
		Fingerprints map[string]string  `json:"partialFingerprints"`
		Baseline     string             `json:"baselineState,omitempty"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical *sarifPlace         `json:"physicalLocation,omitempty"`
		Logical  []map[string]string `json:"logicalLocations"`
	}
	sarifPlace struct {
		Artifact map[string]string `json:"artifactLocation"`
		Region   map[string]int    `json:"region"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Justification string `json:"justification"`
	}
)

// SARIF writes findings as a SARIF 2.1.0 log, with the rules that they break.
func SARIF(w io.Writer, findings []check.Finding) error {
	run, raised := sarifRun{Results: make([]sarifResult, len(findings))}, map[string]bool{}
	for i, f := range findings {
		run.Results[i], raised[f.Code] = sarifResultOf(f), true
	}
	run.Tool.Driver = sarifDriver{Name: "realmsync", Rules: []sarifRule{}}
	for _, group := range check.Groups() {
		for _, rule := range group.Rules {
			if raised[rule.Code] {
				run.Tool.Driver.Rules = append(run.Tool.Driver.Rules,
					sarifRule{rule.Code, sarifText{rule.Summary}, sarifText{rule.Fix}, map[string]string{"level": string(rule.Severity)}})
			}
		}
	}
	return JSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// In a SARIF message, [text](target) is a link.
var sarifLinks = strings.NewReplacer("[", `\[`, "]", `\]`)

func sarifResultOf(f check.Finding) sarifResult {
	location := sarifLocation{Logical: []map[string]string{{"fullyQualifiedName": f.Object.String()}}}
	if f.File != "" {
		location.Physical = &sarifPlace{
			Artifact: map[string]string{"uri": (&url.URL{Path: f.File}).String()},
			Region:   map[string]int{"startLine": max(1, f.Line)},
		}
	}
	identity := sha256.Sum256([]byte(f.Identity()))
	result := sarifResult{
		RuleID: f.Code, Level: f.Severity, Message: sarifText{sarifLinks.Replace(findingText(f))}, Locations: []sarifLocation{location},
		Fingerprints: map[string]string{"realmsync/v1": hex.EncodeToString(identity[:16])},
	}
	if f.Existing {
		result.Baseline = "unchanged"
	}
	if f.Excuse != nil {
		result.Suppressions = []sarifSuppression{{"external", excuseLine(f.Excuse).String()}}
	}
	return result
}
