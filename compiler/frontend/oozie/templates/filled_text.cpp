#include "compiler/frontend/oozie/templates/filled_text.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>

namespace pwc::frontend::oozie::templates {

void FilledText::replace(const std::vector<Replacement>& replacements) {
  if (replacements.empty()) {
    return;
  }

  const std::string_view before = text();
  std::string after;
  std::vector<Span> spans;
  std::size_t done = 0;

  for (const Replacement& replacement : replacements) {
    after += before.substr(done, replacement.begin - done);
    spans.push_back(
        {replacement.begin, replacement.end, after.size(), after.size() + replacement.text.size()});
    after += replacement.text;
    done = replacement.end;
  }
  after += before.substr(done);

  filled_ = std::move(after);
  rounds_.push_back(std::move(spans));
}

source::Location FilledText::locate(std::size_t begin, std::size_t end) const {
  for (auto round = rounds_.rbegin(); round != rounds_.rend(); ++round) {
    const bool is_empty = begin == end;

    if (const auto next = std::ranges::upper_bound(*round, begin, {}, &Span::begin);
        next != round->begin()) {
      const Span& span = *std::prev(next);
      begin = begin < span.end ? span.old_begin : span.old_end + (begin - span.end);
    }

    if (is_empty) {
      end = begin;
    } else if (const auto next = std::ranges::lower_bound(*round, end, {}, &Span::begin);
               next != round->begin()) {
      const Span& span = *std::prev(next);
      end = span.old_end + (std::max(end, span.end) - span.end);
    }
  }
  return {file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

}  // namespace pwc::frontend::oozie::templates
