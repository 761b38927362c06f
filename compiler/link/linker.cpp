#include "compiler/link/linker.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "compiler/link/relocate.h"

namespace pwc::link {

void Linker::add(const ir::Unit& unit) {
  for (const std::shared_ptr<const source::File>& file : unit.files) {
    files_.include(file);
  }

  std::deque<diagnostics::Diagnostic> findings = diagnostics::Diagnostics(unit.findings).take();
  secrets_.add(unit.secrets, findings);

  // Every job repeats the findings of a file that it shares. The first stands, as in `sorted`.
  for (diagnostics::Diagnostic& finding : findings) {
    if (seen_findings_.emplace(finding.rule, finding.location, finding.message).second) {
      findings_.add(std::move(finding));
    }
  }

  const ir::Program& part = unit.program;
  if (!part.is_complete()) {
    program_.mark_incomplete(part.missing_jobs());
  }
  if (!part.plan().home.empty()) {
    program_.set_home(part.plan().home);
  }

  // These name their jobs by id, so they go in while the count of jobs is still the old one.
  add_oozie_sources(part.oozie_sources());
  if (unit.symbols) {
    program_.add_symbols(unit.symbols);
  }

  // In the order of their ids, operands come first, so no copy has to go deep.
  ir::Importer importer(part, program_);
  add_attachments(part, importer);
  importer.copy_all();
  add_jobs(part, importer);

  if (plan::AlertSettings alerts = part.plan().alerts; !alerts.is_empty()) {
    relocate(alerts, importer);
    program_.set_alerts(std::move(alerts));
  }
}

void Linker::add_attachments(const ir::Program& part, ir::Importer& importer) {
  for (const auto& [placeholder, bytes] : part.attachments()) {
    const auto [entry, is_new] = attachments_.try_emplace(bytes);
    if (is_new) {
      entry->second = program_.texts().intern(*bytes);
    }
    importer.substitute(placeholder, entry->second);
  }
}

void Linker::add_oozie_sources(ir::OozieSources sources) {
  ir::OozieSources& all = program_.oozie_sources();
  const std::size_t first_job = program_.plan().jobs.size();

  for (auto& [job, coordinator] : sources.coordinators) {
    all.coordinators.emplace(static_cast<plan::JobId>(first_job + support::index_of(job)),
                             std::move(coordinator));
  }
  std::ranges::move(sources.workflows, std::back_inserter(all.workflows));
}

void Linker::add_jobs(const ir::Program& part, ir::Importer& importer) {
  std::vector<plan::ScheduleId> schedules;
  for (const plan::Schedule& schedule : part.plan().schedules) {
    schedules.push_back(program_.add_schedule(schedule));
  }

  for (std::size_t index = 0; index < part.plan().jobs.size(); ++index) {
    const auto id = static_cast<plan::JobId>(index);
    plan::Job job = part.plan().jobs[id];

    relocate(job, importer);
    job.schedule = schedules[support::index_of(job.schedule)];
    program_.add_job(std::move(job), part.origin(id));
  }
}

}  // namespace pwc::link
