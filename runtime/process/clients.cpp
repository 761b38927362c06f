#include "runtime/process/clients.h"

#include <stdexcept>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

namespace pwc::process {
namespace {

constexpr std::size_t hdfs_batch_size = 200;

std::vector<std::string> lines_of(const std::string& text) {
  return absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipEmpty());
}

std::string without_final_slash(std::string path) {
  while (path.ends_with('/') && !path.ends_with(":///")) {
    path.pop_back();
  }
  return path;
}

std::string unchanged(const std::string& path) {
  return path;
}

// A project's own probe answers as `test -e` does.
std::optional<bool> read_exit_code(const std::string& /*path*/, const HelperResult& result) {
  if (const int code = result.exit_code.value_or(-1); code == 0 || code == 1) {
    return code == 0;
  }
  return std::nullopt;
}

// `-test -e` exits with 1 for an error too, and starts a JVM for each path. `-ls -d` lists each
// path that is there, and names each that is not.
std::optional<bool> read_hdfs(const std::string& argument, const HelperResult& result) {
  if (result.exit_code == 0) {
    return true;
  }
  if (absl::StrContains(result.errors, "`" + argument + "': No such file or directory")) {
    return false;
  }

  std::string listed = " " + argument;
  std::erase(listed, '\\');
  return absl::StrContains(result.output, listed + "\n") ? std::optional(true) : std::nullopt;
}

std::string s3_argument(const std::string& path) {
  return "s3" + without_final_slash(path).substr(path.find(':'));
}

// `aws s3 ls` lists whatever starts with the key, as `DATE TIME SIZE NAME` or `PRE NAME/`. When
// that is nothing it exits with 1 and says nothing.
std::optional<bool> read_s3(const std::string& argument, const HelperResult& result) {
  if (result.exit_code == 1 && lines_of(result.errors).empty()) {
    return false;
  }
  if (result.exit_code != 0) {
    return std::nullopt;
  }

  const std::size_t last_slash = argument.rfind('/');
  const bool is_bucket = last_slash < std::string_view("s3://").size();
  const std::string name = argument.substr(last_slash + 1);

  for (const std::string& line : lines_of(result.output)) {
    const std::vector<std::string> words = absl::StrSplit(line, ' ', absl::SkipEmpty());
    const std::vector<std::string> wanted = absl::StrSplit(name, ' ', absl::SkipEmpty());
    const bool is_folder = !words.empty() && words.front() == "PRE";

    if (words.size() == wanted.size() + (is_folder ? 1 : 3) &&
        line.ends_with(" " + name + (is_folder ? "/" : ""))) {
      return true;
    }
  }
  return is_bucket;
}

std::string gs_argument(const std::string& path) {
  if (path.find_first_of("*?[]") != std::string::npos) {
    throw std::invalid_argument("gcloud would take it for a pattern");
  }
  return path;
}

std::optional<bool> read_gs(const std::string& /*argument*/, const HelperResult& result) {
  if (result.exit_code == 0) {
    return true;
  }
  return absl::StrContains(result.errors, "matched no objects") ? std::optional(false)
                                                                : std::nullopt;
}

std::vector<std::string> with_arguments(std::vector<std::string> words,
                                        std::initializer_list<const char*> more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

}  // namespace

std::string hdfs_argument(const std::string& path) {
  std::string escaped;
  for (const char byte : without_final_slash(path)) {
    escaped += absl::StrContains("\\*?[]{}", byte) ? std::string{'\\', byte} : std::string{byte};
  }
  return escaped;
}

std::optional<Client> client_for(const plan::Plan& plan, std::string_view scheme) {
  if (const std::vector<std::string>* words = find_command(plan.probes, scheme)) {
    return Client{*words, 1, unchanged, read_exit_code};
  }

  if (scheme.ends_with("hdfs") || scheme == "hftp" || scheme == "viewfs") {
    return Client{with_arguments(program_words(plan, "hdfs"), {"dfs", "-ls", "-d"}),
                  hdfs_batch_size, hdfs_argument, read_hdfs};
  }
  if (scheme == "s3" || scheme == "s3a" || scheme == "s3n") {
    return Client{with_arguments(program_words(plan, "aws"), {"s3", "ls"}), 1, s3_argument,
                  read_s3};
  }
  if (scheme == "gs") {
    return Client{with_arguments(program_words(plan, "gcloud"), {"storage", "ls"}), 1, gs_argument,
                  read_gs};
  }
  return std::nullopt;
}

}  // namespace pwc::process
