#include "runtime/operations/why.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/report/why_wording.h"
#include "runtime/report/wording.h"
#include "runtime/support/shell_words.h"

namespace pwc::run_cli {
namespace {

// This gives the lines for each fact, with the command that would end its wait.
class WhyWriter {
 public:
  explicit WhyWriter(std::string store_option) : store_option_(std::move(store_option)) {}

  std::string text_of(const operations::WhyLine& line) {
    if (const auto* run = std::get_if<operations::UnregisteredRun>(&line.fact)) {
      return remedies_for(*run);
    }

    std::string text = report::describe(line);
    const auto* input = std::get_if<scheduler::InputReason>(&line.fact);

    if (const auto* paused = std::get_if<operations::PausedJob>(&line.fact)) {
      text += "\n" + report::how_to_resume(*paused, store_option_);
    } else if (input != nullptr && input->kind == scheduler::InputReason::Kind::NotProvided) {
      text += fmt::format("\nonce it is there: pwc-run provide {}{}",
                          support::shell_word(input->path), store_option_);
    }
    return text;
  }

 private:
  // The commands for a few runs show those for the rest.
  std::string remedies_for(const operations::UnregisteredRun& run) {
    constexpr int max_remedies = 5;
    if (++remedies_ > max_remedies) {
      return "";
    }

    const std::string arguments = fmt::format(
        "{} {} --filter {}{}", run.plan.empty() ? "PLAN" : support::shell_word(run.plan),
        time::format_date(run.date), report::exact_pattern(run.id), store_option_);
    return fmt::format(
        "to backfill it: pwc-run run {0}\nto mark it as done: pwc-run register {0} --state "
        "succeeded",
        arguments);
  }

  std::string store_option_;
  int remedies_ = 0;
};

}  // namespace

Exit why(const Options& options) {
  constexpr std::size_t max_margin = 32;
  WhyWriter writer(options.store_option);

  operations::why(options.context, options.run_name(), [&](const operations::WhyLine& line) {
    const std::string margin(std::min(2 * line.depth, max_margin), ' ');
    print_data(indented(writer.text_of(line), margin));
  });
  return Exit::Fine;
}

}  // namespace pwc::run_cli
