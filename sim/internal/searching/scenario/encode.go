package scenario

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// abbreviated is a type of which some values are written as one scalar.
type abbreviated interface{ abbreviate() (string, bool) }

// Marshal writes the scenario as a file that Parse reads back to the same run.
func (s *Scenario) Marshal() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(encode(reflect.ValueOf(s), 0)); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

// Describe writes a part of a scenario on one line.
func Describe[T Fields | Expectation | Wait | Certificate | Data | Traffic | Zone](part T) string {
	text, err := yaml.Marshal(encode(reflect.ValueOf(part), flowDepth))
	if err != nil {
		return err.Error()
	}
	return string(bytes.Join(bytes.Fields(text), []byte(" ")))
}

// flowDepth is where values go on one line: below the scenario, its lists and their items.
const flowDepth = 3

func encode(value reflect.Value, depth int) *yaml.Node {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	if !value.IsValid() {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	}
	switch typed := value.Interface().(type) {
	case Manifest:
		return encode(reflect.ValueOf(typed.Fields), depth)
	case abbreviated:
		if text, short := typed.abbreviate(); short {
			return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
		}
	}
	node := &yaml.Node{Kind: yaml.MappingNode}
	if depth >= flowDepth {
		node.Style = yaml.FlowStyle
	}
	switch value.Kind() {
	case reflect.Struct:
		for _, f := range fieldsOf(value.Type()) {
			if inner := value.FieldByIndex(f.Index); !inner.IsZero() || f.Tag.Get("required") != "" {
				node.Content = append(node.Content, encodeText(f.name), encode(inner, depth+1))
			}
		}
	case reflect.Map:
		entries := map[string]reflect.Value{}
		for key, inner := range value.Seq2() {
			entries[key.String()] = inner
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			node.Content = append(node.Content, encodeText(key), encode(entries[key], depth+1))
		}
	case reflect.Slice:
		node.Kind = yaml.SequenceNode
		for i := range value.Len() {
			node.Content = append(node.Content, encode(value.Index(i), depth+1))
		}
	case reflect.String:
		return encodeText(value.String())
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value.Interface())}
	}
	return node
}

func encodeText(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if _, err := parseBool(text); err == nil || !strconv.CanBackquote(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
