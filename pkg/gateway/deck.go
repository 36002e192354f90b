package gateway

import (
	"cmp"
	"maps"
	"slices"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/declare"
	"realmsync/pkg/problem"
)

const deckKind = "a decK file"

// deckFile is the part of decK's format that says which plugin runs where.
type deckFile struct {
	Services      []deckService        `yaml:"services"`
	Routes        []deckRoute          `yaml:"routes"`
	Plugins       []deckPlugin         `yaml:"plugins"`
	PluginConfigs map[string]yaml.Node `yaml:"_plugin_configs"`
}

type deckService struct {
	Name    string       `yaml:"name"`
	Enabled Setting      `yaml:"enabled"`
	Routes  []deckRoute  `yaml:"routes"`
	Plugins []deckPlugin `yaml:"plugins"`
}

type deckRoute struct {
	Name    string       `yaml:"name"`
	Service reference    `yaml:"service"`
	Paths   []string     `yaml:"paths"`
	Plugins []deckPlugin `yaml:"plugins"`
}

type deckPlugin struct {
	Name         Setting   `yaml:"name"`
	Enabled      Setting   `yaml:"enabled"`
	Service      reference `yaml:"service"`
	Route        reference `yaml:"route"`
	Tags         []string  `yaml:"tags"`
	SharedConfig string    `yaml:"_config"`
	Config       yaml.Node `yaml:"config"`
}

// reference names another entity, as text or as {name: …}.
type reference string

func (r *reference) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*r = reference(node.Value)
		return nil
	}
	var entity struct{ Name, ID string }
	err := node.Decode(&entity)
	*r = reference(cmp.Or(entity.Name, entity.ID))
	return err
}

func switchedOff(enabled Setting) bool { return enabled.Text != "" && enabled.Is(false) }

// plugins are those attached at one level: a route, a service, or the whole gateway.
type plugins struct {
	auth  *Auth
	proxy *Proxy
}

// deckReader turns the plugins of one file into their configurations.
type deckReader struct {
	file   string
	shared map[string]yaml.Node
	tagged map[string][]Tool // the tools that a listener gathers by each tag
	err    error
}

func parseKong(source declare.Source) ([]Endpoint, error) {
	documents, err := decodeAll[deckFile](source, deckKind)
	if err != nil {
		return nil, err
	}
	r := &deckReader{file: source.Name, shared: map[string]yaml.Node{}, tagged: map[string][]Tool{}}
	var whole deckFile
	for _, d := range documents {
		whole.Services, whole.Routes = append(whole.Services, d.Services...), append(whole.Routes, d.Routes...)
		whole.Plugins = append(whole.Plugins, d.Plugins...)
		maps.Copy(r.shared, d.PluginConfigs)
	}
	endpoints := r.endpoints(whole)
	for _, e := range endpoints {
		if e.Proxy != nil && e.Proxy.Mode == "listener" {
			e.Proxy.Tools = r.tagged[e.Proxy.Server.Tag]
		}
	}
	return endpoints, r.err
}

// endpoints gives each route the most specific instance of each plugin, as Kong does.
func (r *deckReader) endpoints(file deckFile) []Endpoint {
	var global []deckPlugin
	ofRoute, ofService, routesOf := map[reference][]deckPlugin{}, map[reference][]deckPlugin{}, map[reference][]deckRoute{}
	for _, plugin := range file.Plugins {
		switch {
		case plugin.Route != "":
			ofRoute[plugin.Route] = append(ofRoute[plugin.Route], plugin)
		case plugin.Service != "":
			ofService[plugin.Service] = append(ofService[plugin.Service], plugin)
		default:
			global = append(global, plugin)
		}
	}
	for _, route := range file.Routes {
		routesOf[route.Service] = append(routesOf[route.Service], route)
	}
	var endpoints []Endpoint
	placeOf, everywhere := map[plugins]int{}, r.read(global)
	for _, service := range append(file.Services, deckService{}) { // the last holds the routes that have no service
		routes := slices.Concat(service.Routes, routesOf[reference(service.Name)])
		if switchedOff(service.Enabled) || len(routes) == 0 && service.Name == "" {
			continue
		}
		if len(routes) == 0 {
			routes = []deckRoute{{}} // they are in another file
		}
		onService := r.read(slices.Concat(service.Plugins, ofService[reference(service.Name)]))
		for _, route := range routes {
			onRoute := r.read(slices.Concat(route.Plugins, ofRoute[reference(route.Name)]))
			running := plugins{cmp.Or(onRoute.auth, onService.auth, everywhere.auth), cmp.Or(onRoute.proxy, onService.proxy, everywhere.proxy)}
			if running == (plugins{}) || running.proxy != nil && running.proxy.Mode == "conversion-only" {
				continue
			}
			if i, isListed := placeOf[running]; isListed && endpoints[i].Service == service.Name {
				endpoints[i].Paths = append(endpoints[i].Paths, route.Paths...)
				continue
			}
			placeOf[running] = len(endpoints)
			endpoints = append(endpoints, Endpoint{Service: service.Name, Paths: route.Paths, Auth: running.auth, Proxy: running.proxy})
		}
	}
	if len(endpoints) == 0 && everywhere != (plugins{}) {
		return []Endpoint{{Auth: everywhere.auth, Proxy: everywhere.proxy}}
	}
	return endpoints
}

func (r *deckReader) read(attached []deckPlugin) plugins {
	var found plugins
	for _, plugin := range attached {
		at := problem.Position{File: r.file, Line: plugin.Name.Line}
		switch {
		case switchedOff(plugin.Enabled):
		case plugin.Name.Text == "ai-mcp-oauth2":
			a := &Auth{Position: at}
			r.configure(plugin, a)
			inFile(r.file, &a.Resource, &a.JWKS, &a.Introspection, &a.ClientID, &a.Relaxed, &a.PassesToken)
			eachInFile(r.file, a.Servers)
			found.auth = a
		case plugin.Name.Text == "ai-mcp-proxy":
			found.proxy = &Proxy{Position: at}
			r.configure(plugin, found.proxy)
			r.register(found.proxy, plugin.Tags)
		}
	}
	return found
}

// configure lays a plugin's own settings over the shared ones that it names.
func (r *deckReader) configure(plugin deckPlugin, into any) {
	for _, node := range []yaml.Node{r.shared[plugin.SharedConfig], plugin.Config} {
		if !node.IsZero() && r.err == nil {
			r.err = decode(r.file, deckKind, &node, into)
		}
	}
}

func (r *deckReader) register(p *Proxy, tags []string) {
	inFile(r.file, &p.ClaimFilter)
	for i, entry := range p.DefaultACL {
		inFile(r.file, &p.DefaultACL[i].Scope)
		eachInFile(r.file, entry.Allow, entry.Deny)
	}
	inherited := p.Default()
	for i, tool := range p.Tools {
		switch {
		case tool.ACL != nil && len(tool.ACL.Allow)+len(tool.ACL.Deny) > 0:
			eachInFile(r.file, tool.ACL.Allow, tool.ACL.Deny)
		default:
			p.Tools[i].ACL, tool.ACL = nil, &inherited
		}
		for _, tag := range tags {
			r.tagged[tag] = append(r.tagged[tag], tool)
		}
	}
}
