package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// noteSpelling keeps the URIs of workspace folders and documents as they were written. Decoding makes
// them canonical, while many clients compare URIs as text.
func (s *server) noteSpelling(next jsonrpc2.Handler) jsonrpc2.Handler {
	type named struct{ URI string }
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		switch request.Method() {
		case protocol.MethodInitialize, protocol.MethodWorkspaceDidChangeWorkspaceFolders, protocol.MethodTextDocumentDidOpen:
			var params struct {
				RootURI          string
				WorkspaceFolders []named
				Event            struct{ Added []named }
				TextDocument     named
			}
			_ = json.Unmarshal(request.Params(), &params) // next tells what is wrong with them
			for _, folder := range slices.Concat([]named{{params.RootURI}}, params.WorkspaceFolders, params.Event.Added) {
				s.noteURI(strings.TrimSuffix(folder.URI, "/") + "/")
			}
			s.noteURI(params.TextDocument.URI)
		}
		return next(ctx, request)
	}
}

func (s *server) noteURI(spelt string) {
	if strings.HasPrefix(spelt, "file:/") {
		s.advance(func(next *snapshot) {
			next.written = append(slices.DeleteFunc(slices.Clone(next.written), func(old string) bool { return old == spelt }), spelt)
		})
	}
}

// A spelling is how the client writes URIs, as far as it has shown. The URI of a folder ends in a slash.
type spelling struct {
	given    []string
	known    map[uri.URI]string // those given and all folders above them, by canonical URI
	folders  map[string]uri.URI // the keys of the folders among them, by real path
	escapes  map[byte]string    // how each byte in their paths was written
	lowerHex bool
}

// newSpelling learns from URIs, of which later ones count more.
func newSpelling(given []string, realPath func(string) string) spelling {
	s := spelling{given: given, known: map[uri.URI]string{}, folders: map[string]uri.URI{}, escapes: map[byte]string{}}
	for _, spelt := range given {
		at := len("file:")
		if authority, found := strings.CutPrefix(spelt, "file://"); found {
			at = len("file://") + strings.IndexByte(authority+"/", '/')
		}
		for at < len(spelt) {
			at += s.learnByte(spelt[at:])
			isFolder := spelt[at-1] == '/'
			if !isFolder && at < len(spelt) {
				continue
			}
			key, err := uri.Parse(spelt[:at])
			if err != nil {
				break
			}
			s.known[key] = spelt[:at]
			if isFolder {
				s.folders[realPath(pathOf(key))] = key
			}
		}
	}
	return s
}

// learnByte notes how the first byte of a path is written, and returns the length of that.
func (s *spelling) learnByte(path string) int {
	value, written := firstByte(path)
	s.escapes[value] = written
	if len(written) > 1 && strings.ContainsAny(written, "abcdef") {
		s.lowerHex = true
	}
	return len(written)
}

// firstByte decodes the start of a path in a URI.
func firstByte(path string) (value byte, written string) {
	if len(path) >= 3 && path[0] == '%' {
		if code, err := strconv.ParseUint(path[1:3], 16, 8); err == nil {
			return byte(code), path[:3]
		}
	}
	return path[0], path[:1]
}

// route returns the canonical URI that reaches an absolute path from the nearest folder that the client has named.
func (s spelling) route(path string, realPath func(string) string) uri.URI {
	for dir := path; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if folder, named := s.folders[realPath(dir)]; named {
			below := strings.TrimLeft(filepath.ToSlash(path[len(dir):]), "/")
			// The dot keeps the first name from being taken for a drive.
			return folder + uri.URI(strings.TrimPrefix(uri.File("/./"+below).String(), "file:///./"))
		}
	}
	return uri.File(path)
}

// of spells a canonical URI: the part that the client has written as it did, and the rest in the same manner.
func (s spelling) of(canonical uri.URI) uri.URI {
	end := len(canonical)
	for end > 0 && s.known[canonical[:end]] == "" {
		end = strings.LastIndexByte(string(canonical[:end-1]), '/') + 1
	}
	if end == 0 {
		return canonical
	}
	spelt := s.known[canonical[:end]]
	for rest := string(canonical[end:]); rest != ""; {
		value, written := firstByte(rest)
		rest = rest[len(written):]
		if len(written) > 1 && s.lowerHex {
			written = fmt.Sprintf("%%%02x", value)
		}
		spelt += cmp.Or(s.escapes[value], written)
	}
	return uri.URI(spelt)
}

func pathOf(file uri.URI) string {
	if file.Authority() == "localhost" { // which FsPath takes for a share
		return uri.File(file.Path()).FsPath()
	}
	return file.FsPath()
}
