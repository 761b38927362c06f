#include "compiler/frontend/pbc/pbc.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "compiler/frontend/pbc/dsl/loading.h"
#include "compiler/frontend/pbc/file_compiler.h"
#include "compiler/frontend/pbc/recovery/effects.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/frontend/pbc/standard_library.h"
#include "compiler/frontend/pbc/syntax/bad_bytes.h"
#include "compiler/frontend/unit_cache.h"
#include "compiler/ir/home.h"
#include "compiler/ir/limits.h"

namespace pwc::frontend::pbc {
namespace {

namespace fs = std::filesystem;

// Each global variable maps to the place where it is first assigned.
using Globals = std::map<std::string, source::Location>;

// A plan whose jobs do not hold the path is the same from every checkout.
void record_home(const Context& context) {
  const std::string& home = context.settings.root.native();
  const std::vector<std::string> spellings = ir::spellings_of_home(home);

  const auto holds_home = [&](const std::string& text) {
    return std::ranges::any_of(spellings, [&](const std::string& spelling) {
      return text.find(spelling) != std::string::npos;
    });
  };
  if (std::ranges::any_of(context.program.plan().expressions.strings, holds_home)) {
    context.program.set_home(home);
  }
}

// Any number of threads may use one of these at once.
class UnitCompiler {
 public:
  UnitCompiler(const Environment& environment, std::optional<time::Day> plain_day)
      : environment_(environment),
        plain_day_(plain_day),
        tables_(std::make_shared<SharedTables>(environment.settings.dates)) {
    const source::Files probe = environment.files.branch();
    const fs::path& root = environment.settings.root;

    top_folder_ = probe.file_system()->exists(root / "pwc.toml") ? root : fs::current_path();
    top_folder_reads_ = probe.reads();
  }

  ir::SharedUnit find_or_compile(const project::Input& input, const std::stop_token& stop) {
    UnitCache* const cache = environment_.cache;
    if (cache == nullptr) {
      return compile(input, {}, stop);
    }

    // The folders above a file have no say in its schedule if it is named.
    UnitCache::Key key{environment_.fingerprint, (input.is_named ? "!" : "") + input.path.native()};
    if (const auto kept = cache->find(key, environment_.files)) {
      return kept->units.front();
    }

    ir::SharedUnit unit = compile(input, {}, stop);
    cache->keep(std::move(key), {{unit}, unit->reads});
    return unit;
  }

  ir::SharedUnit compile(const project::Input& input, Globals of_earlier_files,
                         const std::stop_token& stop) {
    UnitBuilder unit(environment_, stop);
    const Context& context = unit.context();
    ir::Program& program = context.program;

    Session session{context,
                    standard_library(),
                    {program.algebra(), program.texts(), context.settings.dates, tables_},
                    caches_};
    session.tabulator.budget().watch(stop);
    session.globals_of_earlier_files = std::move(of_earlier_files);

    add_jobs(input, session);
    if (session.has_read_home) {
      record_home(context);
    }

    ir::Globals globals{.assigned = std::move(session.globals_of_this_file)};
    for (const Unset& unset : session.unset_reads) {
      globals.missed.insert(unset.name);
    }
    return unit.finish(std::move(globals));
  }

 private:
  void add_jobs(const project::Input& input, Session& session) {
    const Context& context = session.context;
    const source::FileId file = context.files.load(input.path);
    const auto size = static_cast<std::uint32_t>(context.files[file].text.size());
    const ast::Node whole{{file, 0, size}, ast::Broken{}};

    if (!check_usable_as_code(context.files, file, context.diagnostics)) {
      context.program.mark_incomplete(size > 0 ? jobs_in(&whole, context.files)
                                               : ir::MissingJobs::any());
      return;
    }

    const std::optional<Calendar> written = calendar_of(input, file, context);
    Parsed parsed = parse(code_of(context.files[file].text, file), AfterMistake::GoOn);
    if (auto* mistake = std::get_if<diagnostics::Diagnostic>(&parsed)) {
      context.diagnostics.add(std::move(*mistake));
      context.program.mark_incomplete(jobs_in(&whole, context.files));
      return;
    }

    const ast::Tree& tree = *std::get<std::unique_ptr<ast::Tree>>(parsed);
    const ir::Number day =
        plain_day_ ? ir::Number(*plain_day_) : context.program.algebra().run_day();
    const Calendar calendar = written.value_or(Calendar());
    const std::shared_ptr<const time::DaySet> days = days_of(calendar, context);

    FileCompiler compiler(session, tree, calendar, *days, day);
    written ? compiler.compile() : compiler.check();
  }

  std::optional<Calendar> calendar_of(const project::Input& input, source::FileId file,
                                      const Context& context) const {
    std::optional<Calendar> calendar = read_interval(context.files, file, context.diagnostics);

    // The folders above the project are not the project's.
    if (calendar && !input.is_named) {
      context.files.note(top_folder_reads_);
      apply_folders(input.path.lexically_relative(top_folder_), {file}, calendar->days,
                    context.diagnostics);
    }
    return calendar;
  }

  std::shared_ptr<const time::DaySet> days_of(const Calendar& calendar, const Context& context) {
    std::shared_ptr<const time::DaySet> days = days_by_rule_.get(calendar.days, [&] {
      return calendar.days.days_in(plain_day_ ? time::DateRange{*plain_day_, *plain_day_}
                                              : context.settings.dates);
    });

    // Every day of the year falls on every weekday within these years.
    constexpr time::DateRange any_years{0, 28 * 366};
    if (days->empty() && calendar.days.days_in(any_years).empty()) {
      context.diagnostics.report(diagnostics::rules::misleading_interval, calendar.place,
                                 "this file never runs, since no date fits its schedule");
    }
    return days;
  }

  const Environment& environment_;
  std::optional<time::Day> plain_day_;
  std::shared_ptr<SharedTables> tables_;
  std::shared_ptr<SharedCaches> caches_ = std::make_shared<SharedCaches>();
  support::Memo<DayRule, time::DaySet> days_by_rule_;
  fs::path top_folder_;
  source::ReadRecord top_folder_reads_;
};

std::vector<const project::Input*> job_files_of(const Environment& environment) {
  const std::vector<fs::path>& job_types = environment.settings.job_types;
  std::vector<const project::Input*> files;

  for (const project::Input& input : environment.inputs.files) {
    // A file of job types may be called `.pbc` too.
    if (input.path.extension() == ".pbc" && std::ranges::count(job_types, input.path) == 0) {
      files.push_back(&input);
    }
  }
  return files;
}

Globals globals_named(const std::set<std::string>& names, const Globals& globals) {
  Globals named;
  for (const std::string& name : names) {
    if (const auto global = globals.find(name); global != globals.end()) {
      named.insert(*global);
    }
  }
  return named;
}

void compile_files(const Environment& environment, std::optional<time::Day> plain_day,
                   const Workers& workers, const UnitSink& sink) {
  const std::vector<const project::Input*> files = job_files_of(environment);
  UnitCompiler compiler(environment, plain_day);
  Globals globals;
  std::size_t job_count = 0;

  const auto make = [&](std::size_t index, const std::stop_token& stop) {
    return compiler.find_or_compile(*files[index], stop);
  };
  const auto take = [&](std::size_t index, ir::SharedUnit& unit) {
    // In Patriot an earlier file's global would have a value here, and the findings must say so.
    if (Globals earlier = globals_named(unit->globals.missed, globals); !earlier.empty()) {
      unit = compiler.compile(*files[index], std::move(earlier), workers.stop());
    }
    globals.insert(unit->globals.assigned.begin(), unit->globals.assigned.end());

    job_count += unit->program.plan().jobs.size();
    sink(unit);

    // The driver reports it. The other files would only add to the wait.
    return job_count <= ir::max_jobs;
  };
  workers.run(files.size(), make, take);
}

}  // namespace

void compile(const Environment& environment, const Workers& workers, const UnitSink& sink) {
  compile_files(environment, std::nullopt, workers, sink);
}

void compile_plainly(const Environment& environment, time::Day day, const UnitSink& sink) {
  compile_files(environment, day, Workers(), sink);
}

}  // namespace pwc::frontend::pbc
