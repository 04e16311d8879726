package lsp

import "encoding/json"

// The parts of the Language Server Protocol 3.17 that this server reads or writes.

// Severities of diagnostics. Lines of the log have the same numbers.
const (
	severityError = iota + 1
	severityWarning
	severityInformation
)

// Kinds of code action.
const (
	kindQuickFix = "quickfix"
	kindFixAll   = "source.fixAll"
)

// A point counts lines and UTF-16 code units from zero.
type point struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start point `json:"start"`
	End   point `json:"end"`
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

type identifier struct {
	URI string `json:"uri"`
}

type initializeParams struct {
	RootURI          string          `json:"rootUri"`
	WorkspaceFolders []identifier    `json:"workspaceFolders"`
	Options          json.RawMessage `json:"initializationOptions"`
	Capabilities     struct {
		TextDocument struct {
			CodeAction struct {
				DisabledSupport bool `json:"disabledSupport"`
				ResolveSupport  struct {
					Properties []string `json:"properties"`
				} `json:"resolveSupport"`
			} `json:"codeAction"`
		} `json:"textDocument"`
		Workspace struct {
			WorkspaceEdit struct {
				DocumentChanges bool `json:"documentChanges"`
			} `json:"workspaceEdit"`
			DidChangeWatchedFiles struct {
				DynamicRegistration bool `json:"dynamicRegistration"`
			} `json:"didChangeWatchedFiles"`
		} `json:"workspace"`
	} `json:"capabilities"`
}

type settingsParams struct {
	Settings json.RawMessage `json:"settings"`
}

type foldersParams struct {
	Event struct {
		Added   []identifier `json:"added"`
		Removed []identifier `json:"removed"`
	} `json:"event"`
}

// documentParams serves didOpen, didChange, didSave and didClose.
type documentParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int    `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	ContentChanges []contentChange `json:"contentChanges"`
}

// A contentChange with no Range replaces the whole text.
type contentChange struct {
	Range *span   `json:"range"`
	Text  *string `json:"text"`
}

type watchedFilesParams struct {
	Changes []identifier `json:"changes"`
}

type logParams struct {
	Type    int    `json:"type"`
	Message string `json:"message"`
}

type publishParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type diagnostic struct {
	Range           span             `json:"range"`
	Severity        int              `json:"severity"`
	Code            string           `json:"code,omitempty"`
	CodeDescription *codeDescription `json:"codeDescription,omitempty"`
	Source          string           `json:"source"`
	Message         string           `json:"message"`
	Related         []related        `json:"relatedInformation,omitempty"`
}

type codeDescription struct {
	Href string `json:"href"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type hoverParams struct {
	TextDocument identifier `json:"textDocument"`
	Position     point      `json:"position"`
}

type hover struct {
	Contents markup `json:"contents"`
	Range    span   `json:"range"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type codeActionParams struct {
	TextDocument identifier `json:"textDocument"`
	Range        span       `json:"range"`
	Context      struct {
		Only []string `json:"only"`
	} `json:"context"`
}

type codeAction struct {
	Title       string         `json:"title"`
	Kind        string         `json:"kind"`
	Diagnostics []diagnostic   `json:"diagnostics,omitempty"`
	IsPreferred bool           `json:"isPreferred,omitempty"`
	Edit        *workspaceEdit `json:"edit,omitempty"`
	Disabled    *disabled      `json:"disabled,omitempty"`
	// Data is set for an action whose Edit comes when it is resolved.
	Data *target `json:"data,omitempty"`
}

type disabled struct {
	Reason string `json:"reason"`
}

// A workspaceEdit has DocumentChanges if the editor reads them, else Changes.
type workspaceEdit struct {
	Changes         map[string][]textEdit `json:"changes,omitempty"`
	DocumentChanges []documentEdit        `json:"documentChanges,omitempty"`
}

type documentEdit struct {
	TextDocument versioned  `json:"textDocument"`
	Edits        []textEdit `json:"edits"`
}

// versioned has no Version for a file that is not open.
type versioned struct {
	URI     string `json:"uri"`
	Version *int   `json:"version"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}
