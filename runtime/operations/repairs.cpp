#include "runtime/operations/repairs.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "runtime/operations/audit.h"
#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/rerun_choice.h"
#include "runtime/operations/run_changes.h"
#include "runtime/operations/similar_names.h"
#include "runtime/plan/mounts.h"
#include "runtime/scheduler/backfill.h"
#include "runtime/store/clocks.h"
#include "runtime/workflow/cleanup.h"

namespace pwc::operations {
namespace {

// A store removes runs one by one, while other writers wait.
constexpr std::size_t max_deleted_runs = 1000;

using FreshProgress = std::function<store::Progress(const store::Record&)>;

void repair_runs(const Context& context, RunWriter& writer, std::span<const store::Record> runs,
                 store::AuditRecord audit, const FreshProgress& progress_of) {
  if (runs.empty()) {
    return;
  }

  require_none_running(context, writer.store(), runs);
  writer.write(runs, std::move(audit),
               [&](const store::Record& chosen, const std::optional<store::Record>& current) {
                 require_unchanged(chosen, current);
                 return progress_of(*current);
               });
}

store::Progress resumed(store::Store& store, const store::Record& run, store::Entry entry) {
  workflow::resume_steps(store, run);

  store::Progress progress = store::restarted(run.progress, entry);
  progress.first_attempt = run.progress.first_attempt;
  return progress;
}

// Only an action that has not begun since can have an earlier request for a cleanup. The others are
// not asked about, since each question is a round trip to a server.
store::Progress started_afresh(store::Store& store, const store::Record& run, store::Entry entry) {
  if (run.id != run.key.name && run.progress.first_attempt == 0) {
    workflow::reset_cleanup(store, run);
  }
  return store::restarted(run.progress, entry);
}

// A run that starts afresh is going to take these away. Only a run itself knows what `latest` and
// `future` find, so it may keep more.
std::vector<workflow::OldOutput> outputs_to_go(const Context& context, const store::Record& record,
                                               const plan::Run& run,
                                               const scheduler::PlanCatalog& catalog,
                                               workflow::Cleanup cleanup) {
  const plan::Plan& plan = catalog.plan(run);
  if (cleanup == workflow::Cleanup::Data && plan.format == 1) {
    throw Error(Error::Kind::OutputsUnknown,
                record.id +
                    " is from a plan of format 1, which does not say where its outputs are and "
                    "which to keep, so nothing was changed",
                record.id);
  }

  return workflow::old_outputs(plan, catalog.local(run), {}, plan::all_mounts(plan, context.mounts),
                               cleanup);
}

struct Outputs {
  // These are the rows of the runs whose cleanup has to be asked for.
  absl::flat_hash_set<store::RowId> rows;

  // These are worked out only if they are to be visited.
  std::vector<RunOutput> listed;
};

Outputs find_outputs(const Context& context, scheduler::PlanCatalog& catalog,
                     std::span<const store::Record> records, const RerunRequest& request) {
  Outputs outputs;

  for (const store::Record& record : records) {
    const std::optional<plan::Run> run = catalog.run_of(record);
    if (!run || catalog.action(*run) == nullptr || catalog.action(*run)->outputs.empty()) {
      continue;
    }

    // A workflow that follows an earlier one takes away the flags unasked.
    if (request.cleanup != workflow::Cleanup::Flags || record.progress.attempt == 0) {
      outputs.rows.insert(record.row);
    }

    if (request.is_dry_run || request.shown || request.cleanup == workflow::Cleanup::Data) {
      for (workflow::OldOutput& output :
           outputs_to_go(context, record, *run, catalog, request.cleanup)) {
        outputs.listed.push_back({record.id, std::move(output)});
      }
    }
  }
  return outputs;
}

std::string describe_request(const RerunRequest& request) {
  std::vector<std::string> terms = terms_of(request.runs);

  if (!request.old_plan.empty()) {
    terms.push_back("changed since " + request.old_plan.string());
  }
  if (request.only_outdated) {
    terms.emplace_back("outdated");
  }
  if (request.downstream) {
    terms.emplace_back("downstream");
  }
  if (request.resumes) {
    terms.emplace_back("resume");
  }
  if (request.cleanup != workflow::Cleanup::Flags) {
    terms.emplace_back(request.cleanup == workflow::Cleanup::Data ? "cleanup" : "keep flags");
  }
  return fmt::to_string(fmt::join(terms, "; "));
}

std::string describe_request(const MarkRequest& request) {
  std::vector<std::string> terms = terms_of(request.runs);
  terms.insert(terms.begin(), fmt::format("as {}", store::name_of(request.state)));
  return fmt::to_string(fmt::join(terms, "; "));
}

// A run that has the state already keeps its times and its note, unless it is named.
Repair choose_runs_to_mark(store::Store& store, const MarkRequest& request) {
  Repair repair;

  for_each_selected(store, request.runs, [&](const store::Record& run) {
    if (run.progress.state == request.state && request.runs.ids.empty()) {
      ++repair.omitted[Omission::HasThatState];
    } else {
      repair.runs.push_back(run);
      require_few_enough(repair.runs.size());
    }
  });
  return repair;
}

// All of the repair's runs were selected.
void confirm_choice(Repair& repair, const store::AuditRecord& audit, std::optional<Digest> shown) {
  Effect effect(audit);
  effect.add(repair.runs);

  repair.digest = effect.confirm(shown);
  repair.selected = repair.runs.size();
}

void remove_runs(const Context& context, store::Store& store, std::span<const store::Record> runs,
                 store::AuditRecord audit) {
  require_none_running(context, store, runs);

  store::Transaction transaction(store);
  for (const store::Record& record : runs) {
    // A run may be named twice.
    if (const std::optional<store::Record> current = store.find(record.key)) {
      require_unchanged(record, current);
      store.remove(record);
      audit.add(record);
    }
  }

  store.audit_log().add(audit);
  transaction.commit();
  store.sync();
}

}  // namespace

Repair rerun(const Context& context, const RerunRequest& request, const Visit<RunOutput>& visit) {
  require_selection(request.runs);
  const auto store = open_for_change(context, request.is_dry_run);
  RunWriter writer(*store);

  std::optional<store::Transaction> reading(std::in_place, *store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(*store);
  Repair repair = choose_reruns(*store, catalog, request);
  const std::span<const store::Record> runs = repair.runs;

  // A run that is resumed keeps what its finished steps have written.
  const std::size_t resumed_runs = request.resumes ? repair.selected : 0;
  const Outputs outputs = find_outputs(context, catalog, runs.subspan(resumed_runs), request);
  const store::Entry entry = scheduler::entry_by_hand(catalog, runs, store::wall_time());
  reading.reset();

  const store::AuditRecord audit = begin_audit_record(context, "rerun", describe_request(request));
  Effect effect(audit);
  effect.add(runs);
  for (const RunOutput& old : outputs.listed) {
    effect.add(old.output.uri);
    effect.add(old.output.why_it_stays);
  }
  repair.digest = effect.confirm(request.shown);

  std::ranges::for_each(outputs.listed, visit);
  if (request.is_dry_run) {
    repair.running = running_among(*store, runs).attended.size();
    return repair;
  }

  absl::flat_hash_set<store::RowId> resumed_rows;
  for (const store::Record& run : runs.first(resumed_runs)) {
    resumed_rows.insert(run.row);
  }

  repair_runs(context, writer, runs, audit, [&](const store::Record& run) {
    if (resumed_rows.contains(run.row)) {
      return resumed(*store, run, entry);
    }
    if (outputs.rows.contains(run.row)) {
      workflow::request_cleanup(*store, run, request.cleanup);
      return store::restarted(run.progress, entry);
    }
    return started_afresh(*store, run, entry);
  });
  return repair;
}

Repair mark(const Context& context, const MarkRequest& request) {
  if (request.state == store::State::Running) {
    throw Error(Error::Kind::BadState, "only a runtime can say that a run is running");
  }
  require_selection(request.runs);

  const auto store = open_for_change(context, request.is_dry_run);
  RunWriter writer(*store);

  std::optional<store::Transaction> reading(std::in_place, *store, store::Store::Access::Read);
  Repair repair = choose_runs_to_mark(*store, request);
  store::Entry entry{store::wall_time()};
  if (request.state == store::State::Waiting) {
    scheduler::PlanCatalog catalog(*store);
    entry = scheduler::entry_by_hand(catalog, repair.runs, entry.time);
  }
  reading.reset();

  const store::AuditRecord audit = begin_audit_record(context, "mark", describe_request(request));
  confirm_choice(repair, audit, request.shown);
  if (request.is_dry_run) {
    repair.running = running_among(*store, repair.runs).attended.size();
    return repair;
  }

  repair_runs(context, writer, repair.runs, audit, [&](const store::Record& run) {
    store::Progress marked = started_afresh(*store, run, entry);
    marked.state = request.state;

    if (request.state != store::State::Waiting) {
      marked.is_marked = true;
      marked.finished = entry.time;
      marked.note = "marked by an operator";
    }
    return marked;
  });
  return repair;
}

std::vector<Deletion> delete_runs(const Context& context, std::span<const RunName> names) {
  const auto store = open_existing_store(context, store::Purpose::Write);

  std::vector<store::Record> records;
  std::vector<Deletion> deletions;
  for (const RunName& name : names) {
    const std::optional<store::Record> record = look_up_run(*store, name);
    deletions.push_back({name.id, record.has_value()});

    if (record) {
      records.push_back(*record);
    }
  }

  // A search takes a while, and one shows what kind of mistake was made.
  if (const auto missing = std::ranges::find(deletions, false, &Deletion::has_existed);
      missing != deletions.end()) {
    missing->similar = similar_ids(*store, missing->id);
  }

  remove_runs(context, *store, records, begin_audit_record(context, "delete", ""));
  return deletions;
}

Repair delete_selected(const Context& context, const DeleteRequest& request) {
  require_selection(request.runs);
  const auto store = open_for_change(context, request.is_dry_run);
  Repair repair;

  std::optional<store::Transaction> reading(std::in_place, *store, store::Store::Access::Read);
  for_each_selected(*store, request.runs, [&](const store::Record& run) {
    repair.runs.push_back(run);
    require_few_enough(repair.runs.size(), max_deleted_runs);
  });
  reading.reset();

  const store::AuditRecord audit = begin_audit_record(
      context, "delete", fmt::to_string(fmt::join(terms_of(request.runs), "; ")));
  confirm_choice(repair, audit, request.shown);
  if (request.is_dry_run) {
    repair.running = running_among(*store, repair.runs).attended.size();
  } else {
    remove_runs(context, *store, repair.runs, audit);
  }
  return repair;
}

}  // namespace pwc::operations
