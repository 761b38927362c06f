#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/file_changes.h"
#include "compiler/cli/init_existing.h"
#include "compiler/cli/output.h"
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

// The new pwc.toml would take the place of the settings that the jobs there have.
void require_no_project(const std::filesystem::path& folder) {
  const source::FileSystem& disk = *source::disk();
  const std::filesystem::path path = project::normal_path(folder, disk);
  const auto settings = project::nearest_settings_file(path, disk);
  if (!settings) {
    return;
  }

  const std::string shown = settings->lexically_proximate(std::filesystem::current_path());
  if (settings->parent_path() == path) {
    throw Failure(fmt::format("`{}` is there already, so nothing was written", shown));
  }
  throw Failure(
      fmt::format("`{}` is in the project of `{}`, so nothing was written\n"
                  "help: choose a new folder outside it",
                  folder.string(), shown));
}

// A new repository has nothing but names like `.git`.
bool is_in_use(const std::filesystem::path& folder) {
  return std::ranges::any_of(source::disk()->list(folder).entries,
                             [](const source::FolderEntry& entry) {
                               return !entry.path.filename().native().starts_with('.');
                             });
}

}  // namespace

Exit init(const Options& options) {
  const std::filesystem::path& folder = options.folder;
  require_no_project(folder);

  if (is_in_use(folder)) {
    init_existing(folder, options.compiler);
    return Exit::Fine;
  }

  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw Failure(fmt::format("cannot make the folder `{}`: {}", folder.string(), error.message()));
  }

  for (const SampleFile& file : sample_files) {
    const std::filesystem::path path = folder / file.name;
    make_changes({{.path = path, .after = std::string(file.text)}});
    write_message(fmt::format("wrote {}\n", path.lexically_normal().string()));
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
