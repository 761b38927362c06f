#include "compiler/lsp/products.h"

#include <algorithm>
#include <variant>

namespace pwc::lsp {
namespace {

// The result is the innermost list around the place, or nowhere.
source::Location list_around(Analysis& analysis, source::Location place) {
  source::Location innermost;

  for (const source::Location list : analysis.outline(place.file).lists) {
    if (ir::holds(list, place) && (!innermost.has_place() || ir::holds(innermost, list))) {
      innermost = list;
    }
  }
  return innermost;
}

// The flow has needs for inputs that the program does not wait for, and those have no origin.
source::Location place_of_input(Analysis& analysis, const plan::Action& action, JobEntry entry) {
  auto input = action.inputs.begin();
  for (std::size_t index = entry.index; index >= input->uris.size(); ++input) {
    index -= input->uris.size();
  }

  const source::Location job = analysis.program().origin(entry.job).job;
  for (const ir::Name& name : analysis.outline(job.file).names) {
    if (name.kind == ir::Name::Kind::Input && name.is_definition() &&
        name.text == analysis.flow().plan().expressions.strings[input->name]) {
      return name.definition;
    }
  }
  return job;
}

void add_uses(const std::vector<dependencies::Use>& uses, bool are_needs, JobEntries& entries) {
  for (const dependencies::Use use : uses) {
    entries.insert({use.job, are_needs, use.index});
  }
}

}  // namespace

std::vector<JobEntry> entries_of(const plan::Plan& plan, plan::JobId job) {
  std::vector<JobEntry> entries;

  for (std::uint32_t index = 0; index < plan.jobs[job].needs.size(); ++index) {
    entries.push_back({job, true, index});
  }
  for (std::uint32_t index = 0; index < plan.jobs[job].products.size(); ++index) {
    entries.push_back({job, false, index});
  }
  return entries;
}

const plan::Entry& written_entry(const plan::Plan& plan, JobEntry entry) {
  const plan::Job& job = plan.jobs[entry.job];
  return (entry.is_need ? job.needs : job.products)[entry.index];
}

source::Location place_of(Analysis& analysis, JobEntry entry) {
  const ir::Origin& origin = analysis.program().origin(entry.job);
  const auto* action = std::get_if<plan::Action>(&analysis.flow().plan().jobs[entry.job].work);

  if (action == nullptr) {
    return (entry.is_need ? origin.needs : origin.products)[entry.index];
  }
  if (entry.is_need) {
    return place_of_input(analysis, *action, entry);
  }

  const source::Location event = list_around(analysis, origin.products[entry.index]);
  return event.has_place() ? event : origin.products[entry.index];
}

JobEntries entries_at(Analysis& analysis, source::Location cursor) {
  const source::Location list = list_around(analysis, cursor);
  JobEntries at_cursor;
  JobEntries in_list;

  for (const CompiledUnit& unit : analysis.symbols(cursor.file).units) {
    for (std::size_t job = unit.first_job; job < unit.end_job; ++job) {
      for (const JobEntry entry :
           entries_of(analysis.flow().plan(), static_cast<plan::JobId>(job))) {
        const source::Location place = place_of(analysis, entry);
        if (ir::holds(place, cursor)) {
          at_cursor.insert(entry);
        } else if (ir::holds(list, place)) {
          in_list.insert(entry);
        }
      }
    }
  }
  return at_cursor.empty() ? in_list : at_cursor;
}

JobEntries counterparts_of(Analysis& analysis, const JobEntries& entries) {
  if (entries.empty()) {
    return {};
  }

  const dependencies::Graph& graph = analysis.flow().graph();
  const auto has_any = [&](const std::vector<dependencies::Use>& uses, bool are_needs) {
    return std::ranges::any_of(uses, [&](dependencies::Use use) {
      return entries.contains({use.job, are_needs, use.index});
    });
  };

  std::vector<bool> is_given;
  for (const dependencies::Supply& supply : graph.supplies()) {
    is_given.push_back(has_any(supply.makers, false));
  }

  JobEntries found;
  std::set<dependencies::SupplyId> suppliers;

  for (const dependencies::Demand& demand : graph.demands()) {
    const std::vector<dependencies::SupplyId> own = graph.suppliers_of(demand);
    if (has_any(demand.users, true)) {
      suppliers.insert(own.begin(), own.end());
    }
    if (std::ranges::any_of(own,
                            [&](auto supply) { return is_given[support::index_of(supply)]; })) {
      add_uses(demand.users, true, found);
    }
  }

  for (const dependencies::SupplyId supply : suppliers) {
    add_uses(graph.supplies()[supply].makers, false, found);
  }
  return found;
}

}  // namespace pwc::lsp
