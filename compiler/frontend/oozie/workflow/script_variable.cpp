// Oozie gives a Hive script only its action's parameters, and Hive leaves any other `${name}` as
// text.

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"
#include "compiler/frontend/oozie/workflow/written_words.h"
#include "compiler/ir/wording.h"
#include "runtime/support/near_match.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::workflow {
namespace {

constexpr std::size_t most_variables_named = 5;

std::string_view without_hive_prefix(std::string_view name) {
  constexpr std::string_view prefix = "hivevar:";
  return name.substr(name.starts_with(prefix) ? prefix.size() : 0);
}

// Other prefixes, such as `hiveconf:` and `env:`, name what the cluster may have.
bool is_hive_variable(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '_';
  });
}

struct HiveScript {
  std::set<std::string_view> read;
  std::set<std::string_view> set;

  // Another script may set anything.
  bool includes_another = false;
};

HiveScript read_hive_script(std::string_view text) {
  HiveScript script;

  while (!text.empty()) {
    std::string_view line = support::take_until(text, "\n");
    line = support::trimmed(line.substr(0, line.find("--")));

    const std::string start = absl::AsciiStrToLower(std::string(line.substr(0, line.find(' '))));
    script.includes_another = script.includes_another || start == "source" || start == "!run";

    for (std::string_view rest = line; rest.find("hivevar:") != rest.npos;) {
      support::take_until(rest, "hivevar:");
      if (const std::size_t end = rest.find_first_of("=}"); end != rest.npos && rest[end] == '=') {
        script.set.insert(support::trimmed(rest.substr(0, end)));
      }
    }

    while (line.find("${") != line.npos) {
      support::take_until(line, "${");
      const std::string_view name = without_hive_prefix(line.substr(0, line.find_first_of("}$")));
      if (is_hive_variable(name)) {
        script.read.insert(name);
      }
    }
  }
  return script;
}

// There is no result if the action may give variables in some other way.
std::optional<std::vector<std::string>> parameters_of(const Step& step) {
  std::vector<std::string> names;

  for (const Part& part : step.parts) {
    if (part.path == "argument" ||
        (part.path == "jdbc-url" &&
         (!part.evaluated.is_known() || part.evaluated.word().find('#') != std::string::npos))) {
      return std::nullopt;
    }
    if (part.path != "param") {
      continue;
    }

    const std::string written = with_expressions_masked(part.source->value);
    names.emplace_back(support::trimmed(written.substr(0, written.find('='))));
    if (!is_hive_variable(names.back())) {
      return std::nullopt;
    }
  }
  return names;
}

}  // namespace

void check_script_variables(const Step& step, ProjectFiles& files, ApplicationReader& reader) {
  const std::vector<const EvaluatedText*> paths = step.all("script");
  if (!step.work->name.starts_with("hive") || paths.empty() || !paths.front()->is_known()) {
    return;
  }

  const auto given = parameters_of(step);
  const auto file =
      given ? files.find(paths.front()->value.text, reader.loader().folder_of(step.work->location),
                         reader.configuration)
            : std::nullopt;
  const std::shared_ptr<const std::string> bytes = file ? files.bytes_of(*file) : nullptr;
  if (bytes == nullptr) {
    return;
  }

  reader.budget().spend(cost::of_search(bytes->size()));
  const HiveScript script = read_hive_script(*bytes);

  std::vector<std::string> lacking;
  for (const std::string_view name : script.read) {
    if (!script.set.contains(name) && std::ranges::count(*given, name) == 0) {
      lacking.push_back(fmt::format("`${{{}}}`", name));
    }
  }
  if (lacking.empty() || script.includes_another) {
    return;
  }

  const std::string first = lacking.front().substr(3, lacking.front().size() - 5);
  diagnostics::Diagnostic& found =
      reader.report(diagnostics::rules::script_variable, paths.front()->location,
                    fmt::format("the script reads {}, which the action does not give it",
                                ir::in_words(lacking, most_variables_named)));

  std::vector<std::string> unread = *given;
  std::erase_if(unread, [&](const std::string& name) { return script.read.contains(name); });
  if (const std::optional<std::string> near = support::near_match(first, unread)) {
    found.note(fmt::format("it gives `{}`, which the script does not read", *near));
  }
  found.help(fmt::format("add `<param>{}=VALUE</param>`{}", first,
                         lacking.size() > 1 ? ", and so for each" : ""));
}

}  // namespace pwc::frontend::oozie::workflow
