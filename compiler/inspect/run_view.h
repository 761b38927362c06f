#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/plan/deadlines.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/plan.h"

namespace pwc::inspect {

// A view shows a job template as one of its runs sees it.
class RunView {
 public:
  using Strings = std::vector<std::string>;

  RunView(const plan::Plan& plan, const plan::Run& run)
      : plan_(plan),
        id_(run.job),
        expressions_(plan.expressions),
        job_(plan.jobs[run.job]),
        moment_(run.moment) {}

  const plan::Expressions& expressions() const { return expressions_; }

  const plan::Job& job() const { return job_; }

  const plan::Moment& moment() const { return moment_; }

  const std::string& operator()(plan::StringId id) const { return expressions_.strings[id]; }

  std::string operator()(plan::TextId id) const { return plan::render(expressions_, id, moment_); }

  Strings operator()(const plan::List& list) const {
    return plan::render(expressions_, list, moment_);
  }

  std::int64_t operator()(plan::NumberId id) const {
    return plan::evaluate(expressions_, id, moment_);
  }

  // The form is `file:line`, with the path from the project's root.
  std::string source_line() const { return (*this)(job_.file) + ":" + std::to_string(job_.line); }

  // The URIs are in Oozie's order. `latest` and `future`, which only a run can resolve, stand as
  // written.
  Strings uris(const plan::Event& event) const;

  // The properties are those that the workflow gets: Oozie drops one whose value is empty.
  std::vector<std::pair<std::string, std::string>> config(const plan::Action& action) const;

  // These are sorted, and hold each name once.
  Strings needs() const;
  Strings products() const;
  Strings tested_paths(const plan::Action& action) const;

  std::vector<plan::Deadline> deadlines() const;
  std::optional<time::Instant> end_deadline() const;
  std::optional<time::Instant> give_up_time() const;
  Strings pools() const;

  // The time is told in the project's zone.
  std::string format(time::Instant time) const { return plan_.zone.format(time); }

 private:
  const plan::Plan& plan_;
  plan::JobId id_;
  const plan::Expressions& expressions_;
  const plan::Job& job_;
  plan::Moment moment_;
};

// The names are spelt as in PBC.
std::string_view name_of(plan::Batch::State state);
std::string_view name_of(plan::Hook::Kind kind);

}  // namespace pwc::inspect
