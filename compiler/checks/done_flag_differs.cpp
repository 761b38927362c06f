// The producer and the consumer of a dataset each declare its done-flag. When the two differ, the
// consumer waits for ever or starts too soon, unless the workflow happens to write both.

#include <map>
#include <set>

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/diagnostics/rules/checks.h"
#include "runtime/plan/action.h"

namespace pwc::checks {
namespace {

using dependencies::Use;

// So that `_DONE` and `/_DONE` are one flag.
std::string flag_key(const ir::DatasetOrigin& dataset) {
  return plan::flag_path("instance", dataset.done_flag);
}

// A producer for each flag that the demand's producers declare. None if a PBC job is among them,
// since that declares no flag and may write any.
std::map<std::string, Use> declared_flags(const Subject& subject,
                                          const dependencies::Demand& demand) {
  std::map<std::string, Use> flags;

  for (const dependencies::SupplyId supply : subject.graph.suppliers_of(demand)) {
    for (const Use maker : subject.graph.supplies()[supply].makers) {
      if (!subject.is_coordinator(maker.job)) {
        return {};
      }
      flags.try_emplace(flag_key(subject.program.origin(maker.job).product_datasets[maker.index]),
                        maker);
    }
  }
  return flags;
}

diagnostics::Diagnostic& report_flags(const Subject& subject, Use consumer, Use producer,
                                      diagnostics::Diagnostics& out) {
  const ir::DatasetOrigin& read =
      subject.program.origin(consumer.job).need_datasets[consumer.index];
  const ir::DatasetOrigin& made =
      subject.program.origin(producer.job).product_datasets[producer.index];

  const std::string awaited =
      read.done_flag.empty() ? "no done-flag" : "the done-flag " + in_ticks(read.done_flag);
  const std::string declared = made.done_flag.empty() ? "none" : in_ticks(made.done_flag);

  return out
      .report(diagnostics::rules::done_flag_differs, read.done_flag_place,
              fmt::format("`{}` waits for {} in `{}`, but its producer declares {}",
                          subject.name_of(consumer.job), awaited, read.name, declared))
      .label(read.done_flag.empty() ? "so it can start while the data is being written"
                                    : "so it may wait for ever")
      .note(made.done_flag_place,
            fmt::format("`{}` declares the dataset here", subject.name_of(producer.job)));
}

}  // namespace

void check_done_flag_differs(const Subject& subject, diagnostics::Diagnostics& out) {
  std::set<source::Span> reported;

  // Consumers that agree with each other are one finding: it may be the producer that is wrong.
  std::map<std::pair<source::Span, std::string>, diagnostics::Diagnostic*> findings;

  for (const dependencies::Demand& demand : subject.graph.demands()) {
    if (!subject.is_coordinator(demand.users.front().job)) {
      continue;
    }

    const std::map<std::string, Use> flags = declared_flags(subject, demand);
    for (const Use user : demand.users) {
      const ir::DatasetOrigin& read = subject.program.origin(user.job).need_datasets[user.index];
      if (flags.empty() || flags.contains(flag_key(read)) ||
          !reported.insert(read.done_flag_place).second) {
        continue;
      }

      const Use maker = flags.begin()->second;
      diagnostics::Diagnostic*& finding =
          findings[{subject.place_of_product(maker), flag_key(read)}];
      if (finding == nullptr) {
        finding = &report_flags(subject, user, maker, out);
      } else {
        finding->note(read.done_flag_place,
                      fmt::format("`{}` waits for the same", subject.name_of(user.job)));
      }
    }
  }

  for (const auto& [key, finding] : findings) {
    finding->help("declare the dataset once, in a file that both coordinators include");
  }
}

}  // namespace pwc::checks
