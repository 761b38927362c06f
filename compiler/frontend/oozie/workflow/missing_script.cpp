#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::workflow {

// Many projects put their scripts beside the workflow only when they deploy it. So an absent one
// counts only where others of its kind are kept, or one of nearly its name.
void check_missing_script(const EvaluatedText& path, const std::filesystem::path& folder,
                          ApplicationReader& reader) {
  const std::string name = path.word().substr(0, path.word().find('#'));
  if (!path.value.is_constant() || name.empty() || name.find("${") != std::string::npos) {
    return;
  }

  const Resolution resolution =
      reader.loader().locate(reference_to(name, "", folder, reader.configuration));
  const std::string shown = reader.loader().shown_path(resolution.file);

  // Nothing else would tell that the plan lacks the file. A link that is a source has its error.
  if (resolution.kind == Resolution::Kind::Outside && !shown.starts_with("../") &&
      !project::is_source(resolution.file)) {
    reader
        .report(diagnostics::rules::missing_script, path,
                fmt::format("`{}` is a link out of the project, so it is not read", shown))
        .help("put the file itself there, or deploy it, since a run fetches it from the cluster");
    return;
  }

  const std::filesystem::path kind = resolution.file.extension();
  const source::FileSystem& file_system = reader.loader().context.file_system();
  if (resolution.kind != Resolution::Kind::Missing || kind.empty() || kind == ".jar" ||
      file_system.exists(resolution.file)) {
    return;
  }

  std::vector<std::string> alike;
  for (const source::FolderEntry& entry : file_system.list(resolution.file.parent_path()).entries) {
    reader.budget().spend(cost::value);
    if (entry.path.extension() == kind || entry.path.stem() == resolution.file.stem()) {
      alike.push_back(entry.path.filename());
    }
  }

  // Every application's folder has XML and properties in it.
  const auto near = support::near_match(resolution.file.filename().native(), alike);
  const bool keeps_kind = kind != ".xml" && kind != ".properties" && is_relative(name) &&
                          std::ranges::any_of(alike, [&](const std::string& other) {
                            return other.ends_with(kind.native());
                          });
  if (!near && !keeps_kind) {
    return;
  }

  diagnostics::Diagnostic& found = reader.report(diagnostics::rules::missing_script, path,
                                                 fmt::format("there is no file `{}`", shown));
  if (near) {
    found.suggest(resolution.file.filename(), *near);
  } else {
    found.help("add the file, or correct its name");
  }
}

}  // namespace pwc::frontend::oozie::workflow
