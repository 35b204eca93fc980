package settings

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Release is what is known of the settings of one version of Valkey.
type Release struct {
	// version is that of the table, and empty if it has none of the same major and minor number.
	version string
	// later is true of a patch release that may be newer than the table's, and may have gained a setting.
	later bool
}

// ReleaseOf takes a version such as 9.0.3, v9.1 or 10.0.0-rc1.
func ReleaseOf(version string) Release {
	if releases()[version] != nil {
		return Release{version: version}
	}
	var major, minor, patch int
	found, _ := fmt.Sscanf(strings.TrimPrefix(version, "v"), "%d.%d.%d", &major, &minor, &patch)
	for _, known := range newestFirst() {
		if rest, same := strings.CutPrefix(known, fmt.Sprintf("%d.%d.", major, minor)); same && found >= 2 {
			knownPatch, _ := strconv.Atoi(rest)
			return Release{version: known, later: found < 3 || patch > knownPatch}
		}
	}
	return Release{}
}

func (r Release) find(name string) *known { return releases()[r.version][name] }

// Doubt says why the release would refuse a setting, and what may have been meant, or returns "".
// The text follows the setting's name. Of a later release it doubts only what looks like a slip of the hand.
func (r Release) Doubt(name, value string) string {
	// Modules have settings of their own, which all have a dot.
	if r.version == "" || holdsModule(name) || strings.Contains(name, ".") {
		return ""
	}
	k, newest := r.find(name), anyVersion(name)
	if k == nil && newest != nil {
		return r.unlessLater("needs a newer Valkey")
	}
	if k == nil {
		if near := nearest(name, slices.Sorted(maps.Keys(releases()[r.version]))); near != "" {
			if !r.later || levenshtein.ComputeDistance(name, near) <= 2 {
				return "is no setting of this Valkey; did you mean " + near + "?"
			}
		}
		return r.unlessLater("is no setting of this Valkey")
	}
	expected, near := k.refuses(value)
	text := fmt.Sprintf("is %.40q, but takes %s", value, expected)
	switch newestExpects, _ := newest.refuses(value); {
	case expected == "":
		return ""
	case newestExpects == "":
		return r.unlessLater(text + " in this Valkey")
	case near != "":
		return text + "; did you mean " + near + "?"
	}
	return r.unlessLater(text)
}

func (r Release) unlessLater(doubt string) string {
	if r.later {
		return ""
	}
	return doubt
}

// refuses says what the setting takes, if that is not value, and the nearest value that it does.
func (k *known) refuses(value string) (expected, near string) {
	switch k.kind {
	case enumKind, flagsKind:
		words := []string{value}
		if k.kind == flagsKind && strings.TrimSpace(value) != "" {
			words = strings.Fields(value)
		}
		for _, word := range words {
			if !slices.ContainsFunc(k.choices, func(choice string) bool { return strings.EqualFold(choice, word) }) {
				word = strings.ToLower(word)
				return "one of " + strings.Join(k.choices, ", "), nearest(cmp.Or(truthValues[word], word), k.choices)
			}
		}
	case integerKind:
		number, err := strconv.ParseInt(value, 10, 64)
		if err != nil && !huge(value) || err == nil && (strconv.FormatInt(number, 10) != value || k.excludes(number)) {
			return "a whole number" + k.bounds(), ""
		}
	case memoryKind:
		size, isSize := ParseMemory("0" + value) // Valkey takes a size without digits for 0.
		if number, err := strconv.ParseInt(value, 10, 64); err == nil && len(k.choices) == 2 {
			size, isSize = number, true
		}
		if !isSize && !huge(value) || isSize && k.excludes(size) {
			// Kubernetes writes 64Mi for what Valkey calls 64mb.
			if binary := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(value), "b"), "i") + "b"; !isSize {
				if _, ok := ParseMemory(binary); ok {
					near = binary
				}
			}
			return "a size such as 64mb" + k.bounds(), near
		}
	}
	return "", ""
}

// truthValues are how other programs write yes and no.
var truthValues = map[string]string{"true": "yes", "on": "yes", "1": "yes", "false": "no", "off": "no", "0": "no"}

// huge reports whether value is a number past the signed range, which some settings take.
func huge(value string) bool {
	number, err := strconv.ParseUint(value, 10, 64)
	return err == nil && number > math.MaxInt64
}

func (k *known) excludes(number int64) bool {
	if len(k.choices) != 2 {
		return false
	}
	least, _ := strconv.ParseInt(k.choices[0], 10, 64)
	most, _ := strconv.ParseInt(k.choices[1], 10, 64)
	return number < least || number > most
}

func (k *known) bounds() string {
	if len(k.choices) != 2 {
		return ""
	}
	return " from " + k.choices[0] + " to " + k.choices[1]
}

// nearest returns the choice that is a few edits from word or, failing that, has it as a part. It is "" if there is none.
func nearest(word string, choices []string) string {
	const longest = 64
	if word == "" || len(word) > longest {
		return ""
	}
	distance := func(choice string) int { return levenshtein.ComputeDistance(word, strings.ToLower(choice)) }
	byDistance := func(a, b string) int { return cmp.Compare(distance(a), distance(b)) }
	if best := slices.MinFunc(choices, byDistance); distance(best) <= len(word)/3 {
		return best
	}
	containing := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return !strings.Contains("-"+choice+"-", "-"+word+"-") })
	if len(containing) == 0 {
		return ""
	}
	return slices.MinFunc(containing, byDistance)
}
