// Package merge decides what a realm file must hold for its declarations.
//
// A client, client scope or role is managed if its attribute realmsync.managed has the configuration's id.
// Its mappers, role gates and service account belong to it. All else is hand-written, and is never changed.
package merge

import (
	"fmt"
	"maps"
	"reflect"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

// Result is a realm file's realm with the declarations merged in.
type Result struct {
	Realm   realm.Object
	Secrets []Secret    // the placeholders of all managed clients, by variable
	Kept    []realm.Ref // managed, and no longer declared: roles, and scopes that something still names

	id      string
	working realm.Object
}

// merger holds one merge. from is never changed; into starts as a shallow copy of it.
type merger struct {
	file       *realmfile.File
	estate     *declare.Estate
	config     *declare.Config
	from, into realm.Object
	stock      stock
	kept       []realm.Ref
	problems   problem.List
}

// Merge adds, rewrites and removes managed objects. The caller writes the result with file.Rewrite.
func Merge(file *realmfile.File, estate *declare.Estate) (*Result, error) {
	m := &merger{file: file, estate: estate, config: estate.Config, from: file.Realm, into: maps.Clone(file.Realm)}
	if len(estate.Agents) == 0 {
		m.refuseToRemoveAll()
	} else {
		m.mergeAll()
	}
	if err := m.problems.Err(); err != nil {
		return nil, err
	}
	return &Result{Realm: m.into, Secrets: secretsOf(m.into, m.config.ID), Kept: m.kept, id: m.config.ID, working: m.from}, nil
}

func (m *merger) mergeAll() {
	if m.stock = m.findStock(); len(m.problems) > 0 {
		return
	}
	m.problems = m.estate.Resolve(declare.OutsideNames{Clients: m.handWrittenClientIDs(), Roles: m.roleNames()})
	m.mergeRoles()
	// Clients come before scopes: only then is it known which scopes something still names.
	m.mergeClients()
	m.mergeScopes()
	m.refuseOverwrites()
}

// refuseToRemoveAll takes a folder without declarations for a wrong --dir or a bad checkout.
func (m *merger) refuseToRemoveAll() {
	if count := len(managedObjects(m.from, m.config.ID)); count > 0 {
		m.problems.Add(problem.Position{File: m.config.Position().File},
			fmt.Sprintf("found no declarations, but %s has %d objects managed by %q", m.file.Name, count, m.config.ID),
			"put the declarations in agents/ beside this file; to retire the last agent, give it `enabled: false`")
	}
}

// refuseOverwrites finds a list or object that the merge needs, and for which the file has text, such as a placeholder.
func (m *merger) refuseOverwrites() {
	for _, path := range []realm.Path{{"attributes"}, {"clients"}, {scopesKey}, {legacyScopesKey}, {"scopeMappings"}, {"users"}, {"roles"}, {"roles", "realm"}} {
		written := m.from.At(path)
		if written != nil && reflect.TypeOf(written) != reflect.TypeOf(m.into.At(path)) && m.into.At(path) != nil {
			m.problems.Add(m.file.Position(path), fmt.Sprintf("realmsync must add to %s, but the file has a placeholder or another type of value there", strings.Join(path, ".")),
				"write it out in full, as a realm export has it")
		}
	}
}

func (m *merger) owns(object realm.Object) bool { return isManaged(object, m.config.ID) }

func isManaged(object realm.Object, id string) bool {
	return object.Attribute(realm.ManagedAttribute) == id
}

func (m *merger) position(kind, name string, path ...string) problem.Position {
	return m.file.Position(realm.Locate(m.from, realm.Ref{Kind: kind, Name: name}, path))
}

func byName(objects []realm.Object, key string) map[string]realm.Object {
	index := make(map[string]realm.Object, len(objects))
	for _, object := range objects {
		index[object.Text(key)] = object
	}
	return index
}
