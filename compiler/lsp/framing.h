// Each message of the protocol is a header, a blank line, and as many bytes as the header says.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace pwc::lsp {

struct Frame {
  std::string body;

  // This says why there is no body.
  std::string fault;
};

// After any fault, the reader finds the next header and goes on from there.
class FrameReader {
 public:
  void add(std::string_view bytes);

  // There is no result until more bytes have been added.
  std::optional<Frame> next();

 private:
  std::optional<Frame> read_header();
  std::optional<Frame> read_body();

  std::string_view unread() const { return std::string_view(buffer_).substr(read_); }

  std::string buffer_;
  std::size_t read_ = 0;

  // A header has begun, and has given this length so far.
  bool is_in_header_ = false;
  std::optional<std::size_t> length_;

  // So much of the body has been searched for another header.
  bool is_in_body_ = false;
  std::size_t searched_ = 0;
};

std::string framed(std::string_view body);

}  // namespace pwc::lsp
