// These functions read the project's files for a script. A path is a String or a Pathname, and one
// that names no file raises what Ruby does.

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/files/project_paths.h"
#include "compiler/frontend/pbc/syntax/code.h"
#include "compiler/source/files.h"

namespace pwc::frontend::pbc {

// A source map says where the literal bytes of a string are written. It no longer holds if their
// number has changed.
struct SourceMap final : Object {
  std::string_view class_name() const override { return "Object"; }

  // Only the segments of the code are set.
  Code written;
  std::size_t size = 0;

  bool is_rendered = false;
};

namespace files {

// Findings in a data file get a note with this lead, at the call that reads it.
constexpr std::string_view reading_lead = "in the data that is read here";

// The file is counted against the limits, and may have a fault.
const source::File& load_target(Machine& machine, const Target& target);

// The text has no byte-order mark, and "\n" for each line end.
String& read_text(Machine& machine, const Value& path);

// The bytes are as they are saved.
std::string read_bytes(Machine& machine, const Value& path);

// These are the `mode:` and `encoding:` of a call, which may be nil. Writing, and any encoding but
// UTF-8, is refused. The text of a binary read has its byte-order mark and line ends as saved.
String& read_in_mode(Machine& machine, const Value& path, const Value& mode, const Value& encoding);

// The value is a String, or an open file, of which the rest is read.
String& expect_readable(Machine& machine, const Value& value);

}  // namespace files
}  // namespace pwc::frontend::pbc
