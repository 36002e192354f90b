package app

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"realmsync/pkg/adopt"
	"realmsync/pkg/atomicfile"
	"realmsync/pkg/declare"
	"realmsync/pkg/delivery"
	"realmsync/pkg/git"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/merge"
	"realmsync/pkg/plan"
	"realmsync/pkg/problem"
	"realmsync/pkg/pull"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/render"
	"realmsync/pkg/source"
)

// InitOptions are the flags of init.
type InitOptions struct {
	Placeholders, Delivery, Workload string
	Live                             bool
}

const jobFile = "config-cli-job.yaml"

// starter is one run of init.
type starter struct {
	*session
	InitOptions
	dir, path string // of realmsync.yaml's folder and of the realm file, as typed
	report    *adopt.Report
	files     []git.File // to create, in this order
}

// Init writes realmsync.yaml for a realm that exists, and proposes declarations.
func (a *App) Init(ctx context.Context, o Options, flags InitOptions) (Exit, error) {
	return a.run(ctx, o, func(ctx context.Context, o Options) (outcome, error) {
		s, err := a.newSession(o, &source.Project{})
		if err != nil {
			return outcome{}, err
		}
		defer s.close(ctx)
		dir := o.Folder()
		st := &starter{session: s, InitOptions: flags, dir: dir, path: o.File, report: &adopt.Report{Version: plan.FormatVersion, Dir: filepath.ToSlash(dir)}}
		if err := st.start(ctx); err != nil {
			return outcome{}, err
		}
		return outcome{data: st.report, view: func() render.Document { return render.Init(st.report) }}, nil
	})
}

func (s *starter) start(ctx context.Context) error {
	configPath := filepath.Join(s.dir, declare.ConfigFile)
	if err := refuseExisting(configPath); err != nil {
		return err
	}
	known := adopt.Known{Placeholders: declare.Filler(s.Placeholders), Delivery: s.Delivery}
	file, err := s.realmFile(ctx, &known)
	if err != nil {
		return err
	}
	settings, err := adopt.Infer(file, known)
	if err != nil {
		return err
	}
	settings.Realm, settings.File = cmp.Or(settings.Realm, s.options.Realm), relativeTo(s.dir, s.path)
	if s.Workload != "" {
		settings.Workload = relativeTo(s.dir, s.Workload)
	}
	config, err := declare.ParseConfig(declare.Source{Name: configPath, Text: settings.Text()})
	if err != nil {
		return err
	}
	if err := s.addDelivery(file, config, &settings); err != nil {
		return err
	}
	if s.report.Proposals, err = adopt.Propose(file, config); err != nil {
		return err
	}
	s.add(configPath, settings.Text())
	s.report.Settings, s.report.Viewer, s.report.Flags = settings, adopt.NewViewer(file, settings), s.laterFlags(ctx)
	for _, proposal := range s.report.Proposals {
		// Before realmsync.yaml, whose presence says that init has finished.
		s.files = slices.Insert(s.files, len(s.files)-1, git.File{Path: filepath.Join(s.dir, proposal.File), Content: proposal.Text})
	}
	return createAll(s.files)
}

func (s *starter) add(path string, content []byte) {
	s.files, s.report.Written = append(s.files, git.File{Path: path, Content: content}), append(s.report.Written, filepath.ToSlash(path))
}

// realmFile reads the file, or with --live makes one, and learns the server's version.
func (s *starter) realmFile(ctx context.Context, known *adopt.Known) (file *realmfile.File, err error) {
	switch {
	case s.Live:
		s.path = cmp.Or(s.path, filepath.Join(s.dir, "configmap-realm.yaml"))
		err = refuseExisting(s.path)
	case s.path == "":
		err = errors.New("init starts from a realm\n  fix: name its file with --file, or read a server with --live --realm NAME")
	default:
		var text []byte
		if text, err = source.ReadFile(s.path, s.path); err == nil {
			file, err = realmfile.Parse(s.path, text, s.options.Realm)
		}
	}
	var reading *keycloak.Reading
	if err == nil && (s.Live || s.hasServer() && s.options.KeycloakVersion == "") {
		reading, err = s.read(ctx, file, keycloak.ReadOptions{})
	}
	if err == nil && reading != nil && plan.Incomplete(reading.Gaps) {
		err = incomplete(reading.Gaps)
	}
	if err != nil {
		return nil, err
	}
	baseline, version, err := s.baseline(reading)
	if err != nil {
		return nil, err
	}
	if reading != nil || s.options.KeycloakVersion != "" {
		known.Keycloak = adopt.Setting{Value: adopt.Minor(version.Version), From: version.From}
	}
	if !s.Live {
		return file, nil
	}
	filler := cmp.Or(known.Placeholders, declare.ByKeycloak)
	if known.Placeholders == "" && s.Delivery == delivery.ConfigCLI {
		filler = declare.ByConfigCLI
	}
	result := pull.Minimal(pull.Input{Baseline: baseline, Live: baseline.Live(reading.Realm, reading.Gaps), Form: filler.Form(), ThroughFlux: filler.ThroughFlux()})
	if file, err = emptyRealmFile(s.path, reading.Realm.Text("realm")); err == nil {
		file, err = file.Rewrite(result.Document)
	}
	if err != nil {
		return nil, err
	}
	s.report.Variables, s.report.NoSecret = result.Variables, result.NoSecret
	for _, left := range result.Left {
		s.report.LeftOut = append(s.report.LeftOut, strings.TrimSpace(left.String()+" "+strings.Join(left.Path, "."))+": "+left.Reason)
	}
	s.add(s.path, file.Bytes())
	return file, nil
}

// emptyRealmFile returns plain JSON for a .json path, and otherwise a ConfigMap.
func emptyRealmFile(path, realmName string) (*realmfile.File, error) {
	name, err := json.Marshal(realmName)
	if err != nil {
		return nil, err
	}
	text := fmt.Sprintf("{\n  \"realm\": %s\n}\n", name)
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		// Keycloak wants a file whose name ends in -realm.json to start with the realm's own.
		key := "realm.json"
		if delivery.Slug(realmName) == realmName {
			key = realmName + "-realm.json"
		}
		text = fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s-realm\ndata:\n  %s: |\n    %s\n",
			delivery.Slug(realmName), key, strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    "))
	}
	return realmfile.Parse(path, []byte(text), "")
}

// addDelivery checks the workload that was named, or writes the keycloak-config-cli Job beside the realm file.
func (s *starter) addDelivery(file *realmfile.File, config *declare.Config, settings *adopt.Settings) error {
	if s.Workload != "" {
		text, err := source.ReadFile(s.Workload, s.Workload)
		if err == nil {
			_, err = delivery.Open(s.Workload, text, s.Delivery, file.Realm.Text("realm"))
		}
		return err
	}
	if s.Delivery != delivery.ConfigCLI {
		return nil
	}
	if file.Holder != realmfile.ConfigMap && file.Holder != realmfile.Secret {
		return problem.At(problem.Position{File: file.Name}, "the Job mounts the realm from a ConfigMap or a Secret, and this file is neither",
			"put the realm in one, or write your own Job and name it with --workload")
	}
	realmName := file.Realm.Text("realm")
	job := &adopt.Job{File: filepath.Join(filepath.Dir(s.path), jobFile), LoginSecret: delivery.Slug(realmName) + "-config-cli", ClientSecrets: merge.SecretName(config)}
	text, err := delivery.Job(delivery.JobSpec{
		Realm: realmName, Namespace: file.Metadata.Namespace, Holder: string(file.Holder), HolderName: file.Metadata.Name,
		Key: file.Key, Secret: job.ClientSecrets, RealmFile: file.Bytes(),
	})
	s.add(job.File, text)
	s.report.Job, settings.Workload = job, relativeTo(s.dir, job.File)
	return err
}

// laterFlags returns what the other commands need to find this project.
func (s *starter) laterFlags(ctx context.Context) string {
	var flags []string
	if !slices.Contains([]string{".", source.Selection{}.Folder()}, filepath.Clean(s.dir)) {
		flags = append(flags, "--dir", delivery.ShellWord(s.dir))
	}
	if root := source.RootFor(ctx, s.dir, s.path); root != "" {
		flags = append(flags, "--root", delivery.ShellWord(cmp.Or(s.options.Root, root)))
	}
	return strings.Join(flags, " ")
}

func relativeTo(dir, path string) string {
	dir, _ = source.RealPath(dir)
	folder, _ := source.RealPath(filepath.Dir(path))
	if relative, err := filepath.Rel(dir, filepath.Join(folder, filepath.Base(path))); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

func refuseExisting(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return problem.At(problem.Position{File: path}, "this file exists, and init overwrites nothing", "move it away, or name another folder with --dir")
	}
	return nil
}

// createAll writes new files, all or none. One that a killed run left with the same content is no obstacle.
func createAll(files []git.File) (err error) {
	for _, file := range files {
		if left, _ := os.ReadFile(file.Path); !bytes.Equal(left, file.Content) {
			err = cmp.Or(err, refuseExisting(file.Path))
		}
	}
	for i := 0; err == nil && i < len(files); i++ {
		if err = os.MkdirAll(filepath.Dir(files[i].Path), 0o755); err == nil {
			err = atomicfile.Write(files[i].Path, files[i].Content)
		}
		if err != nil {
			for _, written := range files[:i] {
				_ = os.Remove(written.Path)
			}
		}
	}
	return err
}
