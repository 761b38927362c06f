#include "compiler/backend/systemd/services.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/backend/common/identifiers.h"

namespace pwc::backend::systemd {
namespace {

// `ConditionHost=` would take other characters as a pattern, a negation or a specifier.
bool is_host_name(std::string_view name) {
  return std::ranges::all_of(name, [](char byte) {
    return absl::ascii_isalnum(static_cast<unsigned char>(byte)) || byte == '-' || byte == '.' ||
           byte == '_';
  });
}

class ServiceBuilder {
 public:
  explicit ServiceBuilder(const Context& context)
      : context_(context), plan_(context.program.plan()) {
    std::map<plan::StringId, std::size_t> positions;

    for (std::size_t index = 0; index < plan_.jobs.size(); ++index) {
      const auto id = static_cast<plan::JobId>(index);
      const plan::Job& job = plan_.jobs[id];

      const auto [entry, is_new] = positions.try_emplace(job.name, jobs_.size());
      if (is_new) {
        jobs_.emplace_back();
      }
      jobs_[entry->second].push_back(id);

      if (runs_several_times_a_day(job)) {
        timings_by_line_[{job.file, job.line}].insert(context_.jobs[id].timing);
      }
    }
  }

  std::vector<Service> build() {
    std::map<std::tuple<const Calendar*, std::string, std::string>, std::vector<plan::JobId>>
        groups;
    for (const Templates& job : jobs_) {
      if (const Calendar& calendar = calendar_for(job); !calendar.empty()) {
        groups[{&calendar, node_of(job), host_of(job)}].push_back(job.front());
      }
    }

    std::vector<Service> services;
    for (auto& [key, jobs] : groups) {
      const auto& [calendar, node, host] = key;
      services.push_back({"", *calendar, node, host, std::move(jobs)});
    }
    return services;
  }

 private:
  // The templates in one list have the same name.
  using Templates = std::vector<plan::JobId>;

  using Timings = std::set<lower::TimingId>;
  using Place = std::optional<lower::Setting> lower::Job::*;

  bool runs_several_times_a_day(const plan::Job& job) const {
    const auto* daily = std::get_if<plan::Daily>(&plan_.schedules[job.schedule]);
    return daily != nullptr && daily->period != 0;
  }

  // Equal calendars are one object.
  const Calendar& calendar_for(const Templates& job) {
    Timings timings;
    for (const plan::JobId id : job) {
      const plan::Job& variant = plan_.jobs[id];
      timings.insert(context_.jobs[id].timing);

      // An hourly file declares a job for each hour, and they are one schedule to its author.
      if (runs_several_times_a_day(variant)) {
        const Timings& all_day = timings_by_line_.at({variant.file, variant.line});
        timings.insert(all_day.begin(), all_day.end());
      }
    }

    const auto [entry, is_new] = calendars_by_timings_.try_emplace(std::move(timings));
    if (is_new) {
      entry->second =
          &*calendars_.insert(calendar_of(due_times(plan_, context_.jobs, entry->first))).first;
    }
    return *entry->second;
  }

  std::string node_of(const Templates& job) const {
    return place_of(job, &lower::Job::node, "exec_node");
  }

  std::string host_of(const Templates& job) const {
    std::string host = place_of(job, &lower::Job::host, "exec_host");
    if (!is_host_name(host)) {
      context_
          .cannot_express(context_.program.origin(job.front()).job,
                          fmt::format("the `exec_host` `{}`", on_one_line(host)))
          .help("a host's name has only ASCII letters, digits, `-`, `_` and `.`");
    }
    return host;
  }

  std::string place_of(const Templates& job, Place setting, std::string_view word) const {
    const auto fixed_value = [&](plan::JobId id) -> std::optional<std::string> {
      const std::optional<lower::Setting>& place = context_.jobs[id].*setting;
      if (!place) {
        return "";
      }
      return place->varies ? std::nullopt : std::optional(place->value());
    };

    const std::optional<std::string> place = fixed_value(job.front());
    if (place &&
        std::ranges::all_of(job, [&](plan::JobId id) { return fixed_value(id) == place; })) {
      return *place;
    }

    context_
        .cannot_express(context_.program.origin(job.front()).job,
                        fmt::format("an `{}` that changes from run to run", word))
        .note("a job belongs to one service, which stays where it is installed")
        .help("give the job another name for each place, or run the plan with `pwc-run worker`");
    return "";
  }

  const Context& context_;
  const plan::Plan& plan_;
  std::vector<Templates> jobs_;
  std::map<std::pair<plan::StringId, std::uint32_t>, Timings> timings_by_line_;
  std::set<Calendar> calendars_;
  std::map<Timings, const Calendar*> calendars_by_timings_;
};

// Different services have different descriptions.
std::string describe_service(const Service& service, const time::Zone& project_zone) {
  std::string words;
  for (const CalendarEvent& event : service.calendar) {
    words += (words.empty() ? "" : "-and-") + event.words();
    if (event.zone != project_zone.name()) {
      words += "-" + absl::StrReplaceAll(event.zone, {{"/", "_"}});
    }
  }

  // `--` ends a host's name, which has no spaces of its own.
  if (!service.host.empty()) {
    words += "--host-" + absl::StrReplaceAll(service.host, {{"--", "- -"}});
  }
  if (!service.node.empty()) {
    words += "--node-" + service.node;
  }
  return words;
}

}  // namespace

std::vector<Service> divide_into_services(const Context& context) {
  std::vector<Service> services = ServiceBuilder(context).build();

  std::vector<std::string> descriptions;
  descriptions.reserve(services.size());
  for (const Service& service : services) {
    descriptions.push_back(describe_service(service, context.program.plan().zone));
  }

  const auto names = make_identifiers(descriptions, {.punctuation = "-."});
  for (std::size_t index = 0; index < services.size(); ++index) {
    services[index].name = names.at(descriptions[index]);
  }

  std::ranges::sort(services, {}, &Service::name);
  return services;
}

}  // namespace pwc::backend::systemd
