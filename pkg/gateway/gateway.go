// Package gateway reads the Kong decK file and the mesh7 configuration that stand before a resource,
// and says which tools they offer to a token. It reads configuration only, and never asks a gateway.
package gateway

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/declare"
	"realmsync/pkg/problem"
	"realmsync/pkg/yamltext"
)

// Gateway is what stands before one resource.
type Gateway struct {
	Resource  string
	Audience  string
	Scopes    []string
	Endpoints []Endpoint // Kong's; none if the resource names no decK file
	Mesh      *Mesh      // nil if it names no mesh7 configuration
}

// Setting is a text in a gateway's file.
type Setting struct {
	Text string
	problem.Position
}

// UnmarshalYAML notes the line. The file's name is filled in afterwards.
func (s *Setting) UnmarshalYAML(node *yaml.Node) error {
	s.Line = node.Line
	return node.Decode(&s.Text)
}

// Known reports whether the setting is stated, and is not left to decK's templates, a vault or a placeholder.
func (s Setting) Known() bool {
	return s.Text != "" && !strings.Contains(s.Text, "${") && !strings.Contains(s.Text, "{vault://")
}

func inFile(name string, settings ...*Setting) {
	for _, setting := range settings {
		setting.File = name
	}
}

func eachInFile(name string, lists ...[]Setting) {
	for _, list := range lists {
		for i := range list {
			list[i].File = name
		}
	}
}

// Load reads the files that the estate's resources name. read takes a path as realmsync.yaml writes it.
func Load(estate *declare.Estate, read func(path string) (declare.Source, error)) ([]Gateway, error) {
	config := estate.Config
	audiences, sharers := map[string]string{}, map[string]int{}
	for _, resource := range estate.Resources() {
		audiences[resource.Name] = resource.Audience
	}
	for _, resource := range config.Resources {
		sharers[resource.Kong]++
	}
	kongFiles, meshFiles := map[string][]Endpoint{}, map[string]*Mesh{}
	var gateways []Gateway
	for _, resource := range config.Resources {
		if resource.Kong == "" && resource.Mesh7 == "" {
			continue
		}
		endpoints, err := readOnce(kongFiles, resource.Kong, read, parseKong)
		if err != nil {
			return nil, err
		}
		g := Gateway{Resource: resource.Name, Audience: audiences[resource.Name], Scopes: resource.Scopes}
		g.Endpoints = endpointsOf(endpoints, config.Fill(resource.URL), resource.Name, sharers[resource.Kong] == 1)
		if resource.Kong != "" && len(g.Endpoints) == 0 {
			return nil, problem.At(config.Position("resources", resource.Name, "kong"),
				fmt.Sprintf("found no route for %s with ai-mcp-oauth2 or ai-mcp-proxy in %s", resource.Name, resource.Kong),
				"give the resource the `url:` that its ai-mcp-oauth2 plugin has as `resource`, or name Kong's service after it")
		}
		if g.Mesh, err = readOnce(meshFiles, resource.Mesh7, read, parseMesh); err != nil {
			return nil, err
		}
		gateways = append(gateways, g)
	}
	return gateways, nil
}

func readOnce[T any](parsed map[string]T, path string, read func(string) (declare.Source, error), parse func(declare.Source) (T, error)) (T, error) {
	value, isParsed := parsed[path]
	if isParsed || path == "" {
		return value, nil
	}
	source, err := read(path)
	if err == nil {
		value, err = parse(source)
		parsed[path] = value
	}
	return value, err
}

// decodeAll reads each document of a file into a T.
func decodeAll[T any](source declare.Source, kind string) ([]T, error) {
	roots, err := yamltext.Decode(source.Name, source.Text)
	if err != nil {
		return nil, err
	}
	documents := make([]T, len(roots))
	for i, root := range roots {
		if err := decode(source.Name, kind, root, &documents[i]); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// decode keeps only the line of the library's error, which quotes the value: these files hold secrets.
func decode(file, kind string, node *yaml.Node, into any) error {
	err := node.Decode(into)
	if err == nil {
		return nil
	}
	at := problem.Position{File: file, Line: node.Line}
	if _, rest, hasLine := strings.Cut(err.Error(), "line "); hasLine {
		_, _ = fmt.Sscanf(rest, "%d", &at.Line) // without a number, the node's line stands
	}
	return problem.At(at, fmt.Sprintf("this is not how %s is written: a key is repeated, or a value has another type", kind),
		"mend it, or correct the path in "+declare.ConfigFile)
}
