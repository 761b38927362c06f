// A script can start only if the action brings it, and if its interpreter takes its line ends.

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/action.h"
#include "compiler/frontend/oozie/workflow/lints.h"
#include "compiler/frontend/oozie/workflow/written_words.h"
#include "compiler/ir/masked_text.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// This is a file of the working folder that the action runs, by itself or with an interpreter.
struct StartedScript {
  std::string name;
  const EvaluatedText* named_by = nullptr;

  // The interpreter is empty if the script's `#!` line chooses it.
  std::string interpreter;
};

bool is_interpreter(std::string_view program) {
  return is_shell(program) || program.starts_with("python") || program == "perl" ||
         program == "ruby" || program == "Rscript";
}

void add_script(const Words& line, const EvaluatedText* named_by,
                std::vector<StartedScript>& scripts) {
  std::string interpreter;

  for (const ir::Text& word : line) {
    std::string name = ir::MaskedText(word).bytes();
    if (interpreter.empty() && is_interpreter(last_name_in(name))) {
      interpreter = last_name_in(name);
    } else if (name == "-c" || name == "-m") {
      return;
    } else if (!name.starts_with('-')) {
      scripts.push_back({name.substr(name.starts_with("./") ? 2 : 0), named_by, interpreter});
      return;
    }
  }
}

std::vector<StartedScript> started_scripts(const Step& step) {
  std::vector<StartedScript> scripts;

  for (const Part& part : step.parts) {
    if (part.path == "exec" && part.evaluated.is_known()) {
      Words line{cut_last(part.evaluated.value.text, '/').second};
      for (const EvaluatedText* argument : step.all("argument")) {
        line.push_back(argument->is_known() ? argument->value.text : "");
      }
      add_script(line, &part.evaluated, scripts);
    } else if (part.path == "streaming/mapper" || part.path == "streaming/reducer") {
      add_script(split_words(part.evaluated.value.text, blanks), nullptr, scripts);
    }
  }
  return scripts;
}

// The result counts lines from 1, and is 0 if there is none. A comment may end as it likes.
std::uint32_t first_code_line_with_crlf(std::string_view bytes) {
  // Where most lines have none, a carriage return may be meant, as a part of a quoted text.
  if (2 * std::ranges::count(bytes, '\r') <= std::ranges::count(bytes, '\n')) {
    return 0;
  }

  for (std::uint32_t number = 1; !bytes.empty(); ++number) {
    const std::string_view line = support::take_until(bytes, "\n");
    if (line.ends_with('\r') && !support::trimmed(line).starts_with('#')) {
      return number;
    }
  }
  return 0;
}

struct ScriptFault {
  std::uint32_t line = 1;
  std::string_view cause;
  std::string_view effect;
};

// A script that the action only brings may be run by another, or be read by it.
std::optional<ScriptFault> fault_in(std::string_view bytes, std::string_view name,
                                    const StartedScript* started) {
  const std::string_view text = support::without_byte_order_mark(bytes);
  const std::string_view first = text.substr(0, text.find('\n'));
  const bool has_mark = text.size() < bytes.size();
  const bool uses_first =
      first.starts_with("#!") &&
      (started != nullptr ? started->interpreter.empty() : is_shell_script(name));

  if (uses_first && has_mark) {
    return ScriptFault{1, "a byte-order mark", "so this line does not choose its interpreter"};
  }

  // Perl and Ruby pass over a carriage return that follows an option.
  const bool ends_in_option =
      first.find("perl -") != first.npos || first.find("ruby -") != first.npos;
  if (uses_first && first.ends_with('\r') && !ends_in_option) {
    return ScriptFault{1, "CRLF line ends", "so the interpreter gets a carriage return after this"};
  }

  const bool is_for_shell = started != nullptr && !started->interpreter.empty()
                                ? is_shell(started->interpreter)
                                : is_shell_script(name);
  if (is_for_shell && has_mark) {
    return ScriptFault{1, "a byte-order mark", "which a shell takes as part of a command"};
  }
  if (const std::uint32_t line = is_for_shell ? first_code_line_with_crlf(text) : 0) {
    return ScriptFault{line, "CRLF line ends", "so a shell reads a carriage return after this"};
  }
  return std::nullopt;
}

class ScriptChecker {
 public:
  ScriptChecker(const Step& step, ProjectFiles& files, ApplicationReader& reader)
      : step_(step), files_(files), reader_(reader), started_(started_scripts(step)) {}

  void run() {
    std::vector<std::string> brought;
    bool knows_all = true;

    for (const EvaluatedText* list : step_.all("file")) {
      knows_all = knows_all && list->is_known();
      for (const ir::Text& written : split_words(list->value.text, ", \n")) {
        const auto [path, name] = path_and_name(written);
        knows_all = knows_all && name.is_constant();
        brought.push_back(ir::without_holes(name));

        if (list->is_known()) {
          check_file(path, brought.back());
        }
      }
    }

    for (const StartedScript& script : started_) {
      const bool has_extension = script.name.find('.') != std::string::npos;
      if (has_extension && script.name.find(ir::MaskedText::mask) == std::string::npos &&
          std::ranges::count(brought, script.name) == 0 &&
          !check_file("lib/" + script.name, script.name) && knows_all) {
        check_left_behind(script);
      }
    }
  }

 private:
  std::optional<std::filesystem::path> find(const ir::Text& path) {
    return files_.find(path, reader_.loader().folder_of(step_.work->location),
                       reader_.configuration);
  }

  // The result says whether the file is a script, and in the project.
  bool check_file(const ir::Text& path, const std::string& name) {
    const auto started = std::ranges::find(started_, name, &StartedScript::name);
    if (started == started_.end() && !is_shell_script(name)) {
      return false;
    }

    const std::optional<std::filesystem::path> file = find(path);
    const std::shared_ptr<const std::string> bytes = file ? files_.bytes_of(*file) : nullptr;
    if (bytes == nullptr) {
      return file.has_value();
    }

    if (bytes->find('\r') != std::string::npos || bytes->starts_with(support::byte_order_mark)) {
      if (const auto fault =
              fault_in(*bytes, name, started == started_.end() ? nullptr : &*started)) {
        report(*file, *fault);
      }
    }
    return true;
  }

  void report(const std::filesystem::path& path, const ScriptFault& fault) {
    source::Files& files = reader_.loader().context.files;
    const source::File& file = files[files.load(path)];

    // The text of a file may stop at a fault of its own.
    const auto line = std::min(fault.line, static_cast<std::uint32_t>(file.line_starts.size()));
    const std::uint32_t begin = file.line_starts[line - 1];
    const auto end = static_cast<std::uint32_t>(begin + file.line(line).size());

    constexpr const char* help = "save it with LF line ends and no byte-order mark";
    reader_
        .report(diagnostics::rules::windows_script, source::Location{file.id, begin, end},
                fmt::format("this script has {}", fault.cause))
        .label(std::string(fault.effect))
        .help(help)
        .fixes.push_back({help,
                          {{.location = {file.id, 0, 0}, .makes_unix_text = true}},
                          diagnostics::Safety::Safe});
  }

  // A library path or Hadoop's cache may bring a file too.
  bool may_bring_others() const {
    return reader_.configuration.find("oozie.libpath") != nullptr ||
           std::ranges::any_of(step_.parts, [](const Part& part) {
             return part.path.ends_with("libpath") || part.path.ends_with("cache.files");
           });
  }

  void check_left_behind(const StartedScript& script) {
    if (script.named_by == nullptr || !is_relative(script.name) || may_bring_others() ||
        !find(script.name)) {
      return;
    }

    const std::string element = fmt::format("<file>{0}#{0}</file>", script.name);
    diagnostics::Diagnostic& found =
        reader_
            .report(diagnostics::rules::missing_script, script.named_by->location,
                    fmt::format("the action does not bring `{}` to where it runs", script.name))
            .help(fmt::format("add `{}`", element));

    // The schema has `<file>` after these.
    const auto last = std::ranges::find_if(
        step_.work->children.rbegin(), step_.work->children.rend(), [](const xml::Element& child) {
          return child.name != "archive" && child.name != "capture-output";
        });
    const auto edit = insert_after(*last, element, reader_.loader().context.files);
    if (edit && diagnostics::needs_no_escapes(script.name)) {
      found.fix(*edit);
    }
  }

  const Step& step_;
  ProjectFiles& files_;
  ApplicationReader& reader_;
  std::vector<StartedScript> started_;
};

}  // namespace

void check_scripts(const Step& step, ProjectFiles& files, ApplicationReader& reader) {
  ScriptChecker(step, files, reader).run();
}

}  // namespace pwc::frontend::oozie::workflow
