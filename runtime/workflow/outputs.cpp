#include "runtime/workflow/outputs.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <absl/strings/str_split.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/mounts.h"
#include "runtime/plan/schemes.h"
#include "runtime/support/uri.h"
#include "runtime/workflow/file_change.h"

namespace pwc::workflow {
namespace {

// Two partitions of a table share rows unless they give one key different values.
bool share_rows(const std::string& one, const std::string& other) {
  constexpr std::size_t keys_position = 5;
  std::vector<std::string> first = absl::StrSplit(one, '/');
  std::vector<std::string> second = absl::StrSplit(other, '/');
  first.resize(keys_position + 1);
  second.resize(keys_position + 1);

  std::map<std::string, std::string> values;
  for (const auto pair :
       absl::StrSplit(first.back() + ";" + second.back(), ';', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> entry = absl::StrSplit(pair, absl::MaxSplits('=', 1));
    if (values.insert(entry).first->second != entry.second) {
      return false;
    }
  }
  return std::equal(first.begin(), first.begin() + keys_position, second.begin());
}

bool share_data(const std::string& one, const std::string& other) {
  if (one.starts_with("hcat:")) {
    return share_rows(one, other);
  }
  return one == other || one.starts_with(other + "/") || other.starts_with(one + "/");
}

// The places are dataset instances and their flags.
class Places {
 public:
  Places(const plan::Action& action, const std::vector<plan::Mount>& mounts)
      : name_node_(action.name_node), mounts_(mounts) {}

  void add(const std::string& uri, const std::string& done_flag) {
    instances_.merge(names_of(uri));
    flags_.merge(names_of(plan::flag_path(uri, done_flag)));
  }

  // The result is whether to remove the output would take one of the flags, or any of the data.
  bool would_lose(const OldOutput& output) const {
    return std::ranges::any_of(names_of(output.uri), [&](const std::string& name) {
      return output.is_flag ? flags_.contains(name) : overlaps(name);
    });
  }

 private:
  bool overlaps(const std::string& name) const {
    return std::ranges::any_of(
        instances_, [&](const std::string& instance) { return share_data(name, instance); });
  }

  // A mount and a `file:` URI may name one folder, and a mounted folder lies in one that is not.
  std::set<std::string> names_of(const std::string& written) const {
    const std::string uri = support::on_name_node(written, name_node_);
    std::set<std::string> names{support::normal_uri(uri)};

    if (const std::optional<std::string> here = plan::local_path(mounts_, uri)) {
      const std::filesystem::path path = std::filesystem::current_path() / *here;
      std::error_code unreadable;
      const std::filesystem::path real = std::filesystem::weakly_canonical(path, unreadable);
      names.insert(support::normal_uri(unreadable ? path.native() : real.native()));
    }
    return names;
  }

  const std::string& name_node_;
  const std::vector<plan::Mount>& mounts_;
  std::set<std::string> instances_;
  std::set<std::string> flags_;
};

std::vector<std::string> instances_of(const plan::Event& input,
                                      const plan::Expressions& expressions, const plan::Run& run,
                                      const el::RunFacts& facts) {
  std::vector<std::string> uris = plan::render(expressions, input.uris, run.moment);

  if (const auto found = facts.found_uris.find(expressions.strings[input.name]);
      found != facts.found_uris.end()) {
    for (const std::string& list : found->second) {
      std::ranges::copy(std::vector<std::string>(absl::StrSplit(list, ',', absl::SkipEmpty())),
                        std::back_inserter(uris));
    }
  }
  return uris;
}

std::string reason_to_keep(const OldOutput& output, const Places& read, const Places& kept,
                           const std::vector<plan::Mount>& mounts) {
  if (!may_be_changed(output.uri, mounts)) {
    return "the job names no name node, and no mount puts it on this host";
  }
  if (!plan::local_path(mounts, output.uri) && !plan::client_of(support::scheme_of(output.uri))) {
    return "no client removes data under its scheme";
  }
  if (read.would_lose(output)) {
    return "the action also reads it";
  }
  if (kept.would_lose(output)) {
    return "it overlaps an output that has `nocleanup`";
  }
  return "";
}

}  // namespace

std::vector<OldOutput> old_outputs(const plan::Plan& plan, const plan::Run& run,
                                   const el::RunFacts& facts,
                                   const std::vector<plan::Mount>& mounts, Cleanup cleanup) {
  const auto& action = std::get<plan::Action>(plan.jobs[run.job].work);
  const plan::Expressions& expressions = plan.expressions;

  Places read(action, mounts);
  for (const plan::Event& input : action.inputs) {
    for (const std::string& uri : instances_of(input, expressions, run, facts)) {
      read.add(uri, expressions.strings[input.done_flag]);
    }
  }

  Places kept(action, mounts);
  std::vector<OldOutput> outputs;
  for (const plan::Event& output : action.outputs) {
    const std::string& done_flag = expressions.strings[output.done_flag];

    for (const std::string& written : plan::render(expressions, output.uris, run.moment)) {
      const std::string uri = support::on_name_node(written, action.name_node);

      // A template such as `${YEAR}-${MONTH}` only spells a date.
      if (!support::is_uri(uri) && !uri.starts_with('/')) {
        continue;
      }

      if (output.is_kept) {
        kept.add(uri, done_flag);
        outputs.push_back({uri, false, "its `<data-out>` has `nocleanup`"});
        continue;
      }

      // A partition, like a folder without a done-flag, is its own flag.
      if (!done_flag.empty() && support::scheme_of(uri) != "hcat") {
        outputs.push_back({.uri = plan::flag_path(uri, done_flag)});
      }
      if (cleanup == Cleanup::Data) {
        outputs.push_back({.uri = uri, .is_flag = false});
      }
    }
  }

  for (OldOutput& output : outputs) {
    if (output.why_it_stays.empty()) {
      output.why_it_stays = cleanup == Cleanup::Nothing
                                ? "the rerun has `--keep-flags`"
                                : reason_to_keep(output, read, kept, mounts);
    }
  }
  return outputs;
}

}  // namespace pwc::workflow
