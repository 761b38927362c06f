#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/source/file_system.h"
#include "compiler/source/location.h"
#include "compiler/source/recorder.h"

namespace pwc::source {

constexpr std::size_t max_file_size = std::size_t{16} << 20;

// Lines and columns count from 1, and the column counts characters.
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;

  bool operator==(const Position&) const = default;
};

// A region says where a location is in lines and columns. Its end is just past its last character.
struct Region {
  Position begin;
  Position end;

  bool operator==(const Region&) const = default;
};

// A fault says why a file's text cannot be used.
struct Fault {
  enum class Kind { Unreadable, Outside, TooLarge, NotUtf8 };

  Kind kind = Kind::Unreadable;
  std::string message;
  std::uint32_t offset = 0;
};

struct File {
  FileId id = FileId::None;

  // The path is absolute and normal.
  std::filesystem::path path;

  // The text has no byte-order mark, and "\n" for each line end. It is valid UTF-8, and stops
  // before a NUL.
  std::string text;

  std::size_t saved_size = 0;
  bool had_byte_order_mark = false;

  // A file has a fault unless it is saved as UTF-8. But its text is whole in these two cases, for
  // the formats that allow them.
  std::optional<Fault> fault;
  bool was_utf16 = false;

  // The text has U+FFFD at these offsets, for bytes that are not UTF-8.
  std::vector<std::uint32_t> replaced;

  std::vector<std::uint32_t> line_starts;

  // The record has what was asked of the file system to get this file.
  ReadRecord reads;

  // This says whether the text can be used by a format that lets bad bytes be replaced.
  bool is_readable() const { return !fault || !replaced.empty(); }

  // The result is the first character within the location that stands for bad bytes.
  std::optional<Location> replaced_in(Location location) const;

  Position position(std::uint32_t offset) const;

  // A location that runs past the end of the text is cut short.
  Region region(Location location) const;

  // The line comes without its line end.
  std::string_view line(std::uint32_t number) const;
};

// A compilation, and each of its units, keeps the files that it has read. References to them stay
// valid. One thread may use a `Files` at a time, but each of its branches may be on another.
class Files {
 public:
  explicit Files(SharedFileSystem file_system = disk());

  // A branch starts with no files, and records what it reads. A file that several branches load is
  // read once.
  Files branch() const;

  // Whoever looks for a file or lists a folder asks the file system that the files come from.
  const SharedFileSystem& file_system() const { return file_system_; }

  // A file is read once, however often it is asked for. One that cannot be used has a `fault`.
  FileId load(const std::filesystem::path& path);

  // The result is the first `limit` bytes, unchanged, or nothing if the file cannot or may not be
  // read.
  std::optional<std::string> read_bytes(const std::filesystem::path& path,
                                        std::size_t limit = SIZE_MAX) const;

  // Text that is not on disk is added under a name of the caller's choice.
  FileId add(const std::filesystem::path& name, std::string text);

  void include(const std::shared_ptr<const File>& file);

  // The file may be one that only another branch has loaded.
  const File& operator[](FileId id) const;

  const std::vector<std::shared_ptr<const File>>& all() const { return files_; }

  std::string_view text(Location location) const;

  // A branch that uses another's result takes over what was read for that result.
  void note(const ReadRecord& reads);

  // The record has all that a branch has asked of the file system.
  ReadRecord reads() const;

  // A record is current while every query still gets the same answer. Each is asked only once.
  bool is_current(const ReadRecord& record) const;

 private:
  struct Shared;

  Files(std::shared_ptr<Shared> shared, const SharedFileSystem& base);

  std::shared_ptr<Shared> shared_;

  // Only a branch has a recorder, which is then its file system.
  std::shared_ptr<const Recorder> recorder_;
  SharedFileSystem file_system_;
  ReadRecord noted_;

  std::vector<std::shared_ptr<const File>> files_;
  std::unordered_map<FileId, const File*> by_id_;
};

}  // namespace pwc::source
