#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/driver/compile.h"
#include "compiler/inspect/run_formats.h"
#include "embedded/sample_jobs.h"
#include "embedded/sample_settings.h"

namespace pwc::cli {
namespace {

struct SampleFile {
  std::string_view name;
  std::string_view text;
};

constexpr std::array sample_files{SampleFile{"pwc.toml", embedded::sample_settings},
                                  SampleFile{"daily.pbc", embedded::sample_jobs}};

void write_sample_file(const std::filesystem::path& path, std::string_view text) {
  std::ofstream stream(path, std::ios::binary);
  stream << text;
  stream.close();

  if (!stream) {
    throw Failure(fmt::format("cannot write `{}`: {}", path.string(), std::strerror(errno)));
  }
  write_message(fmt::format("wrote {}\n", path.lexically_normal().string()));
}

// The new pwc.toml would take the place of the settings that the jobs there have, and the sample
// jobs would run with them.
void require_no_project(const std::filesystem::path& folder) {
  const auto refuse = [&](const std::string& reason) {
    throw Failure(
        fmt::format("`{}` {}, so nothing was written\nhelp: choose a new folder outside it",
                    folder.string(), reason));
  };

  const source::FileSystem& disk = *source::disk();
  if (const auto settings =
          project::nearest_settings_file(project::normal_path(folder, disk), disk)) {
    refuse(fmt::format("is in the project of `{}`",
                       settings->lexically_proximate(std::filesystem::current_path()).string()));
  }

  if (disk.is_folder(folder)) {
    const driver::Compilation found = driver::translate({.paths = {folder}});
    if (found.program->plan().jobs.size() > 0 || !found.program->is_complete()) {
      refuse("holds jobs already");
    }
  }
}

}  // namespace

Exit init(const Options& options) {
  const std::filesystem::path& folder = options.folder;
  std::error_code error;

  for (const SampleFile& file : sample_files) {
    if (std::filesystem::exists(std::filesystem::symlink_status(folder / file.name, error))) {
      throw Failure(fmt::format("`{}` is there already, so nothing was written",
                                (folder / file.name).lexically_normal().string()));
    }
  }

  require_no_project(folder);

  std::filesystem::create_directories(folder, error);
  if (error) {
    throw Failure(fmt::format("cannot make the folder `{}`: {}", folder.string(), error.message()));
  }

  for (const SampleFile& file : sample_files) {
    write_sample_file(folder / file.name, file.text);
  }

  write_message(
      fmt::format("\nTry it:\n"
                  "  pwc check {0}\n"
                  "  pwc execute 2015-04-01 {0}\n"
                  "  cat out/2015-04-01/report.txt\n",
                  inspect::shell_word(folder.string())));
  return Exit::Fine;
}

}  // namespace pwc::cli
