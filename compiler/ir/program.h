// A program holds the job templates of a plan, with the places in the sources that they come from.
// Each unit has one, and linking them gives that of the whole project.

#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/ir/algebra.h"
#include "compiler/ir/missing_jobs.h"
#include "compiler/ir/oozie_sources.h"
#include "compiler/ir/texts.h"
#include "compiler/source/location.h"
#include "runtime/plan/compared_products.h"
#include "runtime/plan/plan.h"

namespace pwc::ir {

class Symbols;

// A coordinator's need or product is an instance of a dataset, which is its origin.
struct DatasetOrigin {
  std::string name;
  std::string done_flag;

  // The place is the `<done-flag>`, or the `<dataset>` when it has none.
  source::Location done_flag_place;

  // The flag is false when several instances share a path.
  bool names_each_instance = true;
};

struct SlaOrigin {
  // The place is the `<sla:info>`.
  source::Location place;

  // Otherwise it stands in a workflow.
  bool is_coordinators = false;

  // Each of the SLA's limits has a place, in the order of `plan::deadlines_of`.
  std::vector<source::Location> limits;
};

struct Origin {
  // The job is declared at one place, and gets its name at the other.
  source::Location job;
  source::Location name;

  // An `#interval` line or a frequency sets the job's calendar. The default one has no place.
  source::Location schedule;

  // There is a location for each entry of the job's lists.
  std::vector<source::Location> needs;
  std::vector<source::Location> products;

  // A coordinator also has a dataset for each entry.
  std::vector<DatasetOrigin> need_datasets;
  std::vector<DatasetOrigin> product_datasets;

  // Each step of a composite has the place where it gets its name.
  std::vector<source::Location> steps;

  // There is one for each of an action's SLAs.
  std::vector<SlaOrigin> slas;

  // A job with a mistake stays in an incomplete program, so that the rest of it is checked. Its id,
  // or the time at which it may start, may then be other than was meant.
  bool is_id_in_doubt = false;
  bool is_start_in_doubt = false;
};

// An attachment is a file that a unit's jobs carry. Many units may carry one large file, so each
// has only an empty string in its place until it is linked.
struct Attachment {
  plan::StringId placeholder{};
  std::shared_ptr<const std::string> bytes;
};

// A linked program shares the symbols of each unit. The unit's jobs are those from `first_job` up
// to the next entry's.
struct LinkedSymbols {
  std::shared_ptr<const Symbols> symbols;
  std::size_t first_job = 0;
};

class Program {
 public:
  // `settings` is a plan without jobs: the zone, dates, lag, mounts and external products.
  explicit Program(plan::Plan settings);

  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  Algebra& algebra() { return algebra_; }

  Texts& texts() { return texts_; }

  // Equal schedules get one id.
  plan::ScheduleId add_schedule(const plan::Schedule& schedule);

  plan::JobId add_job(plan::Job job, Origin origin);

  // The resulting text will be these bytes in the linked program. There must be some.
  plan::TextId attach(std::shared_ptr<const std::string> bytes);

  const std::vector<Attachment>& attachments() const { return attachments_; }

  // The sources are empty unless the compilation was asked to keep them.
  OozieSources& oozie_sources() { return oozie_sources_; }

  const OozieSources& oozie_sources() const { return oozie_sources_; }

  // This is called before the unit's jobs are added.
  void add_symbols(std::shared_ptr<const Symbols> symbols) {
    symbols_.push_back({std::move(symbols), plan_.jobs.size()});
  }

  const std::vector<LinkedSymbols>& symbols() const { return symbols_; }

  // The plan records that jobs hold this path because of PBC's `$home`.
  void set_home(const std::string& home) { plan_.home = home; }

  void set_alerts(plan::AlertSettings alerts) { plan_.alerts = std::move(alerts); }

  // Closing makes the plan ready to be checked and exported, with the jobs that it has.
  void close() { plan::derive_compared_products(plan_); }

  // A program is incomplete if a source had errors, so that jobs may be missing.
  void mark_incomplete(const MissingJobs& missing = MissingJobs::any()) {
    is_complete_ = false;
    missing_jobs_.add(missing);
  }

  bool is_complete() const { return is_complete_; }

  const MissingJobs& missing_jobs() const { return missing_jobs_; }

  // The plan's expressions include ones that no job uses.
  const plan::Plan& plan() const { return plan_; }

  const Origin& origin(plan::JobId job) const { return origins_[job]; }

 private:
  plan::Plan plan_;
  Algebra algebra_;
  Texts texts_;
  support::Store<plan::JobId, Origin> origins_;
  std::multimap<std::size_t, plan::ScheduleId> schedules_by_hash_;
  std::vector<Attachment> attachments_;
  OozieSources oozie_sources_;
  std::vector<LinkedSymbols> symbols_;
  MissingJobs missing_jobs_;
  bool is_complete_ = true;
};

}  // namespace pwc::ir
