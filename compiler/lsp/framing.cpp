#include "compiler/lsp/framing.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "compiler/source/files.h"

namespace pwc::lsp {
namespace {

// The largest source fits, even if each of its bytes is escaped.
constexpr std::size_t longest_body = 8 * source::max_file_size;

constexpr std::size_t longest_header_line = 256;
constexpr std::string_view length_field = "Content-Length:";

// JSON has no line end within a string, so a body never holds a header. One that seems to was
// shorter than its own header said.
std::size_t find_header(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find(length_field, from); at != std::string_view::npos;
       at = text.find(length_field, at + 1)) {
    const std::size_t end = text.find_first_not_of(" 0123456789", at + length_field.size());
    if (end != std::string_view::npos && text[end] == '\r') {
      return at;
    }
  }
  return std::string_view::npos;
}

}  // namespace

void FrameReader::add(std::string_view bytes) {
  buffer_.erase(0, std::exchange(read_, 0));
  buffer_.append(bytes);
}

std::optional<Frame> FrameReader::next() {
  std::optional<Frame> refused = is_in_body_ ? std::nullopt : read_header();
  return is_in_body_ ? read_body() : refused;
}

// The rest of a body that was longer than it said stands before the next header, on its line.
std::optional<Frame> FrameReader::read_header() {
  for (std::size_t end = unread().find('\n'); end != std::string_view::npos;
       end = unread().find('\n')) {
    const std::size_t begin = end - std::min(end, longest_header_line);
    const std::string line =
        absl::AsciiStrToLower(std::string(unread().substr(begin, end - begin)));
    read_ += end + 1;

    if (!line.empty() && line != "\r") {
      is_in_header_ = true;
      const std::size_t field = line.rfind("content-length:");
      if (std::size_t length = 0; field != std::string::npos) {
        const bool is_number = absl::SimpleAtoi(line.substr(field + length_field.size()), &length);
        length_ = is_number && length <= longest_body ? std::optional(length) : std::nullopt;
      }
    } else if (std::exchange(is_in_header_, false)) {
      is_in_body_ = length_.has_value();
      searched_ = 0;
      return Frame{.fault = fmt::format("a header needs a Content-Length of at most {} bytes",
                                        longest_body)};
    }
  }

  read_ = buffer_.size() - std::min(unread().size(), longest_header_line);
  return std::nullopt;
}

std::optional<Frame> FrameReader::read_body() {
  const std::string_view text = unread().substr(0, *length_ + longest_header_line);
  const std::size_t header = find_header(text, searched_);
  searched_ = text.size() - std::min(text.size(), longest_header_line);

  const bool is_cut_short = header < *length_;
  if (!is_cut_short && text.size() < *length_) {
    return std::nullopt;
  }

  Frame frame = is_cut_short ? Frame{.fault = "a message is shorter than its Content-Length"}
                             : Frame{std::string(text.substr(0, *length_))};
  read_ += std::min(header, *length_);
  length_.reset();
  is_in_body_ = false;
  return frame;
}

std::string framed(std::string_view body) {
  return fmt::format("{} {}\r\n\r\n{}", length_field, body.size(), body);
}

}  // namespace pwc::lsp
