// A store holds one run for each id, so of two runs with the same id, one replaces the other.

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "compiler/checks/id_clashes.h"
#include "compiler/checks/rules.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/evaluate.h"

namespace pwc::checks {
namespace {

using diagnostics::Diagnostic;
using diagnostics::Diagnostics;

constexpr std::size_t max_holders_noted = 10;

source::Location place_of_name(const Context& context, IdHolder holder) {
  const ir::Origin& origin = context.program.origin(holder.job);
  if (holder.step) {
    return origin.steps[*holder.step];
  }
  return origin.name.has_place() ? origin.name : origin.job;
}

std::int32_t time_of_day(const Context& context, IdHolder holder) {
  const plan::Plan& plan = context.plan;
  return std::get<plan::Daily>(plan.schedules[plan.jobs[holder.job].schedule]).time_of_day;
}

// When the ids of composites clash, those of their steps usually do too, for the same reason.
void drop_steps_of_clashing_jobs(std::vector<IdClash>& clashes) {
  std::set<plan::JobId> clashing;
  for (const IdClash& clash : clashes) {
    if (!clash.first.step && !clash.second.step) {
      clashing.insert(clash.second.job);
    }
  }

  std::erase_if(clashes, [&](const IdClash& clash) {
    return clash.second.step && clashing.contains(clash.second.job);
  });
}

// A file of several jobs, all of which another file has too, is one mistake: a copy left behind.
// The clashes of such files are taken out of the list.
void report_copied_files(const Context& context, std::vector<IdClash>& clashes, Diagnostics& out) {
  std::map<std::string_view, std::vector<const IdClash*>> by_file;
  for (const IdClash& clash : clashes) {
    if (!clash.second.step) {
      by_file[context.file_of(clash.second.job)].push_back(&clash);
    }
  }

  std::map<std::string_view, std::size_t> job_counts;
  for (const plan::Job& job : context.plan.jobs) {
    ++job_counts[context.plan.expressions.strings[job.file]];
  }

  std::set<std::string_view> copies;
  for (const auto& [file, of_file] : by_file) {
    const IdClash& first = *of_file.front();
    const std::string& original = context.file_of(first.first.job);
    const auto is_with_original = [&](const IdClash* clash) {
      return context.file_of(clash->first.job) == original;
    };

    if (original == file || of_file.size() != job_counts[file] ||
        !std::ranges::all_of(of_file, is_with_original) ||
        place_of_name(context, first.second) == place_of_name(context, of_file.back()->second)) {
      continue;
    }

    copies.insert(file);
    out.report(diagnostics::rules::duplicate_id, place_of_name(context, first.second),
               fmt::format("every job of `{}` has the id of one in `{}`", file, original))
        .label(fmt::format("for example, `{}`", context.name_of(first.second.job)))
        .note(place_of_name(context, first.first),
              fmt::format("`{}` is named here", context.name_of(first.first.job)))
        .help("rename the jobs, or if one file is a spare copy, remove or `exclude` it");
  }

  std::erase_if(clashes, [&](const IdClash& clash) {
    return copies.contains(context.file_of(clash.second.job));
  });
}

// Clashes with the same earlier job are one mistake, and so are clashes at the same place.
std::vector<std::vector<IdClash>> gather_clashes(const Context& context,
                                                 const std::vector<IdClash>& clashes) {
  std::map<source::Location, std::size_t> mistake_at;
  std::vector<std::vector<IdClash>> mistakes;

  for (const IdClash& clash : clashes) {
    const source::Location first = place_of_name(context, clash.first);
    const source::Location second = place_of_name(context, clash.second);

    const auto known =
        mistake_at.contains(second) ? mistake_at.find(second) : mistake_at.find(first);
    const std::size_t index = known == mistake_at.end() ? mistakes.size() : known->second;
    mistakes.resize(std::max(mistakes.size(), index + 1));

    mistakes[index].push_back(clash);
    mistake_at.try_emplace(first, index);
    mistake_at.try_emplace(second, index);
  }
  return mistakes;
}

// The clash is between runs of the same lines: on two dates, at two hours, or in a loop.
void report_repeated_id(const Context& context, const IdClash& clash, const std::string& id,
                        Diagnostic& finding) {
  const std::string example =
      plan::render(context.plan.expressions, clash.second.id(context.plan), {clash.second_day});

  if (context.file_of(clash.first.job) != context.file_of(clash.second.job)) {
    finding.message =
        fmt::format("`{}` and `{}` both make a job with the id `{}`",
                    context.file_of(clash.first.job), context.file_of(clash.second.job), id);
    finding.help("pass each a name of its own");
  } else if (clash.first_day != clash.second_day) {
    finding.message = fmt::format("runs on different dates share the id `{}`", id);
    finding.label(fmt::format("for example, `{}` is the run of {} and of {}", example,
                              time::format_date(clash.first_day),
                              time::format_date(clash.second_day)));
    finding.help("put the whole date in `name_suffix`, or run the file less often");
  } else if (time_of_day(context, clash.first) != time_of_day(context, clash.second)) {
    finding.message = fmt::format("runs at different times of a day share the id `{}`", id);
    if (const source::Location interval = context.program.origin(clash.second.job).schedule;
        interval.has_place()) {
      finding.note(interval, "the file runs several times a day, and the time is no part of an id");
    }
    finding.help("put the time in the name: `#{_HH_}` is the hour");
  } else {
    finding.message = fmt::format("several jobs get the id `{}` here", id);
    finding.help("put what tells them apart in the name");
  }
}

void report_clashes(const Context& context, const std::vector<IdClash>& clashes, Diagnostics& out) {
  const IdClash& clash = clashes.front();
  const plan::TextId text = clash.second.id(context.plan);
  const std::string id = plan::describe_briefly(context.plan.expressions, text);
  const source::Location place = place_of_name(context, clash.second);

  Diagnostic& finding =
      out.report(diagnostics::rules::duplicate_id, place,
                 fmt::format("{} has the id `{}` too",
                             clash.first.step ? "a step of a composite" : "another job", id));
  finding.label(fmt::format("for example on {}", time::format_date(clash.second_day)));

  std::set<source::Location> noted{place};
  for (const IdClash& other : clashes) {
    for (const IdHolder holder : {other.first, other.second}) {
      if (noted.size() <= max_holders_noted &&
          noted.insert(place_of_name(context, holder)).second) {
        finding.note(
            place_of_name(context, holder),
            fmt::format("`{}` is named here",
                        plan::describe_briefly(context.plan.expressions, holder.id(context.plan))));
      }
    }
  }

  if (place_of_name(context, clash.first) == place) {
    report_repeated_id(context, clash, id, finding);
  } else {
    finding.help("rename one of them");
  }
}

// Actions are numbered from 1, so coordinators of one name clash whenever they run.
void check_coordinator_names(const Context& context, Diagnostics& out) {
  std::map<std::string_view, std::vector<plan::JobId>> by_name;
  for (std::size_t number = 0; number < context.plan.jobs.size(); ++number) {
    if (const auto job = static_cast<plan::JobId>(number);
        context.is_coordinator(job) && !context.program.origin(job).is_id_in_doubt) {
      by_name[context.name_of(job)].push_back(job);
    }
  }

  for (const auto& [name, jobs] : by_name) {
    if (jobs.size() == 1) {
      continue;
    }

    const source::Location place = place_of_name(context, {jobs[1]});
    Diagnostic& finding =
        out.report(diagnostics::rules::duplicate_id, place,
                   fmt::format("{} coordinators are named `{}`, so their actions share ids",
                               jobs.size(), name));

    std::set<source::Location> noted{place};
    for (const plan::JobId job : jobs) {
      if (noted.size() <= max_holders_noted && noted.insert(place_of_name(context, {job})).second) {
        finding.note(place_of_name(context, {job}), fmt::format("`{}` is named here", name));
      }
    }
    finding.help(noted.size() > 1 ? "rename one of them"
                                  : "it is started more than once: put a property in its name, or "
                                    "`exclude` the other properties files in pwc.toml");
  }
}

}  // namespace

void check_duplicate_id(const Context& context, Diagnostics& out) {
  std::vector<IdClash> clashes = context.id_clashes.get();
  std::erase_if(clashes, [&](const IdClash& clash) {
    return context.program.origin(clash.first.job).is_id_in_doubt ||
           context.program.origin(clash.second.job).is_id_in_doubt;
  });

  if (!clashes.empty()) {
    drop_steps_of_clashing_jobs(clashes);
    report_copied_files(context, clashes, out);
  }

  for (const std::vector<IdClash>& mistake : gather_clashes(context, clashes)) {
    report_clashes(context, mistake, out);
  }
  check_coordinator_names(context, out);
}

}  // namespace pwc::checks
