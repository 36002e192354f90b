package access

// Resource is a system that holds data. The realm alone does not say which audiences and scopes guard one.
type Resource struct {
	Name     string   `json:"name"`
	Audience string   `json:"audience"` // the value that it expects in aud
	Scopes   []string `json:"scopes"`
}
