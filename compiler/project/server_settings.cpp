#include "compiler/project/server_settings.h"

#include <array>

#include "compiler/project/settings.h"

namespace pwc::project {
namespace {

template <std::vector<std::string> ServerSettings::*Patterns>
void read_server_names(const Setting& setting, Settings& settings) {
  settings.server.*Patterns = setting.strings();
}

template <std::int64_t ServerSettings::*Limit, std::int64_t Most>
void read_server_limit(const Setting& setting, Settings& settings) {
  settings.server.*Limit = setting.integer(1, Most).value_or(settings.server.*Limit);
}

void read_server_constants(const Setting& setting, Settings& settings) {
  for (const Setting& member : setting.table()) {
    settings.server.constants[member.key()] = member.text().value_or("");
  }
}

void read_validates_forks(const Setting& setting, Settings& settings) {
  const std::optional<std::string> word = setting.text();
  if (word && *word != "true" && !setting.is_false()) {
    setting.report("`server.validates_forks` must be `true` or `false`");
  }
  settings.server.validates_forks = !setting.is_false();
}

}  // namespace

void read_server(const Setting& setting, Settings& settings) {
  constexpr std::array keys{
      Key{"functions", read_server_names<&ServerSettings::functions>},
      Key{"constants", read_server_constants},
      Key{"action_types", read_server_names<&ServerSettings::action_types>},
      Key{"shortest_frequency", read_server_limit<&ServerSettings::shortest_frequency, 5>},
      Key{"max_workflow_length",
          read_server_limit<&ServerSettings::max_workflow_length, INT32_MAX>},
      Key{"substitution_depth", read_server_limit<&ServerSettings::substitution_depth, 1000>},
      Key{"validates_forks", read_validates_forks},
  };
  read_keys(setting, keys, settings);
}

}  // namespace pwc::project
