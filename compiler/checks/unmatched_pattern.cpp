// A pattern that matches nothing leaves a job without the deadline, limit or pool that it was to
// have, and nothing else would ever say so.

#include <algorithm>
#include <optional>
#include <set>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/checks/unmet_needs.h"
#include "compiler/dependencies/pattern_fits.h"
#include "runtime/plan/shape.h"
#include "runtime/support/near_match.h"

namespace pwc::checks {
namespace {

// Each suggestion looks at all the jobs, so only the first findings get one.
constexpr std::size_t max_suggestions = 50;

std::vector<bool> which_match(const plan::Plan& plan, std::vector<std::string> texts) {
  const plan::Patterns patterns(std::move(texts));
  std::vector<bool> matches(patterns.size());
  std::size_t left = patterns.size();

  for (auto job = plan.jobs.begin(); job != plan.jobs.end() && left > 0; ++job) {
    for (const dependencies::PatternFit fit : dependencies::fits_of(plan, *job, patterns)) {
      left -= matches[fit.position] ? 0 : 1;
      matches[fit.position] = true;
    }
  }
  return matches;
}

// The usual patterns are the start of an id, up to the end of one of its words, and then `*`.
std::vector<std::string> usual_patterns(const plan::Plan& plan) {
  std::set<std::string> patterns;

  for (const plan::Job& job : plan.jobs) {
    const std::string_view start = plan::shape_of(plan.expressions, job.id).prefix;

    for (std::size_t end = start.find_first_of("_-.@"); end != std::string_view::npos;
         end = start.find_first_of("_-.@", end + 1)) {
      patterns.insert(std::string(start.substr(0, end)) + "*");
      patterns.insert(std::string(start.substr(0, end + 1)) + "*");
    }
  }
  return {patterns.begin(), patterns.end()};
}

// An id has the job's type before its name, and a date or a number after it.
std::optional<std::string> completed_pattern(const plan::Plan& plan, const std::string& written) {
  const std::string plain = absl::StrReplaceAll(written, {{".*", "*"}});
  std::vector<std::string> guesses;

  for (const char* type : {"", "sh_", "*_"}) {
    guesses.push_back(type + plain);
    if (!plain.ends_with('*')) {
      guesses.insert(guesses.end(), {type + plain + "_*", type + plain + "@*", type + plain + "*"});
    }
  }

  const std::vector<bool> matches = which_match(plan, guesses);
  const auto first = std::ranges::find(matches, true);
  return first != matches.end() ? std::optional(guesses[first - matches.begin()]) : std::nullopt;
}

void check_run_patterns(const Context& context, diagnostics::Diagnostics& out) {
  const std::vector<project::RunPattern>& written = context.project.settings.run_patterns;

  std::vector<std::string> texts;
  texts.reserve(written.size());
  for (const project::RunPattern& pattern : written) {
    texts.push_back(pattern.text);
  }

  // A pattern may be meant for a job that the command's PATHs leave out.
  const std::vector<bool> matches = which_match(context.plan, std::move(texts));
  if (std::ranges::find(matches, false) == matches.end() ||
      project::leaves_out_jobs(context.project, context.files)) {
    return;
  }

  const std::vector<std::string> usual = usual_patterns(context.plan);
  const MissingNames missing_ids(context.program.missing_jobs().ids);
  std::size_t reported = 0;

  for (std::size_t index = 0; index < written.size(); ++index) {
    if (matches[index] || missing_ids.may_include(written[index].text)) {
      continue;
    }

    const project::RunPattern& pattern = written[index];
    diagnostics::Diagnostic& finding =
        out.report(diagnostics::rules::unmatched_pattern, pattern.place,
                   fmt::format("`{}` in `{}` matches no job", pattern.text, pattern.key));

    std::optional<std::string> meant;
    if (++reported <= max_suggestions) {
      meant = completed_pattern(context.plan, pattern.text);
      meant = meant ? meant : support::near_match(pattern.text, usual);
    }

    if (meant) {
      finding.suggest(pattern.text, *meant);
    } else {
      finding.help("a pattern matches the whole id of a run, as `pwc expand` prints it");
    }
  }
}

bool is_ever_needed(const plan::Plan& plan, const std::string& pattern) {
  const auto may_match = [&](const plan::Entry& entry) {
    return dependencies::may_match(pattern, plan::skeleton_of(plan.expressions, entry.text));
  };
  const auto has_match = [&](const plan::Event& input) {
    return std::ranges::any_of(input.uris, may_match);
  };

  return std::ranges::any_of(plan.jobs, [&](const plan::Job& job) {
    const auto* action = std::get_if<plan::Action>(&job.work);
    return action != nullptr ? std::ranges::any_of(action->inputs, has_match)
                             : std::ranges::any_of(job.needs, may_match);
  });
}

// With a slip in the pattern of a URI, its consumers would start as soon as the folder appears. Any
// other product is then unresolved, which is the one finding of that slip.
void check_awaited_patterns(const Context& context, diagnostics::Diagnostics& out) {
  const project::Settings& settings = context.project.settings;

  const MissingNames missing_needs(context.program.missing_jobs().needs);

  std::vector<std::size_t> unmatched;
  for (std::size_t index = 0; index < settings.awaited_products.size(); ++index) {
    const std::string& pattern = settings.awaited_products[index];
    if (!is_ever_needed(context.plan, pattern) && !missing_needs.may_include(pattern)) {
      unmatched.push_back(index);
    }
  }
  if (unmatched.empty() ||
      !find_unmet_needs(context, Consumers::Batches, context.missing_products).empty() ||
      project::leaves_out_jobs(context.project, context.files)) {
    return;
  }

  for (const std::size_t index : unmatched) {
    out.report(diagnostics::rules::unmatched_pattern, settings.awaited_places[index],
               fmt::format("`{}` in `awaited_products` matches nothing that a job requires",
                           settings.awaited_products[index]))
        .help("a pattern matches the whole name of a product, as `pwc expand` prints it");
  }
}

}  // namespace

void check_unmatched_pattern(const Context& context, diagnostics::Diagnostics& out) {
  check_run_patterns(context, out);
  check_awaited_patterns(context, out);
}

}  // namespace pwc::checks
