// These find the store, and the runs and projects that a request names.

#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"

namespace pwc::operations {

// A missing store is an error, since a mistyped path should not pass for an empty history.
std::unique_ptr<store::Store> open_existing_store(const Context& context, store::Purpose purpose);

// A dry run needs no right to write.
std::unique_ptr<store::Store> open_for_change(const Context& context, bool is_dry_run);

// The result has those of the dates on which the store has runs, and some between them. It takes a
// few questions for each year, and none for a long gap.
std::vector<time::Day> dates_in_use(store::Store& store, time::DateRange dates);

// The second throws an error, with some ids that are like the missing one.
std::optional<store::Record> look_up_run(store::Store& store, const RunName& name);
store::Record find_run(store::Store& store, const RunName& name);

// The choice is a project's name, its number, or the path that it was deployed from. The empty one
// means all.
std::vector<store::ProjectRecord> chosen_projects(store::Store& store, const std::string& choice);

// This gives the project's name, or else its number.
std::string project_word(store::ProjectId id, const std::string& name);

// Each plan comes with the jobs that it now defines in the chosen projects: those that are named,
// or all if none is. It is an error if a name is not among them.
std::map<store::PlanId, std::vector<std::string>> jobs_by_plan(
    store::Store& store, const std::string& project, const std::vector<std::string>& names);

}  // namespace pwc::operations
