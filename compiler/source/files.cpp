#include "compiler/source/files.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <xxhash.h>

#include "compiler/source/boundary.h"
#include "compiler/source/decoding.h"
#include "runtime/support/memo.h"
#include "runtime/support/utf8.h"

namespace pwc::source {
namespace {

std::optional<Fault> check_encoding(std::string_view text) {
  const std::optional<std::size_t> offset = support::find_bad_byte(text);
  if (!offset) {
    return std::nullopt;
  }

  const auto byte = static_cast<unsigned char>(text[*offset]);
  return Fault{Fault::Kind::NotUtf8,
               fmt::format("this file is not UTF-8 text: it has the byte 0x{:02X}", byte),
               static_cast<std::uint32_t>(*offset)};
}

std::optional<Fault> check_read(const Contents& contents) {
  if (contents.error == outside_boundary) {
    return Fault{Fault::Kind::Outside, "this path leads out of the project, so it is not read"};
  }
  if (contents.error) {
    return Fault{Fault::Kind::Unreadable, "cannot read this file: " + contents.error.message()};
  }
  if (contents.bytes.size() > max_file_size) {
    return Fault{Fault::Kind::TooLarge,
                 fmt::format("this file is larger than the limit of {} MiB", max_file_size >> 20)};
  }
  return std::nullopt;
}

std::vector<std::uint32_t> find_line_starts(std::string_view text) {
  std::vector<std::uint32_t> starts{0};
  for (std::size_t end = text.find('\n'); end != std::string_view::npos;
       end = text.find('\n', end + 1)) {
    starts.push_back(static_cast<std::uint32_t>(end + 1));
  }
  return starts;
}

FileId id_of(std::string_view text, std::uint64_t seed = 0) {
  return static_cast<FileId>(XXH3_64bits_withSeed(text.data(), text.size(), seed));
}

// A U+FFFD that was saved as such is listed too, since it stands for lost bytes just as well.
void replace_bad_bytes(File& file) {
  if (file.text.find('\0') != std::string::npos) {
    file.text.resize(file.fault->offset);
    return;
  }

  file.text = with_bad_bytes_replaced(file.text);
  for (std::size_t at = file.text.find(replacement_character); at != std::string::npos;
       at = file.text.find(replacement_character, at + 1)) {
    file.replaced.push_back(static_cast<std::uint32_t>(at));
  }
}

File make_file(FileId id, const std::filesystem::path& name, std::string text) {
  File file{.id = id, .path = name, .saved_size = text.size()};

  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    if (std::optional<std::string> decoded = decode(text, "UTF-16")) {
      file.was_utf16 = true;
      text = std::move(*decoded);
    }
  }

  file.had_byte_order_mark = text.starts_with(support::byte_order_mark);
  text.erase(0, file.had_byte_order_mark ? support::byte_order_mark.size() : 0);
  file.text = support::with_plain_line_ends(std::move(text));

  file.fault = check_encoding(file.text);
  if (file.fault) {
    replace_bad_bytes(file);
  } else if (file.was_utf16) {
    file.fault = {Fault::Kind::NotUtf8, "this file is not UTF-8 text: it is saved as UTF-16"};
  }

  file.line_starts = find_line_starts(file.text);
  return file;
}

File read_file(FileId id, const std::filesystem::path& path, const SharedFileSystem& file_system) {
  const Recorder recorder(file_system);
  Contents contents = recorder.read(path, max_file_size + 1);
  std::optional<Fault> fault = check_read(contents);

  File file = make_file(id, path, fault ? std::string() : std::move(contents.bytes));
  file.reads = recorder.record();
  if (fault) {
    file.fault = std::move(fault);
  }
  return file;
}

}  // namespace

std::optional<Location> File::replaced_in(Location location) const {
  const auto next = std::ranges::lower_bound(replaced, location.begin);
  if (next == replaced.end() || *next >= location.end) {
    return std::nullopt;
  }
  return Location{id, *next, *next + static_cast<std::uint32_t>(replacement_character.size())};
}

Position File::position(std::uint32_t offset) const {
  const auto next_line = std::ranges::upper_bound(line_starts, offset);
  const std::uint32_t line_start = *(next_line - 1);

  const std::string_view before = std::string_view(text).substr(line_start, offset - line_start);

  return {static_cast<std::uint32_t>(next_line - line_starts.begin()),
          static_cast<std::uint32_t>(support::count_characters(before) + 1)};
}

Region File::region(Location location) const {
  const auto size = static_cast<std::uint32_t>(text.size());
  const std::uint32_t begin = std::min(location.begin, size);
  return {position(begin), position(std::clamp(location.end, begin, size))};
}

std::string_view File::line(std::uint32_t number) const {
  const std::string_view rest = std::string_view(text).substr(line_starts[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

struct Files::Shared {
  explicit Shared(SharedFileSystem base) : file_system(std::move(base)) {}

  std::shared_ptr<const File> file_at(const std::filesystem::path& path) {
    // Most paths are normal already, and making one so takes longer than reading a small file.
    if (std::shared_ptr<const File> file = files.find(id_of(path.native()))) {
      return file;
    }

    const std::filesystem::path normal = std::filesystem::absolute(path).lexically_normal();
    const FileId id = id_of(normal.native());
    return files.get(id, [&] { return read_file(id, normal, file_system); });
  }

  // A text is loaded, so that its locations have a meaning and it is not read again.
  std::uint64_t answer_to(const Query& query) {
    if (query.kind == Query::Kind::Read && query.limit == max_file_size + 1) {
      return file_at(query.path)->reads.answers.begin()->second;
    }
    return *answers.get(query, [&] { return source::answer_to(query, *file_system); });
  }

  SharedFileSystem file_system;
  support::Memo<FileId, File> files;
  support::Memo<Query, std::uint64_t> answers;
};

Files::Files(SharedFileSystem file_system)
    : shared_(std::make_shared<Shared>(file_system)), file_system_(std::move(file_system)) {}

Files::Files(std::shared_ptr<Shared> shared, const SharedFileSystem& base)
    : shared_(std::move(shared)),
      recorder_(std::make_shared<Recorder>(base)),
      file_system_(recorder_) {}

Files Files::branch() const {
  return {shared_, file_system_};
}

FileId Files::load(const std::filesystem::path& path) {
  const FileId as_given = id_of(path.native());
  if (by_id_.contains(as_given)) {
    return as_given;
  }

  const std::shared_ptr<const File> file = shared_->file_at(path);
  include(file);
  return file->id;
}

std::optional<std::string> Files::read_bytes(const std::filesystem::path& path,
                                             std::size_t limit) const {
  Contents contents = file_system_->read(path, limit);
  return contents.error ? std::nullopt : std::optional(std::move(contents.bytes));
}

// The name may be that of a file too, so the text has a part in the id.
FileId Files::add(const std::filesystem::path& name, std::string text) {
  const FileId id = id_of(text, static_cast<std::uint64_t>(id_of(name.native())));
  include(shared_->files.get(id, [&] { return make_file(id, name, std::move(text)); }));
  return id;
}

void Files::include(const std::shared_ptr<const File>& file) {
  if (by_id_.try_emplace(file->id, file.get()).second) {
    files_.push_back(file);
  }
}

const File& Files::operator[](FileId id) const {
  const auto own = by_id_.find(id);
  return own != by_id_.end() ? *own->second : *shared_->files.find(id);
}

void Files::note(const ReadRecord& reads) {
  noted_.add(reads);
}

ReadRecord Files::reads() const {
  ReadRecord record = recorder_ ? recorder_->record() : ReadRecord();
  record.add(noted_);

  for (const std::shared_ptr<const File>& file : files_) {
    record.add(file->reads);
  }
  return record;
}

bool Files::is_current(const ReadRecord& record) const {
  return !record.is_inconsistent && std::ranges::all_of(record.answers, [&](const auto& answer) {
    return shared_->answer_to(answer.first) == answer.second;
  });
}

std::string_view Files::text(Location location) const {
  return std::string_view((*this)[location.file].text)
      .substr(location.begin, location.end - location.begin);
}

}  // namespace pwc::source
