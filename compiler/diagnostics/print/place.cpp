#include "compiler/diagnostics/print/place.h"

#include <algorithm>

namespace pwc::diagnostics {

Place place_of(source::Span span, const source::Files& files) {
  const source::File& file = files[span.file];
  const auto size = static_cast<std::uint32_t>(file.text.size());
  const std::uint32_t begin = std::min(span.begin, size);

  return {file.path.lexically_proximate(std::filesystem::current_path()).string(),
          file.position(begin), file.position(std::clamp(span.end, begin, size))};
}

}  // namespace pwc::diagnostics
