// Each feature answers a request about a place in a file, and has a file of its own.

#pragma once

#include <functional>
#include <vector>

#include "compiler/lsp/analysis.h"
#include "compiler/lsp/client.h"

namespace pwc::lsp {

struct Request {
  const Json& params;
  Client& client;

  // The analysis is of the text that the client has now.
  Analysis& analysis;

  // The place is the cursor, or the selection.
  source::Location place;

  // The result is the project as it would be after the edits.
  std::function<Analysis(const std::vector<source::Edit>&)> try_edits;

  const source::File& file() const { return analysis.files()[place.file]; }

  Range range_of(source::Location part) const { return client.range_of(file(), part); }
};

Json declaration(const Request& request);
Json definition(const Request& request);
Json references(const Request& request);
Json completion(const Request& request);
Json hover(const Request& request);
Json code_actions(const Request& request);
Json prepare_rename(const Request& request);
Json rename(const Request& request);

// A client that knows no code actions gets commands of this name. The one argument has the
// `textDocument` and `range` of the request, and the action's `title`.
constexpr const char* fix_command = "pwc.applyFix";

Json apply_fix(const Request& request);

}  // namespace pwc::lsp
