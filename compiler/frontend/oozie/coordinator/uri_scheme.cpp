#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/diagnostics/rules/oozie.h"
#include "compiler/frontend/oozie/coordinator/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// A server accepts only the first three unless it is set up for more, as those that have others
// are.
constexpr auto known_schemes = std::to_array<std::string_view>(
    {"hdfs", "hftp", "webhdfs", "hcat",   "file", "viewfs", "swebhdfs", "har",   "ftp",  "sftp",
     "s3",   "s3a",  "s3n",     "gs",     "wasb", "wasbs",  "abfs",     "abfss", "adl",  "oss",
     "cosn", "obs",  "swift",   "maprfs", "o3fs", "ofs",    "alluxio",  "dbfs",  "http", "https"});

}  // namespace

void check_uri_scheme(const Dataset& dataset, Reader& reader) {
  const std::string scheme(scheme_of(dataset.uri_template.word()));
  const project::Settings& settings = reader.session().context.settings;

  const auto is_mounted = [&](const plan::Mount& mount) {
    return scheme_of(mount.prefix) == scheme;
  };
  if (scheme.empty() || std::ranges::find(known_schemes, scheme) != known_schemes.end() ||
      std::ranges::any_of(settings.mounts, is_mounted) ||
      std::ranges::count(settings.probes, scheme, &plan::NamedCommand::name) > 0) {
    return;
  }

  // The scheme usually comes from one property that many datasets share.
  Written culprit = dataset.uri_template;
  for (const Written::Source& source : culprit.sources) {
    if (scheme_of(source.value) == scheme) {
      culprit.value.text = source.value;
    }
  }

  reader
      .report(diagnostics::rules::uri_scheme, culprit,
              fmt::format("`{}` is not the scheme of a file system that Oozie knows", scheme))
      .note("Oozie accepts the job, and fails it when it makes the first action");
}

}  // namespace pwc::frontend::oozie::coordinator
