// Each text of an action is searched for traps as it is written, where they can be mended. If it
// has none, its value is searched, since a property may bring one.

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <absl/strings/match.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"
#include "compiler/frontend/oozie/workflow/shell_traps.h"
#include "compiler/ir/masked_text.h"

namespace pwc::frontend::oozie::workflow {
namespace {

constexpr auto elements_with_words = std::to_array<std::string_view>(
    {"arg", "args", "argument", "command", "env-var", "param", "spark-opts"});

class TrapReporter {
 public:
  TrapReporter(const Step& step, const Part& part, ApplicationReader& reader)
      : step_(step), part_(part), reader_(reader), files_(reader.loader().context.files) {}

  void report_as_written(const Trap& trap) {
    diagnostics::Fix fix{.title = trap.help, .safety = trap.safety};
    for (const auto& [place, replacement] : trap.replacements) {
      fix.edits.push_back({locate(place), std::string(place.in(part_.source->value)), replacement});
    }
    if (!trap.splits_into.empty()) {
      if (auto edit = split_element(step_, part_, trap.splits_into, trap.splits_into, files_)) {
        fix.edits.push_back(std::move(*edit));
      }
    }

    diagnostics::Diagnostic& found =
        reader_.report(diagnostics::rules::shell_syntax, locate(trap.place), trap.message)
            .help(trap.help);
    if (!fix.edits.empty() && files_.text(part_.source->location) == part_.source->value) {
      found.fixes.push_back(std::move(fix));
    }
  }

  // The line to change is that of the property that brought the trap.
  void report_in_value(const Trap& trap, std::string_view line) {
    const std::vector<EvaluatedText::Source>& sources = part_.evaluated.sources;
    const auto source = std::ranges::find_if(sources, [&](const EvaluatedText::Source& one) {
      return one.location.has_place() && one.value.find(trap.place.in(line)) != std::string::npos;
    });

    const diagnostics::Rule& rule = diagnostics::rules::shell_syntax;
    if (source == sources.end()) {
      reader_.report(rule, part_.evaluated, trap.message).help(trap.help);
    } else {
      reader_.report(rule, source->location, trap.message)
          .note(part_.evaluated.location, "it is used here")
          .help(trap.help);
    }
  }

 private:
  source::Location locate(const WrittenWord& place) const {
    return locate_in(
        *part_.source,
        {static_cast<std::uint32_t>(place.begin), static_cast<std::uint32_t>(place.end)}, files_);
  }

  const Step& step_;
  const Part& part_;
  ApplicationReader& reader_;
  const source::Files& files_;
};

bool splits_like_a_shell(const Step& step, const Configuration& configuration) {
  const std::string name = "oozie.action.sqoop.shellsplitter";
  const std::vector<const EvaluatedText*> own = step.all(std::string(configuration_prefix) + name);

  return own.empty() ? configuration.find(name) != nullptr
                     : !absl::EqualsIgnoreCase(own.back()->word(), "false");
}

// Most texts are one plain word.
bool may_hold_trap(const Part& part) {
  constexpr std::string_view marks = " \t\n\"'>|&(";
  return std::ranges::count(elements_with_words, part.path) > 0 &&
         (part.source->value.find_first_of(marks) != std::string::npos ||
          part.evaluated.word().find_first_of(marks) != std::string::npos);
}

}  // namespace

void check_shell_syntax(const Step& step, ApplicationReader& reader) {
  const std::string program = program_of(step);

  for (std::size_t index = 0; index < step.parts.size(); ++index) {
    const Part& part = step.parts[index];
    if (!may_hold_trap(part) ||
        (part.path == "command" && splits_like_a_shell(step, reader.configuration))) {
      continue;
    }

    const auto neighbour = [&](std::size_t other) {
      return other < step.parts.size() && step.parts[other].path == part.path
                 ? std::string_view(step.parts[other].evaluated.word())
                 : std::string_view();
    };
    const auto traps_in = [&](const std::string& line) {
      return find_traps({step, part.path, line, written_words(line), program, neighbour(index - 1),
                         neighbour(index + 1)});
    };

    TrapReporter reporter(step, part, reader);
    const Traps as_written = traps_in(with_expressions_masked(part.source->value));
    for (const Trap& trap : as_written) {
      reporter.report_as_written(trap);
    }

    if (as_written.empty() && part.evaluated.is_known() && !part.evaluated.sources.empty()) {
      const ir::MaskedText value(part.evaluated.value.text);
      for (const Trap& trap : traps_in(value.bytes())) {
        reporter.report_in_value(trap, value.bytes());
      }
    }
  }
}

}  // namespace pwc::frontend::oozie::workflow
