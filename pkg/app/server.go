package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

var errNoServer = errors.New("no server to read\n  fix: give --url or set KEYCLOAK_URL, with KEYCLOAK_CLIENT_ID and KEYCLOAK_CLIENT_SECRET")

// server returns the server's address and credentials, from flags and the environment alone.
// Where KEYCLOAK_URL_ENV is set, every variable has that ending: one server's credentials never go to another.
func (a *App) server(o Options) keycloak.Config {
	ending := variableEnding(o.Env)
	if o.Env == "" || o.Server.URL != "" || a.Getenv("KEYCLOAK_URL"+ending) == "" {
		ending = ""
	}
	get := func(name string) string { return a.Getenv("KEYCLOAK_" + name + ending) }
	config := o.Server
	config.URL, config.LoginRealm = cmp.Or(config.URL, get("URL")), get("REALM")
	config.ClientID, config.ClientSecret = get("CLIENT_ID"), get("CLIENT_SECRET")
	config.User, config.Password, config.AccessToken = get("USER"), get("PASSWORD"), get("ACCESS_TOKEN")
	if o.Verbose {
		config.Trace = a.Err
	}
	return config
}

func variableEnding(environment string) string {
	return "_" + strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(environment))
}

func (s *session) hasServer() bool { return !s.options.Offline && s.server(s.options).URL != "" }

// read reads a file's realm from the server, with the users that the file names. The file may be nil.
func (s *session) read(ctx context.Context, file *realmfile.File, options keycloak.ReadOptions) (*keycloak.Reading, error) {
	s.meter.start()
	defer s.meter.clear()
	if s.client == nil {
		if !s.hasServer() {
			return nil, errNoServer
		}
		config := s.server(s.options)
		var err error
		if config.Realm, err = s.realmName(file); err != nil {
			return nil, err
		}
		if s.Progress && !s.options.Verbose {
			config.Progress, s.meter.out = s.meter.show, s.Err
		}
		if s.client, err = keycloak.Connect(ctx, config); err != nil {
			return nil, err
		}
	}
	options.Users = slices.Concat(options.Users, s.usersOf(file))
	slices.Sort(options.Users)
	options.Users = slices.Compact(options.Users)
	return s.client.Read(ctx, options)
}

// usersOf returns the names of the people in a file, as far as they are known. The file may be nil.
func (s *session) usersOf(file *realmfile.File) (names []string) {
	if file == nil {
		return nil
	}
	for _, user := range file.Realm.Objects("users") {
		if name := normal.Fill(user.Text("username"), s.vars); !user.Has("serviceAccountClientId") && name != "" && len(realm.Placeholders(name)) == 0 {
			names = append(names, realm.LowerCase(name))
		}
	}
	return names
}
