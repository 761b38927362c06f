#include "runtime/support/uri.h"

#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

namespace pwc::support {
namespace {

bool may_be_in_scheme(char byte) {
  return absl::ascii_isalnum(byte) || byte == '+' || byte == '-' || byte == '.';
}

std::string normal_origin(const Uri& uri) {
  constexpr std::string_view default_hdfs_port = ":8020";

  std::string scheme = scheme_of(uri.origin + "/");
  std::string server = absl::AsciiStrToLower(std::string(uri.server()));

  if (scheme.empty() || (scheme == "file" && (server.empty() || server == "localhost"))) {
    return "";
  }
  if (scheme == "hdfs" && server.ends_with(default_hdfs_port)) {
    server.resize(server.size() - default_hdfs_port.size());
  }

  // Each pair names two clients, or a client with TLS and without, that reach the same objects.
  if (scheme == "s3a" || scheme == "s3n" || scheme == "abfss" || scheme == "wasbs") {
    scheme.pop_back();
  }
  return absl::StrCat(scheme, "://", server);
}

std::string normal_path(const std::string& path) {
  std::vector<std::string> parts;

  for (const auto part : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != ".") {
      parts.emplace_back(part);
    }
  }
  return absl::StrCat(path.starts_with('/') ? "/" : "", absl::StrJoin(parts, "/"));
}

// Hive ignores the case of names, and the keys of a partition may stand in any order.
std::string normal_table_path(const std::string& path) {
  const std::size_t start = path.rfind('/') + 1;
  std::vector<std::string> pairs = absl::StrSplit(path.substr(start), ';', absl::SkipEmpty());

  for (std::string& pair : pairs) {
    const std::string key = pair.substr(0, pair.find('='));
    pair.replace(0, key.size(), absl::AsciiStrToLower(key));
  }

  std::ranges::sort(pairs);
  return absl::AsciiStrToLower(path.substr(0, start)) + absl::StrJoin(pairs, ";");
}

}  // namespace

std::string scheme_of(std::string_view uri) {
  const std::string scheme(uri.begin(), std::ranges::find_if_not(uri, may_be_in_scheme));
  const bool is_scheme =
      absl::ascii_isalpha(scheme[0]) && uri.substr(scheme.size()).starts_with(":/");
  return is_scheme ? absl::AsciiStrToLower(scheme) : "";
}

bool is_uri(std::string_view text) {
  return !scheme_of(text).empty();
}

std::string_view Uri::server() const {
  const std::size_t slashes = origin.find("//");
  return slashes == std::string::npos ? "" : std::string_view(origin).substr(slashes + 2);
}

Uri split_uri(std::string_view uri) {
  const std::size_t scheme_size = scheme_of(uri).size();
  std::size_t start = scheme_size == 0 ? 0 : scheme_size + 1;

  if (scheme_size > 0 && uri.substr(start).starts_with("//")) {
    start = std::min(uri.find('/', start + 2), uri.size());
  }
  return {std::string(uri.substr(0, start)), std::string(uri.substr(start))};
}

std::string file_system_of(std::string_view name_node) {
  if (name_node.empty() || name_node.starts_with('/')) {
    return "";
  }
  if (!is_uri(name_node)) {
    return "hdfs://" + std::string(name_node.substr(0, name_node.find('/')));
  }
  return scheme_of(name_node) + "://" + std::string(split_uri(name_node).server());
}

std::string on_name_node(std::string_view path, std::string_view name_node) {
  const std::string file_system = file_system_of(name_node);
  const Uri uri = split_uri(path);

  const bool leaves_it_out = uri.origin.empty() || (uri.server().empty() && !file_system.empty() &&
                                                    scheme_of(path) == scheme_of(file_system));
  return leaves_it_out && uri.path.starts_with('/') ? file_system + uri.path : std::string(path);
}

std::string normal_uri(std::string_view uri) {
  const Uri parts = split_uri(uri);
  const std::string origin = normal_origin(parts);
  const std::string path = normal_path(parts.origin.empty() ? parts.path : "/" + parts.path);
  return origin + (origin.starts_with("hcat:") ? normal_table_path(path) : path);
}

}  // namespace pwc::support
