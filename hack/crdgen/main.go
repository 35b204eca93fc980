// Command crdgen writes the CRDs of the package in the current directory to
// one JSON file, as a List that kubectl can apply.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"

	"k8s.io/apimachinery/pkg/util/yaml"
)

type list struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Items      []json.RawMessage `json:"items"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: crdgen OUTPUT.json")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(path string) error {
	command := exec.Command("go", "tool", "controller-gen", "crd", "paths=.", "output:stdout")
	command.Stderr = os.Stderr
	documents, err := command.Output()
	if err != nil {
		return fmt.Errorf("controller-gen: %w", err)
	}
	crds := list{APIVersion: "v1", Kind: "List"}
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(documents))
	for {
		var crd json.RawMessage
		if err := decoder.Decode(&crd); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("reading the output of controller-gen: %w", err)
		}
		if len(crd) > 0 {
			crds.Items = append(crds.Items, crd)
		}
	}
	text, err := json.MarshalIndent(crds, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}
