package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
)

// capabilities are what the client said it can do. The server assumes nothing else that is optional.
type capabilities struct {
	encoding

	relatedInformation bool // or else notes are part of the message
	markdown           bool
	symbolTree         bool
	progress           bool
	refreshHints       bool
	foldLimit          int // 0 for none
	prepareRename      bool
	snippets           bool
	labelOffsets       bool // or else a signature's parameter is named by its text

	actionLiterals  bool // or else a fix is a command, which needs applyEdit
	applyEdit       bool
	preferredAction bool
	versionedEdits  bool
}

func capabilitiesOf(c protocol.ClientCapabilities) capabilities {
	text, workspace := orZero(c.TextDocument), orZero(c.Workspace)
	actions := orZero(text.CodeAction)
	formats := orZero(text.Hover).ContentFormat // the best first
	markdown, plain := slices.Index(formats, protocol.MarkupKindMarkdown), slices.Index(formats, protocol.MarkupKindPlainText)
	return capabilities{
		encoding:           chooseEncoding(orZero(c.General).PositionEncodings),
		relatedInformation: orZero(orZero(text.PublishDiagnostics).RelatedInformation),
		markdown:           markdown >= 0 && (plain < 0 || markdown < plain),
		symbolTree:         orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		progress:           orZero(orZero(c.Window).WorkDoneProgress),
		refreshHints:       orZero(orZero(workspace.InlayHint).RefreshSupport),
		foldLimit:          int(orZero(orZero(text.FoldingRange).RangeLimit)),
		prepareRename:      orZero(orZero(text.Rename).PrepareSupport),
		snippets:           orZero(orZero(orZero(text.Completion).CompletionItem).SnippetSupport),
		labelOffsets:       orZero(orZero(orZero(orZero(text.SignatureHelp).SignatureInformation).ParameterInformation).LabelOffsetSupport),
		actionLiterals:     actions.CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		applyEdit:          orZero(workspace.ApplyEdit),
		preferredAction:    orZero(actions.IsPreferredSupport),
		versionedEdits:     orZero(orZero(workspace.WorkspaceEdit).DocumentChanges),
	}
}

// served returns what the server offers to a client with these capabilities.
func (can capabilities) served() protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	served := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKind(can.encoding),
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
		},
		HoverProvider: yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentSymbolProvider: yes, InlayHintProvider: yes,
		CompletionProvider:    &protocol.CompletionOptions{TriggerCharacters: []string{"(", "$", ".", "!", `"`, "/"}},
		SignatureHelpProvider: &protocol.SignatureHelpOptions{TriggerCharacters: []string{" ", "<", ","}, RetriggerCharacters: []string{"(", ")", ">"}},
		RenameProvider:        yes, WorkspaceSymbolProvider: yes, DocumentHighlightProvider: yes, FoldingRangeProvider: yes,
		SemanticTokensProvider: &protocol.SemanticTokensOptions{
			Legend: protocol.SemanticTokensLegend{TokenTypes: tokenTypes[:], TokenModifiers: []string{"declaration"}}, Full: yes,
		},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
		},
	}
	if can.prepareRename {
		served.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	switch {
	case can.actionLiterals:
		served.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}}
	case can.applyEdit:
		served.CodeActionProvider = yes
		served.ExecuteCommandProvider = protocol.ExecuteCommandOptions{Commands: []string{applyFix}}
	}
	return served
}

func orZero[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}
