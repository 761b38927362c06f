#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/location.h"

namespace pwc::frontend::oozie::templates {

struct Replacement {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

// A filled text is that of a file with some parts replaced. It is parsed in the file's place, and
// tells where each of its parts is written there.
class FilledText {
 public:
  // The original must outlive this.
  FilledText(std::string_view original, source::FileId file) : original_(original), file_(file) {}

  std::string_view text() const { return rounds_.empty() ? original_ : filled_; }

  bool is_changed() const { return !rounds_.empty(); }

  source::FileId file() const { return file_; }

  // The replacements are in terms of the present text. They are in order, and do not overlap.
  void replace(const std::vector<Replacement>& replacements);

  // A part of what was put in is located at the whole of what it has replaced.
  source::Location locate(std::size_t begin, std::size_t end) const;

  source::Location locate(source::Location part) const { return locate(part.begin, part.end); }

 private:
  struct Span {
    std::size_t old_begin;
    std::size_t old_end;
    std::size_t begin;
    std::size_t end;
  };

  std::string_view original_;
  source::FileId file_;
  std::string filled_;

  // Each call of `replace` adds a round.
  std::vector<std::vector<Span>> rounds_;
};

}  // namespace pwc::frontend::oozie::templates
