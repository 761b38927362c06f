#include "compiler/cli/patriot.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>

#include <absl/strings/str_join.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#include "compiler/backend/plan/plan_writer.h"
#include "compiler/checks/rules.h"
#include "compiler/cli/output.h"
#include "compiler/cli/report.h"
#include "compiler/cli/runtime_process.h"
#include "compiler/cli/scratch_folder.h"
#include "compiler/cli/selection.h"
#include "compiler/driver/accepted.h"
#include "compiler/driver/compile.h"

namespace pwc::cli {
namespace {

using Arguments = std::vector<std::string>;

// The command line outweighs the file. A password goes through the environment, which other users
// cannot read.
Arguments runtime_command(std::string command, const Options& options, const PatriotIni& config) {
  Arguments arguments{std::move(command)};

  // The store is always named, or `pwc-run` would read a file of its own choice.
  const std::string store = options.store.empty()
                                ? config.store().value_or(std::string(terminal::usual_store))
                                : options.store;
  arguments.push_back("--store=" + store);

  const std::string password = config.password();
  if (store.starts_with("mysql://") && !password.empty()) {
    ::setenv("PWC_MYSQL_PASSWORD", password.c_str(), /*replace=*/0);
  }

  arguments.insert(arguments.end(), options.run_arguments.begin(), options.run_arguments.end());
  return arguments;
}

bool has_option(const Arguments& arguments, std::string_view name) {
  return std::ranges::find(arguments, name) != arguments.end();
}

bool has_unresolved_product(const driver::Compilation& compilation) {
  return std::ranges::any_of(compilation.findings, [](const diagnostics::Diagnostic& finding) {
    return finding.rule == &diagnostics::rules::unresolved_product;
  });
}

// The worker keeps its file locked, and empties it once it has been asked to stop.
Exit stop_worker(const std::string& name, const std::filesystem::path& pid_file) {
  const int file = ::open(pid_file.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0 && errno != ENOENT) {
    throw Failure(fmt::format("cannot read `{}`: {}", pid_file.string(), std::strerror(errno)));
  }

  const bool is_running = file >= 0 && ::flock(file, LOCK_SH | LOCK_NB) != 0;
  ::close(file);

  pid_t process = 0;
  std::ifstream(pid_file) >> process;

  if (!is_running) {
    write_message(fmt::format("the worker `{}` is not running\n", name));
  } else if (process <= 0 || ::kill(process, SIGTERM) == 0) {
    write_message(fmt::format("the worker `{}` stops once its running jobs have ended\n", name));
  } else {
    throw Failure(fmt::format("cannot stop the worker `{}`, which runs as {}: {}", name, process,
                              std::strerror(errno)));
  }
  return Exit::Fine;
}

}  // namespace

// The option must be the same for each checkout of the project.
std::string part_option(const Options& options, const project::Settings& settings) {
  const bool has_fixed_root = options.sources.file_system->exists(settings.root / "pwc.toml");
  std::set<std::string> paths;

  for (const std::filesystem::path& given : options.sources.paths) {
    const std::filesystem::path path =
        (std::filesystem::absolute(given) / "").lexically_normal().parent_path();
    paths.insert(has_fixed_root ? path.lexically_relative(settings.root) : path.filename());
  }

  // The paths together may be too long for one argument.
  const std::string all = absl::StrJoin(paths, ":");
  return fmt::format("--part={:016x}", XXH64(all.data(), all.size(), 0));
}

PatriotIni read_config(const Options& options, const std::string& section) {
  const std::filesystem::path usual = terminal::usual_patriot_ini;
  if (options.config.empty() && !std::filesystem::exists(usual)) {
    return {};
  }

  const std::filesystem::path path = options.config.empty() ? usual : options.config;
  PatriotIni config(path, section);

  if (const std::vector<std::string> keys = meaningless_keys(config); !keys.empty()) {
    write_message(fmt::format("note: these keys of {} mean nothing to pwc: {}\n", path.string(),
                              absl::StrJoin(keys, ", ")));
  }
  return config;
}

Exit validate(const Options& options) {
  read_config(options, "validator");
  if (!options.dates.empty()) {
    parse_dates_argument(options.dates);
  }

  project::Request request = options.sources;
  request.is_only_checked = true;

  driver::Compilation compilation = driver::compile(request, driver::Checks::Run, options.compiler);
  const driver::Hidden hidden = driver::hide_accepted(compilation);
  auto& findings = compilation.findings;

  const auto error =
      std::ranges::find(findings, diagnostics::Severity::Error, &diagnostics::Diagnostic::severity);
  if (options.stops_at_first && error != findings.end()) {
    findings.erase(error + 1, findings.end());
  }

  report_findings(compilation);
  if (compilation.has_errors()) {
    return Exit::BadInput;
  }

  write_message(fmt::format("no {}errors in {}, on any date\n", hidden.known > 0 ? "new " : "",
                            counted_jobs(compilation.program->plan())));
  return Exit::Fine;
}

Exit register_runs(const Options& options) {
  const time::DateRange dates = parse_dates_argument(options.dates);
  Arguments arguments = runtime_command("register", options, read_config(options, "register"));

  const driver::Compilation compilation = driver::compile(
      options.sources, options.no_check ? driver::Checks::Skip : driver::Checks::Run,
      options.compiler);
  report_findings(compilation);
  if (compilation.has_errors()) {
    if (has_unresolved_product(compilation)) {
      write_message(
          "help: if other files make those products, name the whole project and choose with "
          "--filter,\n      or pass --no-check to rely on the jobs that are registered already\n");
    }
    return Exit::BadInput;
  }
  require_compiled(compilation.program->plan(), dates);

  const ScratchFolder scratch;
  const std::string plan_file = scratch.file("register.plan");
  backend::write_plan(compilation.program->plan(), plan_file);

  arguments.insert(arguments.end(),
                   {plan_file, options.dates, options.keeps_state ? "--known-only" : "--reset",
                    part_option(options, compilation.project.settings)});
  return call_runtime(std::move(arguments));
}

Exit worker(const Options& options) {
  const PatriotIni config = read_config(options, "worker");

  std::string name = options.worker_name.empty() ? config["worker_name"] : options.worker_name;
  name = name.empty() ? "default" : name;
  const std::string stem = worker_folder(config) / ("pwc-worker_" + name);
  if (options.action == "stop") {
    return stop_worker(name, stem + ".pid");
  }

  Arguments arguments = runtime_command("worker", options, config);
  arguments.push_back("--pid-file=" + stem + ".pid");
  if (!options.is_foreground) {
    arguments.push_back("--detach=" + stem + ".log");
  }

  if (!has_option(arguments, "--node")) {
    for (const std::string& node : worker_nodes(config)) {
      arguments.push_back("--node=" + node);
    }
  }
  if (const std::string folder = config["patriot.tmp.dir"];
      !folder.empty() && !has_option(arguments, "--log-dir")) {
    arguments.push_back("--log-dir=" + folder);
  }

  for (const auto& [variable, value] : worker_environment(config)) {
    ::setenv(variable.c_str(), value.c_str(), /*replace=*/0);
  }
  become_runtime(std::move(arguments));
}

Exit job(const Options& options) {
  Arguments arguments = runtime_command(options.action == "delete" ? "delete" : "upstream", options,
                                        read_config(options, "job"));
  arguments.insert(arguments.end(), options.ids.begin(), options.ids.end());
  return call_runtime(std::move(arguments));
}

}  // namespace pwc::cli
