#include "tests/fuzz/exercise.h"

#include <filesystem>
#include <fstream>

#include <unistd.h>

#include "compiler/backend/plan/plan_writer.h"
#include "compiler/diagnostics/print/print.h"
#include "compiler/driver/compile.h"
#include "compiler/inspect/run_formats.h"
#include "runtime/plan/codec/plan_file.h"
#include "runtime/plan/search/producers.h"

namespace pwc::fuzz {
namespace {

namespace fs = std::filesystem;

// A leap day and a change of the clocks, in few enough dates for many inputs a second.
constexpr const char* settings = R"(
zone = "America/New_York"
dates = { first = 2016-02-20, last = 2016-03-20 }
properties = { "user.name" = "etl" }
)";

constexpr std::size_t most_jobs = 20;
constexpr std::size_t most_needs = 20;

fs::path lay_out(const Sources& sources) {
  fs::path folder = fs::temp_directory_path() / ("pwc-fuzz-" + std::to_string(::getpid()));
  fs::remove_all(folder);
  fs::create_directory(folder);
  std::ofstream(folder / "pwc.toml") << settings;

  for (const auto& [name, text] : sources) {
    // A name may clash with another's folder, and is then left out.
    std::error_code ignored;
    fs::create_directories((folder / name).parent_path(), ignored);
    std::ofstream(folder / name) << text;
  }
  return folder;
}

void spell_out(const plan::Plan& plan, plan::Producers& producers, const plan::Run& run) {
  const inspect::RunView view(plan, run);
  inspect::run_to_text(view);
  inspect::run_to_json(view);

  std::vector<std::string> needs = view.needs();
  needs.resize(std::min(needs.size(), most_needs));
  for (const std::string& need : needs) {
    producers.of({need}, run.moment.day);
  }
}

}  // namespace

void exercise(const Sources& sources) {
  const driver::Compilation compilation =
      driver::compile({.paths = {lay_out(sources)}}, driver::Checks::Run);

  diagnostics::to_text(compilation.findings, compilation.files, {.is_verbose = false});
  diagnostics::to_json(compilation.findings, compilation.files);
  if (compilation.has_errors()) {
    return;
  }

  std::string file;
  try {
    file = backend::encode_plan(compilation.program->plan());
  } catch (const plan::PlanError&) {
    // The plan is past a limit.
    return;
  }
  exercise(plan::decode_plan(file));
}

void exercise(const plan::Plan& plan) {
  plan::Producers producers(plan);

  for (std::size_t index = 0; index < std::min(plan.jobs.size(), most_jobs); ++index) {
    const auto job = static_cast<plan::JobId>(index);
    const plan::Schedule& schedule = plan.schedules[plan.jobs[job].schedule];
    const time::Day first = plan::extent(schedule, plan.zone).first;

    const std::vector<plan::Moment> moments =
        plan::runs_on(schedule, {first, first + 1}, plan.zone);
    if (moments.empty()) {
      continue;
    }

    try {
      spell_out(plan, producers, {job, moments.back()});
    } catch (const el::EvaluationError&) {
      // A text is past a limit on this date.
      continue;
    }
  }
}

}  // namespace pwc::fuzz
