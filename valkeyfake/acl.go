package valkeyfake

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

const (
	defaultUser   = "default"
	wrongPassword = "WRONGPASS invalid username-password pair or user is disabled."
	errSegfault   = fatal("Crashed by signal: 11, si_code: 1")
)

// userTable is a node's users. It never changes, so nodes that read the same file share one.
type userTable struct {
	byName map[string]*user
	list   []string
	state  admin.ACLState
}

// aclSource is what a table was parsed from.
type aclSource struct {
	text    string
	release release
}

func newUserTable(byName map[string]*user, r release) *userTable {
	if byName[defaultUser] == nil {
		byName[defaultUser] = openDefaultUser()
	}
	t := &userTable{byName: byName}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		t.list = append(t.list, byName[name].describe(r))
	}
	t.state = admin.ACLState{Users: len(byName), Digest: hashPassword(strings.Join(t.list, "\n") + "\n")[:32]}
	if marker := byName[admin.RevisionUser]; marker != nil && len(marker.hashes) > 0 {
		t.state.Revision = marker.hashes[0]
	}
	return t
}

// login returns the user that the credentials stand for, or nil.
func (t *userTable) login(name, password string) *user {
	if name == "" {
		name = defaultUser
	}
	if u := t.byName[name]; u != nil && u.accepts(password) {
		return u
	}
	return nil
}

// denies reports whether protected mode keeps a client at addr out.
func (n *Node) denies(addr netip.Addr) bool {
	return n.tuning.protected && !addr.IsLoopback() && n.users.byName[defaultUser].noPass
}

func (n *Node) bootUsers(directives [][]string) (err error) {
	if n.config.get("aclfile") != "" {
		if len(directives) > 0 {
			return fatal("Configuring Valkey with users defined in valkey.conf and at the same setting an ACL file path is invalid.")
		}
		if n.users, err = n.readUsers(); err != nil && !errors.Is(err, errSegfault) {
			return fatal("Aborting Valkey startup because of ACL errors: " + err.Error())
		}
		return err
	}
	n.users = newUserTable(map[string]*user{}, n.release)
	n.requirePassword()
	for _, words := range directives {
		if err := n.setUser(words[0], append([]string{"reset"}, words[1:]...)); err != nil {
			return err
		}
	}
	return nil
}

// requirePassword makes requirepass the default user's only password.
func (n *Node) requirePassword() {
	u, password := n.users.byName[defaultUser].clone(), n.config.get("requirepass")
	if u.noPass, u.hashes = password == "", nil; !u.noPass {
		u.hashes = []string{hashPassword(password)}
	}
	n.putUser(u)
}

func (n *Node) readUsers() (*userTable, error) {
	path := n.config.get("aclfile")
	text, ok := n.readFile(path)
	if !ok {
		return nil, fatal("Error loading ACLs, opening file '" + path + "': No such file or directory")
	}
	source := aclSource{text, n.release}
	if table := n.net.aclFiles[source]; table != nil {
		return table, nil
	}
	table, err := parseUsers(path, source)
	if err == nil {
		n.net.aclFiles[source] = table
	}
	return table, err
}

func parseUsers(path string, source aclSource) (*userTable, error) {
	byName := map[string]*user{}
	var problems []string
	for i, line := range strings.Split(source.text, "\n") {
		line, _, _ = strings.Cut(line, "\x00")
		if line = strings.Trim(line, " \t\r"); line == "" {
			continue
		}
		words := strings.Split(line, " ")
		if len(words) < 2 || words[0] != "user" {
			problems = append(problems, fmt.Sprintf("%s:%d should start with user keyword followed by the username. ", path, i+1))
			continue
		}
		if byName[words[1]] != nil {
			problems = append(problems, fmt.Sprintf("WARNING: Duplicate user '%s' found on line %d. ", words[1], i+1))
			continue
		}
		rules, unclosed := joinSelectors(words[2:])
		if unclosed != "" {
			return nil, errSegfault
		}
		u := newUser(words[1])
		byName[u.name] = u
		for _, rule := range rules {
			if err := u.apply(rule, source.release); errors.Is(err, errUnknownCommand) {
				problems = append(problems, fmt.Sprintf("%s:%d: Error in applying operation '%s': %v. ", path, i+1, rule, err))
			} else if err != nil {
				problems = append(problems, fmt.Sprintf("%s:%d: %v. ", path, i+1, err))
				break
			}
		}
	}
	if len(problems) > 0 {
		return nil, fatal(strings.Join(problems, "") + "WARNING: ACL errors detected, no change to the previously active ACL rules was performed")
	}
	return newUserTable(byName, source.release), nil
}

func (n *Node) loadUsers() error {
	if n.config.get("aclfile") == "" {
		return admin.Refusal("ERR This instance is not configured to use an ACL file. You may want to specify users via the ACL SETUSER " +
			"command and then issue a CONFIG REWRITE (assuming you have a configuration file set) in order to store users in the configuration.")
	}
	table, err := n.readUsers()
	switch {
	case errors.Is(err, errSegfault):
		n.exit(exitSegfault, err.Error())
		return errReset
	case err != nil:
		return refuse("ERR %v", err)
	}
	n.replaceUsers(table)
	return nil
}

// replaceUsers closes the links of users that are gone. A changed password closes none.
func (n *Node) replaceUsers(table *userTable) {
	n.users = table
	for _, replica := range slices.Clone(n.replicas) {
		if table.byName[replica.link.user] == nil {
			replica.disconnect()
		}
	}
	n.host.redial()
}

func (n *Node) putUser(u *user) {
	byName := maps.Clone(n.users.byName)
	byName[u.name] = u
	n.replaceUsers(newUserTable(byName, n.release))
}

func (n *Node) setUser(name string, words []string) error {
	if strings.ContainsAny(name, blanks+"\x00") {
		return admin.Refusal("ERR Usernames can't contain spaces or null characters")
	}
	u := newUser(name)
	if existing := n.users.byName[name]; existing != nil {
		u = existing.clone()
	}
	if err := u.applyAll(words, n.release); err != nil {
		return err
	}
	n.putUser(u)
	return nil
}

func (u *user) applyAll(words []string, r release) error {
	rules, unclosed := joinSelectors(words)
	if unclosed != "" {
		return refuse("ERR Unmatched parenthesis in acl selector starting at '%s'.", unclosed)
	}
	for _, rule := range rules {
		if err := u.apply(rule, r); err != nil {
			return refuse("ERR Error in ACL SETUSER modifier '%s': %v", rule, err)
		}
	}
	return nil
}

func (n *Node) deleteUser(name string) bool {
	if name == defaultUser || n.users.byName[name] == nil {
		return false
	}
	byName := maps.Clone(n.users.byName)
	delete(byName, name)
	n.replaceUsers(newUserTable(byName, n.release))
	return true
}

// SetUser is ACL SETUSER, as somebody might run it by hand.
func (n *Node) SetUser(name string, rules ...string) error {
	defer n.net.lock().unlock()
	if !n.running {
		return errRefused
	}
	return n.setUser(name, rules)
}

// DeleteUser is ACL DELUSER. It reports whether a user was removed.
func (n *Node) DeleteUser(name string) bool {
	defer n.net.lock().unlock()
	return n.running && n.deleteUser(name)
}

// Users is ACL LIST.
func (n *Node) Users() []string {
	defer n.net.lock().unlock()
	if !n.running {
		return nil
	}
	return n.users.list
}

// Authenticate is AUTH. An empty name means the default user.
func (n *Node) Authenticate(name, password string) error {
	defer n.net.lock().unlock()
	switch {
	case !n.running:
		return errRefused
	case n.users.login(name, password) == nil:
		return admin.Refusal(wrongPassword)
	}
	return nil
}

// Permit returns the refusal, if any, that the named user would get for a command
// such as "cluster|meet", whatever its arguments.
func (n *Node) Permit(name, command string) error {
	defer n.net.lock().unlock()
	if !n.running {
		return errRefused
	}
	u := n.users.byName[name]
	if u == nil {
		return admin.Refusal("NOAUTH Authentication required.")
	}
	return n.permit(u, strings.ToLower(command))
}

func (n *Node) permit(u *user, name string) error {
	switch c := n.release.command(name); {
	case c == nil:
		return refuse("ERR unknown command '%s'", name)
	case !u.mayRun(c):
		return noPermission(u.name, name)
	case !c.whileLoading && n.isLoading():
		return admin.Refusal("LOADING Valkey is loading the dataset in memory")
	case !n.tuning.clustered && strings.HasPrefix(name, "cluster|"):
		return admin.Refusal("ERR This instance has cluster support disabled")
	}
	return nil
}

func noPermission(user, command string) error {
	return refuse("NOPERM User %s has no permissions to run the '%s' command", user, command)
}
