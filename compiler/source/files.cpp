#include "compiler/source/files.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/source/boundary.h"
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

}  // namespace

Position File::position(std::uint32_t offset) const {
  const auto next_line = std::ranges::upper_bound(line_starts, offset);
  const std::uint32_t line_start = *(next_line - 1);

  const std::string_view before = std::string_view(text).substr(line_start, offset - line_start);

  return {static_cast<std::uint32_t>(next_line - line_starts.begin()),
          static_cast<std::uint32_t>(support::count_characters(before) + 1)};
}

Region File::region(Span span) const {
  const auto size = static_cast<std::uint32_t>(text.size());
  const std::uint32_t begin = std::min(span.begin, size);
  return {position(begin), position(std::clamp(span.end, begin, size))};
}

std::string_view File::line(std::uint32_t number) const {
  const std::string_view rest = std::string_view(text).substr(line_starts[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

FileId Files::load(const std::filesystem::path& path) {
  // Most paths are normal already, and making one so takes longer than reading a small file.
  if (const auto known = ids_.find(path.native()); known != ids_.end()) {
    return known->second;
  }

  const std::filesystem::path normal = std::filesystem::absolute(path).lexically_normal();
  if (const auto known = ids_.find(normal.native()); known != ids_.end()) {
    return known->second;
  }

  Contents contents = file_system_->read(normal, max_file_size + 1);
  std::optional<Fault> fault = check_read(contents);

  const FileId id = add(normal, fault ? std::string() : std::move(contents.bytes));
  if (fault) {
    files_.back().fault = std::move(fault);
  }

  ids_.emplace(normal.native(), id);
  return id;
}

std::optional<std::string> Files::read_bytes(const std::filesystem::path& path,
                                             std::size_t limit) const {
  Contents contents = file_system_->read(path, limit);
  return contents.error ? std::nullopt : std::optional(std::move(contents.bytes));
}

FileId Files::add(const std::filesystem::path& name, std::string text) {
  File& file = files_.emplace_back();
  file.path = name;

  file.had_byte_order_mark = text.starts_with(support::byte_order_mark);
  text.erase(0, file.had_byte_order_mark ? support::byte_order_mark.size() : 0);
  file.text = support::with_plain_line_ends(std::move(text));

  file.fault = check_encoding(file.text);
  if (file.fault) {
    // What follows cannot be shown in an excerpt.
    file.text.resize(file.fault->offset);
  }

  file.line_starts = find_line_starts(file.text);
  return static_cast<FileId>(files_.size() - 1);
}

std::string_view Files::text(Span span) const {
  return std::string_view((*this)[span.file].text).substr(span.begin, span.end - span.begin);
}

}  // namespace pwc::source
