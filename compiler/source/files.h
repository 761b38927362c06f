#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/source/file_system.h"
#include "compiler/source/span.h"

namespace pwc::source {

constexpr std::size_t max_file_size = std::size_t{16} << 20;

// Both count from 1, and the column counts characters.
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;

  bool operator==(const Position&) const = default;
};

// A region says where a span is in lines and columns. Its end is just past its last character.
struct Region {
  Position begin;
  Position end;

  bool operator==(const Region&) const = default;
};

// Why a file's text cannot be used.
struct Fault {
  enum class Kind { Unreadable, Outside, TooLarge, NotUtf8 };

  Kind kind = Kind::Unreadable;
  std::string message;
  std::uint32_t offset = 0;
};

struct File {
  // Absolute and normal.
  std::filesystem::path path;

  // Without a byte-order mark, and with "\n" for each line end. Valid UTF-8: it stops at a fault.
  std::string text;

  bool had_byte_order_mark = false;

  std::optional<Fault> fault;
  std::vector<std::uint32_t> line_starts;

  Position position(std::uint32_t offset) const;

  // A span that runs past the end of the text is cut short.
  Region region(Span span) const;

  // Without its line end.
  std::string_view line(std::uint32_t number) const;
};

// Every file that the compiler has read. References to them stay valid.
class Files {
 public:
  explicit Files(SharedFileSystem file_system = disk()) : file_system_(std::move(file_system)) {}

  // Whoever looks for a file or lists a folder asks the file system that the files come from.
  const SharedFileSystem& file_system() const { return file_system_; }

  // Reads a file once, however often it is asked for. One that cannot be used has a `fault`.
  FileId load(const std::filesystem::path& path);

  // The first `limit` bytes of a file, as they are. Nothing if it cannot or may not be read.
  std::optional<std::string> read_bytes(const std::filesystem::path& path,
                                        std::size_t limit = SIZE_MAX) const;

  // Text that is not on disk, under a name of the caller's choice.
  FileId add(const std::filesystem::path& name, std::string text);

  const File& operator[](FileId id) const { return files_[static_cast<std::size_t>(id)]; }

  std::size_t size() const { return files_.size(); }

  std::string_view text(Span span) const;

 private:
  SharedFileSystem file_system_;
  std::deque<File> files_;
  std::map<std::string, FileId> ids_;
};

}  // namespace pwc::source
