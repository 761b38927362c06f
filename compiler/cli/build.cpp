#include <algorithm>
#include <future>

#include <fmt/core.h>

#include "compiler/backend/airflow/airflow.h"
#include "compiler/backend/common/context.h"
#include "compiler/backend/common/folder_ownership.h"
#include "compiler/backend/common/output_folder.h"
#include "compiler/backend/oozie/oozie.h"
#include "compiler/backend/plan/plan_writer.h"
#include "compiler/backend/systemd/systemd.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/cli/report.h"
#include "compiler/driver/compile.h"

namespace pwc::cli {
namespace {

namespace fs = std::filesystem;

// The output of such a target is a folder.
struct Target {
  std::string_view name;
  std::string_view title;
  backend::BackEnd generate;
};

const std::vector<Target>& folder_targets() {
  static const std::vector<Target> targets{
      {"oozie", "Oozie", backend::oozie::generate},
      {"systemd", "systemd", backend::systemd::generate},
      {"airflow", "Airflow", backend::airflow::generate},
  };
  return targets;
}

// Unless a name is given, the path `pipelines/` gives the name `pipelines`.
std::string output_name(const Options& options) {
  if (!options.name.empty()) {
    return options.name;
  }

  const source::FileSystem& file_system = *options.sources.file_system;
  const fs::path path = project::normal_path(options.sources.paths.front(), file_system);
  return file_system.is_folder(path) ? path.filename() : path.stem();
}

fs::path output_path(const Options& options, const std::string& suffix) {
  return options.output.empty() ? fs::path(output_name(options) + suffix) : options.output;
}

driver::Checks checks_of(const Options& options) {
  return options.no_check ? driver::Checks::Skip : driver::Checks::Run;
}

// Encoding takes about as long as the checks, so it runs beside them unless it is sure to be
// wasted.
std::future<std::string> start_encoding(const driver::Compilation& compilation) {
  const bool is_promising = compilation.can_be_checked && !compilation.reported.has_errors();
  return std::async(is_promising ? std::launch::async : std::launch::deferred, backend::encode_plan,
                    std::cref(compilation.program->plan()));
}

void report_written(const fs::path& output, const plan::Plan& plan) {
  write_message(fmt::format("wrote {}: {}, {} to {}, time zone {}\n", output.string(),
                            counted_jobs(plan), time::format_date(plan.dates.first),
                            time::format_date(plan.dates.last), plan.zone.name()));
}

Exit build_plan(const Options& options) {
  const fs::path output = output_path(options, ".plan");
  if (project::is_source(output) || output.extension() == ".toml") {
    throw Failure(
        fmt::format("`{}` is named like a source, so no plan is written there", output.string()));
  }

  driver::Compilation compilation = driver::translate(options.sources, options.compiler);
  std::future<std::string> bytes = start_encoding(compilation);
  driver::conclude(compilation, checks_of(options));

  report_findings(compilation, options.is_verbose);
  if (compilation.has_errors()) {
    return Exit::BadInput;
  }

  backend::write_plan_file(bytes.get(), output);
  report_written(output, compilation.program->plan());
  return Exit::Fine;
}

// The back end's findings are added to the compilation's.
backend::GeneratedFiles run_back_end(const Target& target, const Options& options,
                                     driver::Compilation& compilation) {
  diagnostics::Diagnostics found;
  const lower::Jobs jobs = lower::lower_jobs(*compilation.program);
  backend::GeneratedFiles files =
      target.generate({target.title, output_name(options), *compilation.program, jobs,
                       compilation.project.settings, found, backend::encode_plan});

  driver::add_findings(compilation, found);
  return files;
}

// Generated files are passed over in the folders below a PATH, but not in the PATH itself.
void require_apart_from_sources(const fs::path& output, const backend::GeneratedFiles& files,
                                const project::Inputs& inputs) {
  const auto is_output = [&](const fs::path& folder) {
    std::error_code missing;
    return fs::equivalent(folder, output, missing);
  };
  const auto looks_like_source = [](const backend::GeneratedFile& file) {
    return project::is_source(file.path);
  };

  if (std::ranges::any_of(inputs.search_folders, is_output) &&
      std::ranges::any_of(files, looks_like_source)) {
    throw Failure(
        fmt::format("`{}` holds the sources, so the next build would read the output too\n"
                    "help: choose another folder with -o; one below it will do",
                    output.string()));
  }
}

void write_own_folder(const backend::GeneratedFiles& files, const plan::Plan& plan,
                      const fs::path& output, const Options& options) {
  const project::Owner owner = backend::owner_of(plan, output_name(options));
  std::vector<fs::path> sources = options.sources.paths;
  for (fs::path& path : sources) {
    path = project::normal_path(path, *options.sources.file_system);
  }

  if (!options.replaces_project) {
    backend::require_own_folder(output, owner, sources);
  }
  backend::write_folder(files, owner, output);
  backend::record_sources(output, sources);
}

Exit build_folder(const Target& target, const Options& options) {
  driver::Options compiler = options.compiler;
  compiler.keeps_oozie_sources = target.name == "oozie";

  driver::Compilation compilation = driver::compile(options.sources, checks_of(options), compiler);
  backend::GeneratedFiles files;
  if (!compilation.has_errors()) {
    files = run_back_end(target, options, compilation);
  }

  report_findings(compilation, options.is_verbose);
  if (compilation.has_errors()) {
    return Exit::BadInput;
  }

  const fs::path output = output_path(options, "-" + options.target);
  require_apart_from_sources(output, files, compilation.project.inputs);
  write_own_folder(files, compilation.program->plan(), output, options);
  report_written(output, compilation.program->plan());
  return Exit::Fine;
}

}  // namespace

std::vector<std::string> target_names() {
  std::vector<std::string> names{"plan"};
  for (const Target& target : folder_targets()) {
    names.emplace_back(target.name);
  }
  return names;
}

Exit build(const Options& options) {
  const auto target = std::ranges::find(folder_targets(), options.target, &Target::name);
  return target == folder_targets().end() ? build_plan(options) : build_folder(*target, options);
}

}  // namespace pwc::cli
