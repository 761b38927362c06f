#include "compiler/secrets/programs.h"

#include <string>
#include <string_view>
#include <vector>

#include "compiler/secrets/commands.h"

namespace pwc::secrets {
namespace {

void point_out_in_program(const std::string& key, const std::vector<std::string>& command,
                          Collector& collector) {
  const std::vector<std::string_view> words(command.begin(), command.end());

  for (const Found& found : find_in_command(collector.names, words)) {
    collector.point_out({key + " " + found.name, found.value}, {});
  }
}

}  // namespace

void point_out_in_programs(const project::Settings& settings, Collector& collector) {
  for (const plan::NamedCommand& program : settings.programs) {
    point_out_in_program("programs." + program.name, program.words, collector);
  }
  for (const plan::NamedCommand& probe : settings.probes) {
    point_out_in_program("probes." + probe.name, probe.words, collector);
  }
  point_out_in_program("workflows.launcher", settings.workflows.launcher, collector);
}

}  // namespace pwc::secrets
