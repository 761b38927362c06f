// Oozie accepts these actions when the job is submitted, and fails them when their turn comes.

#include <algorithm>
#include <array>
#include <string>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"
#include "compiler/frontend/oozie/workflow/words.h"
#include "compiler/frontend/oozie/workflow/written_words.h"

namespace pwc::frontend::oozie::workflow {
namespace {

struct RefusedOptions {
  std::string_view type;
  std::string_view options;
  std::string_view help;
};

constexpr auto refused_options = std::to_array<RefusedOptions>({
    {"hive", "--hivevar --define -d", "set the variable in a `<param>`"},
    {"hive", "--hiveconf -D", "set the property under `<configuration>`"},
    {"hive", "-e -f", "give the query in `<script>` or `<query>`"},
    {"hive", "-H --help -s --silent", "remove it"},
    {"hive2", "-u -p", "use `<jdbc-url>` and `<password>`"},
    {"hive2", "-e -f", "give the query in `<script>` or `<query>`"},
    {"hive2", "-n -d -a --help", "remove it"},
    {"pig", "-e -execute -f -file", "name the script in `<script>`"},
    {"pig", "-P -propertyFile", "set the properties under `<configuration>`"},
    {"pig", "-4 -log4jconf -l -logfile -r -dryrun", "remove it"},
});

constexpr auto refused_properties = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"fs.default.name", "remove it, and name the file system in `<name-node>`"},
    {"mapreduce.job.user.name", "remove it, since an action runs as the job's user"},
    {"user.name", "remove it, since an action runs as the job's user"},
    {"yarn.resourcemanager.address", "remove it, and name the address in `<resource-manager>`"},
});

// What pwc-run can run all the same is only a warning.
diagnostics::Diagnostic& report_runnable(const Part& part, std::string message,
                                         ApplicationReader& reader) {
  diagnostics::Diagnostic& found = reader.report(diagnostics::rules::refused_action,
                                                 part.evaluated.location, std::move(message));
  found.severity = std::min(found.severity, diagnostics::Severity::Warning);
  return found;
}

// Oozie keeps only what follows the last slash, so `sh bin/load.sh` runs `load.sh`.
void check_program(const Step& step, const Part& part, ApplicationReader& reader) {
  const std::string program = program_of(step);
  const bool is_file = std::ranges::any_of(
      step.all("file"), [&](const EvaluatedText* file) { return file->word().ends_with(program); });
  if (program.find_first_of(blanks) == std::string::npos || is_file) {
    return;
  }

  constexpr const char* help =
      "keep the program in `<exec>`, and give each other word an `<argument>`";
  diagnostics::Diagnostic& found =
      reader
          .report(diagnostics::rules::refused_action, part.evaluated,
                  "Oozie takes all of `<exec>` as the name of a program, spaces included")
          .help(help);

  // A shell would give a meaning to these, and a value may hold several words.
  const std::string& written = part.source->value;
  const bool is_plain = written.find_first_of("\"'`\\$*?~;|>") == std::string::npos;

  auto edit = split_element(step, part, "exec", "argument", reader.loader().context.files);
  if (edit && meant_words(written).size() > 1) {
    found.fixes.push_back({help,
                           {std::move(*edit)},
                           is_plain ? diagnostics::Safety::Safe : diagnostics::Safety::Unsafe});
  }
}

void check_assignment(const Part& part, ApplicationReader& reader) {
  const std::string& word = part.evaluated.word();
  const std::size_t sign = word.find('=');
  const bool is_variable = part.path == "env-var";

  // `wf:conf` gives nothing for a key that is only set when the job is submitted.
  if (part.source->value.find("wf:conf") != std::string::npos) {
    return;
  }

  if (sign == std::string::npos || (sign == 0 && !is_variable)) {
    reader
        .report(
            is_variable ? diagnostics::rules::invalid_value : diagnostics::rules::refused_action,
            part.evaluated, fmt::format("`<{}>` takes `NAME=VALUE`, not `{}`", part.path, word))
        .help("put a name and an `=` before the value");
  } else if (is_variable && word.find_first_not_of('=', sign) == std::string::npos) {
    report_runnable(part, "Oozie fails an action that has an `<env-var>` with an empty value",
                    reader)
        .help("give it a value, or remove it");
  }
}

void check_option(const Step& step, const Part& part, ApplicationReader& reader) {
  const std::string& word = part.evaluated.word();

  for (const RefusedOptions& refused : refused_options) {
    if (refused.type == step.work->name && word.find(' ') == std::string::npos &&
        fmt::format(" {} ", refused.options).find(" " + word + " ") != std::string::npos) {
      report_runnable(
          part,
          fmt::format("Oozie fails a `<{}>` action that has the argument `{}`", refused.type, word),
          reader)
          .help(std::string(refused.help));
    }
  }
}

void check_property(const Part& part, ApplicationReader& reader) {
  const std::string_view name = std::string_view(part.path).substr(configuration_prefix.size());

  for (const auto& [refused, help] : refused_properties) {
    if (name == refused && !part.source->value.empty()) {
      report_runnable(
          part, fmt::format("Oozie fails an action whose configuration sets `{}`", name), reader)
          .help(std::string(help));
    }
  }
}

}  // namespace

void check_refused_action(const Step& step, ApplicationReader& reader) {
  for (const Part& part : step.parts) {
    const bool is_fixed = part.evaluated.value.is_constant();

    if (part.path == "exec") {
      check_program(step, part, reader);
    } else if ((part.path == "env-var" || part.path == "param") && is_fixed) {
      check_assignment(part, reader);
    } else if (part.path == "argument" && is_fixed && part.evaluated.word().starts_with('-')) {
      check_option(step, part, reader);
    } else if (part.path.starts_with(configuration_prefix) && step.work->name != "sub-workflow") {
      check_property(part, reader);
    }
  }
}

}  // namespace pwc::frontend::oozie::workflow
