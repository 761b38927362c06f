#pragma once

#include <compare>
#include <cstdint>

namespace pwc::source {

// An id is a hash of the file's path, so it is the same whichever other files are read. The order
// of ids means nothing.
enum class FileId : std::uint64_t { None = UINT64_MAX };

// A location is a pair of byte offsets into a file's text. The default location is nowhere.
struct Location {
  FileId file = FileId::None;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  bool has_place() const { return file != FileId::None; }

  auto operator<=>(const Location&) const = default;
};

}  // namespace pwc::source
