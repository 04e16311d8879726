package lsp

import (
	"encoding/json"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

type object = map[string]any

// syncWhole asks for the whole text with each change. Decoding it costs little
// beside parsing it, and a lost message cannot leave the two sides apart for good.
const syncWhole = 1

func (s *server) initialize(params initializeParams) object {
	s.phase, s.client = serving, params
	_ = json.Unmarshal(params.Options, &s.settings) // Lua sends an empty table as a list
	s.folders = realNames(append(params.WorkspaceFolders, identifier{params.RootURI}))
	return object{
		"serverInfo": object{"name": "tfsteady", "version": s.Version},
		"capabilities": object{
			"positionEncoding":   "utf-16",
			"textDocumentSync":   object{"openClose": true, "change": syncWhole, "save": true},
			"hoverProvider":      true,
			"codeActionProvider": object{"codeActionKinds": []string{kindQuickFix, kindFixAll}, "resolveProvider": true},
			"workspace":          object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}
}

// watchFiles asks to hear of changes on the disk. A template may have any name,
// so no narrower pattern will do.
func (s *server) watchFiles(struct{}) {
	if s.client.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		s.ask("client/registerCapability", object{"registrations": []object{{
			"id":              "files",
			"method":          "workspace/didChangeWatchedFiles",
			"registerOptions": object{"watchers": []object{{"globPattern": "**/*"}}},
		}}})
	}
}

func (s *server) shutdown(struct{}) {
	s.drain()
	s.phase = stopping
}

func (s *server) didChangeFiles(params watchedFilesParams) {
	if len(params.Changes) > maxDocuments {
		s.checks.touchAll() // cheaper than looking at each
		return
	}
	for _, change := range params.Changes {
		if name, ok := nameOf(change.URI); ok {
			s.checks.touchOnDisk(locate(name))
		}
	}
}

func (s *server) didChangeFolders(params foldersParams) {
	removed := realNames(params.Event.Removed)
	kept := slices.DeleteFunc(slices.Clone(s.folders), func(dir string) bool { return slices.Contains(removed, dir) })
	s.folders = slices.Concat(kept, realNames(params.Event.Added))
	s.checks.touchAll()
}

func realNames(folders []identifier) []string {
	var names []string
	for _, folder := range folders[:min(len(folders), maxDocuments)] {
		if name, ok := nameOf(folder.URI); ok {
			names = append(names, vfs.Resolve(disk, name))
		}
	}
	return names
}
