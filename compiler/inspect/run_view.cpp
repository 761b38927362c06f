#include "compiler/inspect/run_view.h"

#include <algorithm>
#include <array>

#include "runtime/plan/readiness.h"

namespace pwc::inspect {
namespace {

RunView::Strings as_set(RunView::Strings strings) {
  std::ranges::sort(strings);
  strings.erase(std::unique(strings.begin(), strings.end()), strings.end());
  return strings;
}

}  // namespace

RunView::Strings RunView::uris(const plan::Event& event) const {
  Strings uris;
  for (const plan::Search& search : event.searches) {
    uris.push_back("${coord:" + plan::describe(expressions_, search, moment_) + "}");
  }

  std::ranges::move((*this)(event.uris), std::back_inserter(uris));
  return uris;
}

std::vector<std::pair<std::string, std::string>> RunView::config(const plan::Action& action) const {
  std::vector<std::pair<std::string, std::string>> config;
  for (const plan::Property& property : action.config) {
    if (std::string value = (*this)(property.value); !value.empty()) {
      config.emplace_back((*this)(property.name), std::move(value));
    }
  }
  return config;
}

RunView::Strings RunView::needs() const {
  return as_set((*this)(job_.needs));
}

RunView::Strings RunView::products() const {
  return as_set((*this)(job_.products));
}

RunView::Strings RunView::tested_paths(const plan::Action& action) const {
  Strings paths;
  for (const plan::Event& input : action.inputs) {
    for (const std::string& uri : (*this)(input.uris)) {
      paths.push_back(plan::flag_path(uri, (*this)(input.done_flag)));
    }
  }
  return as_set(std::move(paths));
}

std::vector<plan::Deadline> RunView::deadlines() const {
  return plan::deadlines_of(plan_, {id_, moment_}, (*this)(job_.id));
}

std::optional<time::Instant> RunView::end_deadline() const {
  return plan::end_deadline(plan_, {id_, moment_}, (*this)(job_.id));
}

std::optional<time::Instant> RunView::give_up_time() const {
  return plan::give_up_time(plan_, {id_, moment_}, (*this)(job_.id));
}

RunView::Strings RunView::pools() const {
  Strings names;
  for (const plan::Pool& pool : plan_.pools) {
    if (pool.holds((*this)(job_.id))) {
      names.push_back(pool.name);
    }
  }
  return names;
}

std::string_view name_of(plan::Batch::State state) {
  constexpr std::array names{"wait", "skip", "suspend"};
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name_of(plan::Hook::Kind kind) {
  constexpr std::array names{"retrial",           "skip_on_fail",      "discard_on_fail",
                             "mail_notification", "http_notification", "slack_notification"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace pwc::inspect
