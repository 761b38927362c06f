#include "runtime/plan/schemes.h"

#include <algorithm>
#include <array>
#include <string>

#include "runtime/support/uri.h"

namespace pwc::plan {
namespace {

// `http` and `https` are left out, since Hadoop takes every such path to exist.
constexpr auto hadoop_schemes = std::to_array<std::string_view>(
    {"hdfs",  "webhdfs", "swebhdfs", "hftp", "hsftp", "viewfs", "har", "maprfs",
     "o3fs",  "ofs",     "alluxio",  "dbfs", "abfs",  "abfss",  "adl", "wasb",
     "wasbs", "oss",     "cosn",     "obs",  "swift", "ftp",    "sftp"});

}  // namespace

std::optional<DataClient> client_of(std::string_view scheme) {
  if (std::ranges::find(hadoop_schemes, scheme) != hadoop_schemes.end()) {
    return DataClient::Hadoop;
  }
  if (scheme == "s3" || scheme == "s3a" || scheme == "s3n") {
    return DataClient::S3;
  }
  if (scheme == "gs") {
    return DataClient::Gs;
  }
  if (scheme == "hcat") {
    return DataClient::Hcat;
  }
  return std::nullopt;
}

bool can_look_for(std::string_view start, std::span<const Mount> mounts,
                  std::span<const NamedCommand> probes) {
  const std::string scheme = support::scheme_of(start);
  if (scheme.empty() || scheme == "file" || client_of(scheme) ||
      std::ranges::find(probes, scheme, &NamedCommand::name) != probes.end()) {
    return true;
  }

  // A prefix that is longer than the text may still cover what follows it.
  const std::string normal_start = support::normal_uri(start);
  return std::ranges::any_of(mounts, [&](const Mount& mount) {
    const std::string prefix = support::normal_uri(mount.prefix);
    return support::scheme_of(prefix) == scheme &&
           (prefix.ends_with(":///") || normal_start.starts_with(prefix) ||
            prefix.starts_with(normal_start));
  });
}

}  // namespace pwc::plan
