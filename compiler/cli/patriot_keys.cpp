#include "compiler/cli/patriot_keys.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "runtime/plan/hook_settings.h"

namespace pwc::cli {
namespace {

constexpr std::string_view slack_prefix = "slack.notification.";
constexpr std::string_view slack_suffix = ".url";

bool is_slack_key(std::string_view key) {
  return key.size() > slack_prefix.size() + slack_suffix.size() && key.starts_with(slack_prefix) &&
         key.ends_with(slack_suffix);
}

std::string slack_variable(std::string_view key) {
  key.remove_prefix(slack_prefix.size());
  key.remove_suffix(slack_suffix.size());
  return plan::slack_variable(key);
}

}  // namespace

std::vector<std::string> worker_nodes(const PatriotIni& ini) {
  const std::vector<std::string> names = absl::StrSplit(ini["nodes"], ',', absl::SkipWhitespace());

  std::vector<std::string> nodes;
  for (std::string name : names) {
    absl::StripAsciiWhitespace(&name);
    const std::string type = ini.required("node." + name + ".type", "nodes");
    const std::string threads = ini.required("node." + name + ".threads", "nodes");

    if (type != "any" && type != "own") {
      ini.refuse("node." + name + ".type", "is neither any nor own");
    }
    if (int count = 0; !absl::SimpleAtoi(threads, &count) || count < 0) {
      ini.refuse("node." + name + ".threads", "is not a whole number");
    }
    nodes.push_back(fmt::format("{}={}:{}", name, threads, type));
  }
  return nodes;
}

std::map<std::string, std::string> worker_environment(const PatriotIni& ini) {
  std::map<std::string, std::string> variables;

  for (const std::string& key : ini.keys()) {
    if (is_slack_key(key)) {
      variables[slack_variable(key)] = ini[key];
    } else if (key == "admin_user") {
      variables["PWC_MAIL_FROM"] = ini[key];
    }
  }
  return variables;
}

std::filesystem::path worker_folder(const PatriotIni& ini) {
  if (ini.path().empty()) {
    return ".pwc";
  }

  const std::filesystem::path folder =
      project::normal_path(ini.path(), *source::disk()).parent_path();
  return (folder.filename() == "config" ? folder.parent_path() : folder) / "run";
}

std::vector<std::string> meaningless_keys(const PatriotIni& ini) {
  constexpr std::array<std::string_view, 12> known{"admin_user",
                                                   "jobstore.root.adapter",
                                                   "jobstore.root.class",
                                                   "jobstore.root.host",
                                                   "jobstore.root.database",
                                                   "jobstore.root.lease",
                                                   "jobstore.root.port",
                                                   "jobstore.root.password",
                                                   "jobstore.root.username",
                                                   "nodes",
                                                   "patriot.tmp.dir",
                                                   "worker_name"};

  std::vector<std::string> keys;
  for (const std::string& key : ini.keys()) {
    const bool is_of_node =
        key.starts_with("node.") && (key.ends_with(".type") || key.ends_with(".threads"));
    if (!is_of_node && !is_slack_key(key) && std::ranges::find(known, key) == known.end()) {
      keys.push_back(key);
    }
  }
  return keys;
}

}  // namespace pwc::cli
