#include "compiler/frontend/oozie/submission/deployed_path.h"

#include <absl/strings/str_replace.h>

#include "compiler/frontend/oozie/submission/configuration.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie {
namespace {

std::string without_placeholders(std::string_view text) {
  std::string plain;

  for (Placeholder next = find_placeholder(text); next.is_found(); next = find_placeholder(text)) {
    plain.append(text.substr(0, next.begin)).append("?");
    text.remove_prefix(next.end);
  }
  return plain.append(text);
}

bool agree_if_given(std::string_view one, std::string_view other) {
  return one.empty() || other.empty() || one == other;
}

}  // namespace

DeployedPath DeployedPath::parse(std::string_view uri) {
  const std::string plain = without_placeholders(uri);
  const std::string normal = support::normal_uri(support::is_uri(plain) ? plain : "/" + plain);
  const support::Uri parts = support::split_uri(normal);

  // The normal spelling of a local file has lost its scheme.
  return {support::scheme_of(parts.origin.empty() ? plain : normal), std::string(parts.server()),
          parts.path == "/" ? "" : parts.path};
}

bool DeployedPath::may_share_file_system_with(const DeployedPath& other) const {
  return agree_if_given(scheme, other.scheme) && agree_if_given(server, other.server);
}

std::string DeployedPath::shown() const {
  const bool goes_without_saying = scheme.empty() || (scheme == "hdfs" && server.empty());
  const std::string origin = goes_without_saying ? "" : scheme + "://" + server;

  // Only the user's name can be unknown in a job that compiles.
  return origin + (path.empty() ? "/" : absl::StrReplaceAll(path, {{"?", "${user.name}"}}));
}

}  // namespace pwc::frontend::oozie
