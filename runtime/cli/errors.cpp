#include "runtime/cli/errors.h"

#include <fmt/format.h>

#include "runtime/operations/error.h"
#include "runtime/scheduler/refusal.h"

namespace pwc::run_cli {
namespace {

std::string with_help(const std::exception& error, const std::string& help) {
  return fmt::format("{}\nhelp: {}", error.what(), help);
}

std::string with_suggestion(const operations::Error& error, const std::string& other_help) {
  return with_help(error, error.similar.empty() ? other_help : did_you_mean(error.similar));
}

std::string message_of(const operations::Error& error) {
  using enum operations::Error::Kind;

  switch (error.kind) {
    case BadFilter:
      return fmt::format("--filter: {}", error.what());
    case BadTime:
      return fmt::format("--now {}", error.what());
    case NothingToKeep:
      return fmt::format("{}, with --before DATE or --keep-days N", error.what());
    case NoStore:
      return with_help(error, "`pwc-run run` makes one, and --store names another");
    case EmptySelection:
      return with_help(error, "give their ids, or any of --dates, --filter and --state");
    case TooManyRuns:
      return with_help(error, "take fewer at a time, with --dates");
    case NoSuchRun:
      return with_suggestion(error, "`pwc-run status DATE --all` lists the ids");
    case NoSuchJob:
      return with_suggestion(error, "the `job` of `pwc-run status --format jsonl` has the names");
    case BadProduct:
      return with_suggestion(error, "write out the name of one product, with no `*`");
    case NoSuchProduct:
      return with_suggestion(error,
                             "declare it in `awaited_products` of pwc.toml, and deploy that");
    case DatesNotCompiled:
      return with_help(error, "set `dates` in pwc.toml, and build the plan again");
    case RunIsRunning:
      return with_help(
          error, "wait for the end, `pwc-run stop` what is running, or leave it out with --state");
    case NothingToResume:
      return with_help(error, "without --resume it starts afresh");
    case OutputsUnknown:
      return with_help(error, "build the plan again, and `register` it");
    default:
      return error.what();
  }
}

std::string message_of(const scheduler::Refusal& refusal) {
  using enum scheduler::Refusal::Kind;

  switch (refusal.kind) {
    case JobOfOtherProject:
      return with_help(refusal,
                       "rename one of the two jobs, or use another --store. If this plan is a "
                       "later version of that project, put it in place of that project's file, or "
                       "give both one `project` in pwc.toml");
    case RunOfOtherProject:
      return with_help(refusal, fmt::format("rename the job `{}`, or use another --store",
                                            fmt::join(refusal.jobs, "` or `")));
    case PlansTakeTurns:
      return with_help(refusal,
                       "if they are two projects, give each its own `project` in pwc.toml. If they "
                       "are one, give this plan a `project`");
    case ClockBehind:
      return with_help(refusal,
                       "set the clock. If it is right and that tick's was wrong, `pwc-run tick "
                       "--trust-clock` takes back what that tick registered early");
    case ClockFarAhead:
      return with_help(refusal,
                       "set the clock. If it is right, `pwc-run tick --trust-clock` catches up, "
                       "from `--since` if that is given");
    default:
      return refusal.what();
  }
}

}  // namespace

std::string did_you_mean(const std::vector<std::string>& names) {
  return fmt::format("did you mean `{}`?", fmt::join(names, "` or `"));
}

std::string describe_error(const std::exception& error) {
  if (const auto* known = dynamic_cast<const operations::Error*>(&error)) {
    return message_of(*known);
  }
  if (const auto* refusal = dynamic_cast<const scheduler::Refusal*>(&error)) {
    return message_of(*refusal);
  }
  return error.what();
}

}  // namespace pwc::run_cli
