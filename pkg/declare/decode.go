package declare

import (
	"bytes"
	"errors"
	"io"

	"gopkg.in/yaml.v3"
)

func decode(_ string, data []byte) ([]*yaml.Node, error) {
	var nodes []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		node := &yaml.Node{}
		if err := decoder.Decode(node); errors.Is(err, io.EOF) {
			return nodes, nil
		} else if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
}
