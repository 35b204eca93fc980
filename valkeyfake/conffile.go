package valkeyfake

import (
	"fmt"
	"strconv"
	"strings"
)

// config holds the settings that differ from their defaults, under their main names.
type config map[string]string

func (c config) get(name string) string {
	if value, ok := c[name]; ok {
		return value
	}
	return settings()[name].fallback
}

func (c config) set(name, value string) {
	if name == "client-output-buffer-limit" {
		value = mergeBufferLimits(c.get(name), value)
	}
	c[name] = value
}

// configReader collects what a server reads when it starts.
type configReader struct {
	release  release
	readFile func(string) (string, bool)
	config   config
	// users are the arguments of user directives.
	users   [][]string
	modules []string
	depth   int
}

func readConfig(args []string, r release, readFile func(string) (string, bool)) (*configReader, error) {
	c := &configReader{release: r, readFile: readFile, config: make(config, 32)}
	if len(args) > 0 && !strings.HasPrefix(args[0], "--") {
		if err := c.include(args[0]); err != nil {
			return nil, err
		}
		args = args[1:]
	}
	if err := c.read(argumentLines(args)); err != nil {
		return nil, err
	}
	if c.config.get("replicaof") != "" && c.config.get("cluster-enabled") == "yes" {
		return nil, c.fatal("replicaof directive not allowed in cluster mode")
	}
	if len(c.modules) > 0 {
		return nil, fatal("Can't load module from " + c.modules[0] + ": server aborting")
	}
	return c, nil
}

// argumentLines turns "--name value" arguments into lines of a configuration file.
func argumentLines(args []string) string {
	var text strings.Builder
	for _, arg := range args {
		if name, ok := strings.CutPrefix(arg, "--"); ok {
			text.WriteString("\n" + name)
		} else {
			text.WriteString(" " + strconv.Quote(arg))
		}
	}
	return text.String()
}

func (c *configReader) fatal(message string) error {
	return fatal("*** FATAL CONFIG FILE ERROR (Version " + c.release.name + ") ***\n" + message)
}

func (c *configReader) include(path string) error {
	const maxDepth = 16
	text, ok := c.readFile(path)
	if !ok {
		return fatal("Fatal error, can't open config file '" + path + "': No such file or directory")
	}
	if c.depth++; c.depth > maxDepth {
		return errSegfault
	}
	defer func() { c.depth-- }()
	return c.read(text)
}

func (c *configReader) read(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.Trim(line, " \t\r\n"); line == "" || line[0] == '#' {
			continue
		}
		var err error
		switch words, balanced := splitWords(line); {
		case !balanced:
			err = fatal("Unbalanced quotes in configuration line")
		case len(words) == 2 && strings.EqualFold(words[0], "include"):
			if err := c.include(words[1]); err != nil {
				return err
			}
		case len(words) > 0:
			err = c.directive(strings.ToLower(words[0]), words[1:])
		}
		if err != nil {
			return c.fatal(fmt.Sprintf("Reading the configuration file, at line %d\n>>> '%s'\n%v", number, line, err))
		}
	}
	return nil
}

func (c *configReader) directive(name string, args []string) error {
	s := c.release.setting(name)
	switch {
	case name == "user" && len(args) > 0:
		c.users = append(c.users, args)
		return nil
	case name == "loadmodule" && len(args) > 0:
		c.modules = append(c.modules, args[0])
		return nil
	case s == nil:
		return fatal("Bad directive or wrong number of arguments")
	case len(args) == 0 || len(args) > 1 && !s.takesWords():
		return fatal("wrong number of arguments")
	}
	value, err := s.normalize(strings.Join(args, " "))
	if err != nil {
		return err
	}
	if earlier := c.config[s.name]; s.name == "save" && earlier != "" && value != "" {
		value = earlier + " " + value
	}
	c.config.set(s.name, value)
	return nil
}

const blanks = " \t\r\n\v\f"

// splitWords splits a line as the server does. A closing quote must end its word.
func splitWords(line string) (words []string, ok bool) {
	for {
		if line = strings.TrimLeft(line, blanks); line == "" {
			return words, true
		}
		end := strings.IndexAny(line, " \t\r\n\"'")
		if end < 0 {
			return append(words, line), true
		}
		word := line[:end]
		if line = line[end:]; line[0] == '"' || line[0] == '\'' {
			var quoted string
			if quoted, line, ok = unquote(line); !ok || line != "" && !strings.Contains(blanks, line[:1]) {
				return nil, false
			}
			word += quoted
		}
		words = append(words, word)
	}
}

// unquote reads the quoted string that text starts with.
func unquote(text string) (value, rest string, ok bool) {
	quote := text[0]
	out := make([]byte, 0, len(text))
	for i := 1; i < len(text); i++ {
		b := text[i]
		switch escaped := b == '\\' && i+1 < len(text); {
		case b == quote:
			return string(out), text[i+1:], true
		case escaped && quote == '"':
			i++
			b = text[i]
			if known := strings.IndexByte("nrtba", b); known >= 0 {
				b = "\n\r\t\b\a"[known]
			} else if code, err := strconv.ParseUint(text[i+1:min(i+3, len(text))], 16, 8); b == 'x' && i+3 <= len(text) && err == nil {
				b, i = byte(code), i+2
			}
		case escaped && text[i+1] == quote:
			b, i = quote, i+1
		}
		out = append(out, b)
	}
	return "", "", false
}
