#include "compiler/frontend/pbc/pbc.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/frontend/pbc/file_compiler.h"
#include "compiler/frontend/pbc/large_stack.h"
#include "compiler/frontend/pbc/parse_ahead.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/frontend/pbc/standard_library.h"
#include "compiler/ir/home.h"
#include "compiler/ir/limits.h"

namespace pwc::frontend::pbc {
namespace {

namespace fs = std::filesystem;

struct JobFile {
  const project::Input* input = nullptr;
  source::FileId id{};
};

class ProjectCompiler {
 public:
  ProjectCompiler(const Context& context, std::optional<time::Day> plain_day)
      : context_(context),
        plain_day_(plain_day),
        session_{context,
                 standard_library(),
                 {context.program.algebra(), context.program.texts(), context.settings.dates}},
        top_folder_(context.file_system().exists(context.settings.root / "pwc.toml")
                        ? context.settings.root
                        : fs::current_path()) {}

  bool compile(const JobFile& file, Parsed parsed) {
    const std::optional<Calendar> calendar = calendar_of(*file.input, file.id);

    if (auto* mistake = std::get_if<diagnostics::Diagnostic>(&parsed)) {
      context_.diagnostics.report(*mistake->rule, mistake->span, "") = std::move(*mistake);
      return false;
    }
    if (!calendar) {
      return false;
    }

    const ast::Tree& tree = *std::get<std::unique_ptr<ast::Tree>>(parsed);
    const ir::Number day =
        plain_day_ ? ir::Number(*plain_day_) : context_.program.algebra().run_day();
    session_.globals_of_earlier_files.merge(std::exchange(session_.globals_of_this_file, {}));
    return FileCompiler(session_, tree, *calendar, days_of(*calendar), day).compile();
  }

  // A plan whose jobs do not hold the path is the same from every checkout.
  void record_home() {
    const std::string& home = context_.settings.root.native();
    const std::vector<std::string> spellings = ir::spellings_of_home(home);

    const auto holds_home = [&](const std::string& text) {
      return std::ranges::any_of(spellings, [&](const std::string& spelling) {
        return text.find(spelling) != std::string::npos;
      });
    };
    if (session_.has_read_home &&
        std::ranges::any_of(context_.program.plan().expressions.strings, holds_home)) {
      context_.program.set_home(home);
    }
  }

 private:
  std::optional<Calendar> calendar_of(const project::Input& input, source::FileId file) {
    std::optional<Calendar> calendar = read_interval(context_.files, file, context_.diagnostics);

    // The folders above the project are not the project's.
    if (calendar && !input.is_named) {
      apply_folders(input.path.lexically_relative(top_folder_), {file}, calendar->days,
                    context_.diagnostics);
    }
    return calendar;
  }

  const time::DaySet& days_of(const Calendar& calendar) {
    const auto [entry, is_new] = days_by_rule_.try_emplace(calendar.days);
    if (is_new) {
      entry->second = calendar.days.days_in(plain_day_ ? time::DateRange{*plain_day_, *plain_day_}
                                                       : context_.settings.dates);
    }

    // Every day of the year falls on every weekday within these years.
    constexpr time::DateRange any_years{0, 28 * 366};
    if (entry->second.empty() && calendar.days.days_in(any_years).empty()) {
      context_.diagnostics.report(diagnostics::rules::misleading_interval, calendar.place,
                                  "this file never runs, since no date fits its schedule");
    }
    return entry->second;
  }

  const Context& context_;
  std::optional<time::Day> plain_day_;
  Session session_;
  fs::path top_folder_;
  std::map<DayRule, time::DaySet> days_by_rule_;
};

std::vector<JobFile> load_job_files(const Context& context) {
  const std::vector<fs::path>& job_types = context.settings.job_types;
  std::vector<JobFile> files;

  for (const project::Input& input : context.inputs.files) {
    // A file of job types may be called `.pbc` too.
    if (input.path.extension() != ".pbc" ||
        std::ranges::find(job_types, input.path) != job_types.end()) {
      continue;
    }

    const source::FileId id = context.files.load(input.path);
    if (diagnostics::check_usable(context.files, id, context.diagnostics)) {
      files.push_back({&input, id});
    } else {
      context.program.mark_incomplete();
    }
  }
  return files;
}

void compile_files(const Context& context, std::optional<time::Day> plain_day) {
  const std::vector<JobFile> files = load_job_files(context);
  if (files.empty()) {
    return;
  }

  std::vector<ParseAhead::Source> sources;
  sources.reserve(files.size());
  for (const JobFile& file : files) {
    sources.push_back({&context.files[file.id].text, file.id});
  }
  ParseAhead trees(std::move(sources));

  run_on_large_stack([&] {
    ProjectCompiler compiler(context, plain_day);
    for (const JobFile& file : files) {
      if (!compiler.compile(file, trees.next())) {
        context.program.mark_incomplete();
      }

      // The driver reports it. The other files would only add to the wait.
      if (context.program.plan().jobs.size() > ir::max_jobs) {
        return;
      }
    }
    compiler.record_home();
  });
}

}  // namespace

void compile(const Context& context) {
  compile_files(context, std::nullopt);
}

void compile_plainly(const Context& context, time::Day day) {
  compile_files(context, day);
}

}  // namespace pwc::frontend::pbc
