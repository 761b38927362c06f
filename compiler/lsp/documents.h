// A document is a file that the client has open. Its text takes the place of the disk's.

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "compiler/lsp/protocol.h"

namespace pwc::lsp {

struct Document {
  std::string uri;
  std::optional<std::int64_t> version;

  // The text is as the client has it, with its line ends and any byte-order mark.
  std::string text;

  // The findings have not been published for this text yet.
  bool awaits_findings = true;

  // The changes are those of `didChange`. If one is malformed, none is made.
  void apply(const Json& changes);
};

// The key is the real path.
using Documents = std::map<std::filesystem::path, Document>;

}  // namespace pwc::lsp
