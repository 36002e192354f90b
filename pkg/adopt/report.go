package adopt

// Report is what init did and found. Paths are from the current folder.
type Report struct {
	Version   int         `json:"version"`
	Dir       string      `json:"dir"`
	Written   []string    `json:"written"` // besides the proposals
	Settings  Settings    `json:"settings"`
	Viewer    Viewer      `json:"viewer"`
	Proposals []*Proposal `json:"proposals"`
	Flags     string      `json:"flags,omitempty"` // that later commands need to find this project, quoted for a shell

	Variables []string `json:"secret_variables,omitempty"` // with --live: those that stand for the server's secrets
	NoSecret  []string `json:"clients_without_secret,omitempty"`
	LeftOut   []string `json:"left_out,omitempty"`
	Job       *Job     `json:"job,omitempty"`
}

// Job is the delivery that init wrote.
type Job struct {
	File          string `json:"file"`
	LoginSecret   string `json:"login_secret"`   // the Kubernetes Secret with which it logs in
	ClientSecrets string `json:"client_secrets"` // the one that has a key for each placeholder
}
