#include "compiler/frontend/oozie/submission/properties_file.h"

#include <utility>

#include "runtime/support/properties.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie {

PropertiesFile parse_properties(std::string_view text, source::FileId file) {
  const auto location_of = [&](std::string_view written) {
    const auto start = static_cast<std::uint32_t>(written.data() - text.data());
    const auto size = static_cast<std::uint32_t>(support::trimmed(written).size());
    return source::Location{file, start, start + size};
  };

  PropertiesFile result;
  support::PropertiesReader reader(text);

  while (std::optional<support::PropertiesReader::Entry> entry = reader.next()) {
    auto& [key, value] = *entry;
    if (result.lines.size() == max_properties) {
      result.first_excess = location_of(key.written.substr(0, 0));
      break;
    }
    result.lines.push_back({std::move(key.text), std::string(support::trimmed(value.text)),
                            location_of(key.written), location_of(value.written)});
  }

  if (const std::optional<std::string_view> escape = reader.bad_escape()) {
    result.bad_escape = location_of(*escape);
  }
  return result;
}

}  // namespace pwc::frontend::oozie
