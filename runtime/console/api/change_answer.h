// All changes take `dry_run` and `confirm`, and all answer in one shape.

#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/console/api/paging.h"
#include "runtime/console/api/router.h"
#include "runtime/operations/effect.h"
#include "runtime/operations/runners.h"

namespace pwc::console::api {

Names with_change_names(Names names);

// This is what to type for the same change. It gives nothing if that would be too long to read.
class EqualCommand {
 public:
  EqualCommand(const operations::Context& context, std::string_view name);

  EqualCommand& word(const std::string& word);

  // The text is written for the shell already.
  EqualCommand& shell_text(const std::string& text);

  // An option with an empty value is left out.
  EqualCommand& option(std::string_view name, const std::string& value);
  EqualCommand& flag(std::string_view name, bool is_set);
  EqualCommand& jobs(std::span<const std::string> names);
  EqualCommand& selection(const operations::RunSelection& runs);

  Json json() const;

 private:
  std::string name_;
  std::string words_;
  std::string options_;
  std::string store_options_;

  // A word that looks like an option has to follow `--`.
  bool has_dash_ = false;
};

class ChangeAnswer {
 public:
  // It is made before the change, so that nothing is changed for a request that it refuses.
  explicit ChangeAnswer(const Parameters& parameters);

  bool is_dry_run() const { return is_dry_run_; }

  std::optional<operations::Digest> shown() const { return shown_; }

  // This counts the run, and gives its row if the page has that. A run with no row is new.
  Json* add_run(const store::Record& run, std::optional<store::State> new_state = std::nullopt);
  void add_job(const std::string& name);

  void leave_out(std::size_t runs, const std::string& reason);

  // A line that begins with `note: ` or `warning: ` is one of those. Others make up the summary.
  void say(const std::string& line);

  // This warns if nothing is there to do the work, as in "to run them".
  void say_who_is_there(const operations::Runners& runners, std::string_view to_do);

  void say_paused(std::size_t runs);

  http::Response finish(const Json& command, operations::Digest digest);

  // The change would do something. Without this, it does if it has runs or jobs.
  std::optional<bool> has_effect;

  // The change would be refused for this reason.
  std::string refusal;

  struct Losses {
    std::int64_t done_flags = 0;
    std::int64_t outputs = 0;
    std::int64_t records = 0;
    std::int64_t files = 0;
    std::int64_t dates_of_tails = 0;
  } losses;

 private:
  bool is_dry_run_;
  std::optional<operations::Digest> shown_;
  Pager pager_;

  std::int64_t count_ = 0;
  std::map<std::string_view, std::int64_t> states_;
  std::optional<time::DateRange> dates_;

  std::string summary_;
  Json runs_ = Json::array();
  Json jobs_ = Json::array();
  Json left_out_ = Json::array();
  Json notes_ = Json::array();
  Json warnings_ = Json::array();
};

// This reads `project`, which is a name or a number and never a path. It is empty if absent.
std::string read_project(const Call& call);

// This reads `state`, which may be any but `running`.
std::optional<store::State> read_given_state(const Parameters& parameters);

}  // namespace pwc::console::api
