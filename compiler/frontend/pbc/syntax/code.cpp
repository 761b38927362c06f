#include "compiler/frontend/pbc/syntax/code.h"

#include <algorithm>
#include <iterator>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc {
namespace {

const Segment& segment_at(const std::vector<Segment>& segments, std::uint32_t offset) {
  return *std::prev(std::ranges::upper_bound(segments, offset, {}, &Segment::offset));
}

std::uint32_t copied_from(const Segment& segment, std::uint32_t offset) {
  return std::min(segment.origin.begin + (offset - segment.offset), segment.origin.end);
}

}  // namespace

source::Span Code::origin(std::uint32_t begin, std::uint32_t end) const {
  if (segments.empty()) {
    return {};
  }

  const Segment& first = segment_at(segments, begin);
  const Segment& last = end > begin ? segment_at(segments, end - 1) : first;

  source::Span span = first.origin;
  if (first.is_copy) {
    span.begin = copied_from(first, begin);
  }

  // Code that was put together from several places is shown where it starts.
  const std::uint32_t stop =
      last.is_copy ? copied_from(last, std::max(begin, end)) : last.origin.end;
  if (last.origin.file == span.file && stop >= span.begin) {
    span.end = stop;
  }

  return span;
}

std::string hole_marker(std::size_t index) {
  std::string marker;
  marker += support::to_utf8(syntax::first_hole + static_cast<char32_t>(index));
  return marker;
}

}  // namespace pwc::frontend::pbc
