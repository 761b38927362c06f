#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/store/record.h"

namespace pwc::scheduler {

// Translates between the runs of a plan and the records of a store.
class Catalog {
 public:
  // The plan must outlive this.
  explicit Catalog(const plan::Plan& plan);
  ~Catalog();

  const plan::Plan& plan() const { return plan_; }

  const plan::Job& job(const plan::Run& run) const { return plan_.jobs[run.job]; }

  // One of these is null.
  const plan::Batch* batch(const plan::Run& run) const;
  const plan::Action* action(const plan::Run& run) const;

  const std::string& job_name(const plan::Run& run) const;
  std::string id(const plan::Run& run) const;
  store::RunKey key(const plan::Run& run) const;

  // As it would be registered.
  store::Progress first_progress(const plan::Run& run) const;
  store::Record record(const plan::Run& run) const;

  // Nothing when the plan has no such run any more.
  std::optional<plan::Run> run_of(const store::Record& record);

  // Each once.
  std::vector<std::string_view> job_names() const;

  // As `plan::Producers::of`.
  std::vector<plan::Run> producers(std::string_view product, plan::Day day);

  // The runs that would make the product if the project's dates began earlier.
  std::vector<plan::Run> producers_before_range(std::string_view product);

 private:
  struct Indexes;

  const plan::Plan& plan_;
  std::unique_ptr<Indexes> indexes_;
};

}  // namespace pwc::scheduler
