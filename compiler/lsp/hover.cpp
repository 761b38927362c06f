// A hover gives the value of what is at the cursor, for the next run of its job, and that job's
// next runs.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <absl/time/clock.h>
#include <fmt/format.h>

#include "compiler/driver/outline.h"
#include "compiler/ir/wording.h"
#include "compiler/lsp/features.h"
#include "compiler/lsp/hidden_values.h"
#include "compiler/lsp/names.h"
#include "compiler/lsp/next_runs.h"
#include "compiler/lsp/products.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/due_time.h"
#include "runtime/plan/evaluate.h"
#include "runtime/support/utf8.h"

namespace pwc::lsp {
namespace {

// A shared file or a loop has many jobs and values, of which this many are shown.
constexpr std::size_t most_shown = 5;

constexpr std::size_t longest_line_shown = 2000;

std::string rendered(const plan::Expressions& expressions, const ir::Text& text,
                     const std::optional<plan::Moment>& moment) {
  std::string out;

  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    out += text.literal_before(index);

    const plan::Piece& piece = text.holes()[index].piece;
    if (moment || std::holds_alternative<plan::Call>(piece)) {
      plan::append_piece(out, expressions, piece, moment.value_or(plan::Moment()));
    } else {
      out += '?';
    }
  }
  return out.append(text.literal_before(text.holes().size()));
}

class Hover {
 public:
  explicit Hover(const Request& request)
      : request_(request),
        analysis_(request.analysis),
        plan_(analysis_.program().plan()),
        cursor_(request.place) {}

  Json describe() {
    const ir::Name* name = name_at(analysis_, cursor_);
    const JobEntries entries = entries_at(analysis_, cursor_);
    const std::vector<plan::JobId> jobs = entries.empty() ? jobs_at_cursor() : jobs_of(entries);
    const NextRuns next = next_runs(plan_, jobs, now_);

    if (const ir::Name* property = name != nullptr ? name : setting_at_cursor();
        property != nullptr && property->kind == ir::Name::Kind::Property) {
      add_property(*property);
    }
    if (lines_.empty()) {
      add_signature(name);
      add_values(entries.empty() ? source::Location() : place_of(analysis_, *entries.begin()),
                 next);
    }
    add_entries(entries);

    if (!next.runs.empty() && (!lines_.empty() || is_on_job(jobs))) {
      add_runs(next);
    }
    return lines_.empty() ? Json() : as_markup();
  }

 private:
  void add_line(const std::string& line) {
    std::string shown = support::shortened(line, longest_line_shown);
    if (std::ranges::count(lines_, shown) == 0) {
      lines_.push_back(std::move(shown));
    }
  }

  // Users' text stays text within a fence that is longer than any in it.
  Json as_markup() const {
    const std::string text = fmt::format("{}", fmt::join(lines_, "\n"));
    if (!request_.client.capabilities.takes_markdown) {
      return {{"contents", {{"kind", "plaintext"}, {"value", text}}}};
    }

    std::string fence = "```";
    while (text.find(fence) != std::string::npos) {
      fence += '`';
    }
    return {{"contents",
             {{"kind", "markdown"}, {"value", fmt::format("{0}text\n{1}\n{0}", fence, text)}}}};
  }

  // Jobs.

  static std::vector<plan::JobId> jobs_of(const JobEntries& entries) {
    std::vector<plan::JobId> jobs;
    for (const JobEntry entry : entries) {
      jobs.push_back(entry.job);
    }
    jobs.erase(std::unique(jobs.begin(), jobs.end()), jobs.end());
    return jobs;
  }

  static std::vector<plan::JobId> jobs_of(const CompiledUnit& unit) {
    std::vector<plan::JobId> jobs;
    for (std::size_t job = unit.first_job; job < unit.end_job; ++job) {
      jobs.push_back(static_cast<plan::JobId>(job));
    }
    return jobs;
  }

  std::vector<CompiledUnit> units_of_file() {
    std::vector<CompiledUnit> units = analysis_.symbols(cursor_.file).units;
    std::stable_partition(units.begin(), units.end(),
                          [](const auto& unit) { return unit.first_job < unit.end_job; });
    units.resize(std::min(units.size(), most_shown));
    return units;
  }

  // The jobs are those that are declared last before the cursor, or else all that use the file.
  std::vector<plan::JobId> jobs_at_cursor() {
    std::vector<plan::JobId> jobs;
    source::Location nearest;

    for (const CompiledUnit& unit : units_of_file()) {
      for (const plan::JobId job : jobs_of(unit)) {
        const source::Location place = analysis_.program().origin(job).job;
        if (place.file == cursor_.file && place.begin <= cursor_.begin &&
            place.begin >= nearest.begin) {
          nearest = place;
        }
        jobs.push_back(job);
      }
    }

    std::erase_if(jobs, [&](plan::JobId job) {
      return nearest.has_place() && analysis_.program().origin(job).job != nearest;
    });
    return jobs;
  }

  bool is_on_job(const std::vector<plan::JobId>& jobs) const {
    const auto is_on_line = [&](source::Location place) {
      return place.file == cursor_.file &&
             request_.file().region(place).begin.line == request_.file().region(cursor_).begin.line;
    };

    return std::ranges::any_of(jobs, [&](plan::JobId job) {
      const ir::Origin& origin = analysis_.program().origin(job);
      return is_on_line(origin.job) || is_on_line(origin.name) || is_on_line(origin.schedule);
    });
  }

  std::string date_of(const plan::Run& run) const {
    return std::holds_alternative<plan::Action>(plan_.jobs[run.job].work)
               ? plan_.zone.format(run.moment.time)
               : time::format_date(run.moment.day);
  }

  void add_runs(const NextRuns& next) {
    if (!lines_.empty()) {
      lines_.emplace_back();
    }

    add_line(next.are_past ? "last runs:" : "next runs:");
    for (const plan::Run& run : next.runs) {
      add_line(fmt::format("  {}  due {}",
                           plan::render(plan_.expressions, plan_.jobs[run.job].id, run.moment),
                           plan_.zone.format(plan::due_instant(plan_, run))));
    }
  }

  // Values.

  void add_signature(const ir::Name* name) {
    if (name == nullptr || name->kind != ir::Name::Kind::Function) {
      return;
    }

    for (const ir::Word& word :
         driver::expectation_at(request_.file(), name->place.end, analysis_.settings()).words) {
      if (word.text == name->text && word.detail.starts_with(word.text)) {
        add_line(word.detail);
      }
    }
  }

  std::optional<plan::Run> sample_run(const CompiledUnit& unit) const {
    NextRuns next = next_runs(plan_, jobs_of(unit), now_);
    if (next.runs.empty()) {
      return std::nullopt;
    }

    // A URI template is shown for the instance at the run's own time.
    plan::Run& run = next.runs.front();
    run.moment.item = run.moment.time;
    return run;
  }

  void add_value(const CompiledUnit& unit, std::string_view name, const ir::Text& text,
                 const std::optional<plan::Moment>& moment, const std::string& date) {
    const std::string value = rendered(unit.symbols->expressions(), text, moment);
    const std::string line =
        fmt::format("{}= {}{}", name.empty() ? "" : fmt::format("{} ", name),
                    hidden_in(unit).shown(name, value),
                    text.is_constant() || !moment ? "" : "  (for " + date + ")");
    if (lines_.size() < most_shown) {
      add_line(line);
    }
  }

  void add_value_of_run(const CompiledUnit& unit, std::string_view name, const ir::Text& text) {
    const std::optional<plan::Run> run = text.is_constant() ? std::nullopt : sample_run(unit);
    add_value(unit, name, text, run ? std::optional(run->moment) : std::nullopt,
              run ? date_of(*run) : "");
  }

  const HiddenValues& hidden_in(const CompiledUnit& unit) {
    return hidden_.try_emplace(unit.symbols, analysis_, unit).first->second;
  }

  const ir::Name* setting_at_cursor() {
    const std::vector<ir::Name>& names = analysis_.outline(cursor_.file).names;
    const auto found = std::ranges::find_if(names, [&](const ir::Name& name) {
      return name.kind == ir::Name::Kind::Property && ir::holds(name.definition, cursor_);
    });
    return found != names.end() ? &*found : nullptr;
  }

  // A property that is passed on has its value in the files that this one leads to.
  void add_property(const ir::Name& name) {
    const bool is_passed_on = name.is_definition() && !name.scope.has_place();
    std::vector<UnitScope> scopes;

    if (!is_passed_on) {
      scopes = scopes_of(analysis_, cursor_.file);
    }
    for (const FileLink& link : analysis_.symbols(cursor_.file).links) {
      const std::vector<UnitScope>& called = analysis_.symbols(link.target).scopes;
      std::ranges::copy_if(called, std::back_inserter(scopes), [&](const UnitScope& scope) {
        const ir::Symbols::Variable* variable = scope.find(name.text);
        return is_passed_on && variable != nullptr && ir::holds(name.definition, variable->place);
      });
    }

    std::erase_if(scopes, [&](const UnitScope& scope) {
      return scope.find(name.text) == nullptr || !scope.find(name.text)->value;
    });
    scopes.resize(std::min(scopes.size(), most_shown));

    for (const UnitScope& scope : scopes) {
      add_value_of_run(scope.unit, name.text, *scope.find(name.text)->value);
    }

    std::vector<std::string> places;
    for (const source::Location place : definitions_of(analysis_, name)) {
      if (place != name.place) {
        places.push_back(analysis_.describe(place));
      }
    }
    if (!places.empty()) {
      std::ranges::sort(places);
      add_line("set at " + ir::in_words(places, most_shown));
    }
  }

  // The value is that of the shortest part around the cursor that has one. An entry's own value is
  // shown with the entry.
  void add_values(source::Location entry, const NextRuns& next) {
    for (const CompiledUnit& unit : units_of_file()) {
      const auto& values = unit.symbols->values();
      auto shortest = values.end();

      for (auto value = values.lower_bound({cursor_.file, 0, 0});
           value != values.end() && value->first.file == cursor_.file; ++value) {
        if (ir::holds(value->first, cursor_) &&
            (shortest == values.end() || ir::holds(shortest->first, value->first))) {
          shortest = value;
        }
      }

      if (shortest != values.end() && shortest->first != entry) {
        add_values_at(unit, shortest->first, shortest->second, next);
      }
    }
  }

  void add_values_at(const CompiledUnit& unit, source::Location place,
                     const std::vector<ir::Symbols::Value>& values, const NextRuns& next) {
    // A longer part of the source is not repeated, since it may hold a secret.
    const ir::Name* name = name_at(analysis_, place);
    const std::string_view label = name != nullptr ? std::string_view(name->text) : "";

    if (!values.front().days) {
      for (const ir::Symbols::Value& value : values) {
        add_value_of_run(unit, label, value.text);
      }
      return;
    }

    // A branch may not be taken on the date of the next run.
    time::Day day = next.runs.empty() ? plan_.zone.day_at(now_) : next.runs.front().moment.day;
    const auto holds_on_day = [&](const ir::Symbols::Value& value) {
      return value.days->contains(day);
    };
    if (std::ranges::none_of(values, holds_on_day)) {
      const time::DaySet& days = *values.front().days;
      day = days.at_or_after(day).value_or(days.extent().last);
    }

    for (const ir::Symbols::Value& value : values) {
      if (holds_on_day(value)) {
        add_value(unit, label, value.text, plan::Moment{.day = day}, time::format_date(day));
      }
    }
  }

  // Needs and products.

  void add_entries(const JobEntries& entries) {
    if (entries.empty()) {
      return;
    }

    // Where one entry is in several templates, that of the earliest run is shown.
    const plan::Plan& flow = analysis_.flow().plan();
    std::vector<plan::Run> runs = next_runs(plan_, jobs_of(entries), now_).runs;
    std::size_t count = 0;

    for (const JobEntry entry : entries) {
      const auto run = std::ranges::find(runs, entry.job, &plan::Run::job);
      if ((runs.empty() || run != runs.end()) && ++count <= most_shown) {
        add_entry(flow, entry, run != runs.end() ? &*run : nullptr);
      }
    }
    add_counterparts(entries);
  }

  void add_entry(const plan::Plan& flow, JobEntry entry, const plan::Run* run) {
    const plan::Entry& written = written_entry(flow, entry);
    add_line((entry.is_need ? "requires " : "produces ") +
             without_credentials(analysis_, plan::describe(flow.expressions, written.text)));

    // What `latest` and `future` will find is not known yet.
    const auto* action = std::get_if<plan::Action>(&plan_.jobs[entry.job].work);
    const source::Location place = place_of(analysis_, entry);
    const std::string_view text = analysis_.files().text(place);
    const bool is_search = action != nullptr && (text.find("coord:latest") != text.npos ||
                                                 text.find("coord:future") != text.npos);
    if (run == nullptr || is_search) {
      return;
    }

    std::vector<std::string> names = plan::render(flow.expressions, {written}, run->moment);
    for (std::string& name : names) {
      name = without_credentials(analysis_, name);
    }
    add_line(fmt::format("  = {}  (for {})",
                         names.empty() ? "nothing" : ir::in_words(names, most_shown),
                         date_of(*run)));
  }

  void add_counterparts(const JobEntries& entries) {
    std::set<std::string> jobs;
    for (const JobEntry entry : counterparts_of(analysis_, entries)) {
      jobs.insert(analysis_.flow().name_of(entry.job));
    }

    const std::string names = jobs.empty() ? "no job of the project"
                                           : ir::in_words({jobs.begin(), jobs.end()}, most_shown);
    add_line((entries.begin()->is_need ? "produced by " : "required by ") + names);
  }

  const Request& request_;
  Analysis& analysis_;
  const plan::Plan& plan_;
  source::Location cursor_;
  time::Instant now_ = absl::ToUnixSeconds(absl::Now());

  std::map<const ir::Symbols*, HiddenValues> hidden_;
  std::vector<std::string> lines_;
};

}  // namespace

Json hover(const Request& request) {
  try {
    return Hover(request).describe();
  } catch (const el::EvaluationError&) {
    // The value is too large to work out, or a run would fail on it.
    return nullptr;
  }
}

}  // namespace pwc::lsp
