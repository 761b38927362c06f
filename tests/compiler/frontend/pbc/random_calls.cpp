// Calls every built-in method on dates and spans, in random programs, and looks at what the calls
// leave behind. Each program's plan must give what plain evaluation does.
//
//   random_calls GRAMMAR                 runs a program for each call in the grammar, and
//                                        fails if there is a built-in method that none has called
//   random_calls GRAMMAR FIRST COUNT     runs those programs, and also prints each with its results
//                                        as a line of JSON, for `random/compare_with_ruby.rb`

#include <array>
#include <iostream>
#include <map>

#include <nlohmann/json.hpp>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/plan/evaluate.h"
#include "tests/compiler/frontend/pbc/method_coverage.h"
#include "tests/compiler/frontend/pbc/random_program.h"
#include "tests/compiler/frontend/pbc/scratch_project.h"

namespace pwc::frontend::pbc {
namespace {

// Enough days for tables to be made, and few enough to unroll.
constexpr int window_length = 24;
constexpr int dates_compared = 3;

// The turn of a year, a leap day with New York's change of clocks, and their change back.
constexpr std::array window_starts{"2015-12-19", "2016-02-21", "2016-10-23"};

// The kinds of call in the grammar, each with a `NAME_program` that it stands in. Loops have few
// forms and many ways to go wrong, so they come several times.
constexpr std::array kinds_of_call{"value", "span", "loop", "loop", "loop",
                                   "loop",  "loop", "loop", "loop", "loop"};

enum class Verdict : std::uint8_t { Same, Refused, Fault };

struct Form {
  std::string kind;
  std::string text;
};

std::vector<std::string> commands_on(const plan::Plan& plan, time::Day day) {
  const plan::Run run = plan::runs_on(plan, {day, day}).at(0);
  const auto& batch = std::get<plan::Batch>(plan.jobs[run.job].work);

  return plan::render(plan.expressions, batch.steps.at(0).commands, run.moment);
}

bool is_refusal(const Compiled::Finding& finding) {
  return finding.rule == &diagnostics::rules::unsupported_ruby ||
         finding.rule == &diagnostics::rules::limit;
}

class Trials {
 public:
  Trials(const std::string& grammar, bool prints_json)
      : grammar_(grammar), prints_json_(prints_json) {
    for (const std::string kind : kinds_of_call) {
      for (const std::string& text : grammar_.forms_of(kind + "_call")) {
        forms_.push_back({kind, text});
      }
    }
  }

  void run(unsigned number) {
    const std::string source = prepare(number);
    ++verdicts_[compare(number, source)];

    if (!coverage_.missing().empty()) {
      coverage_.watch(project_.job_file(), project_.settings.dates);
    }
  }

  // A program may not get to its call, as when its span is empty, so such a call gets more.
  void run_each_call() {
    constexpr unsigned most_rounds = 12;

    for (unsigned number = 0; number < most_rounds * forms_.size(); ++number) {
      if (number < forms_.size() || coverage_.may_gain_from(form_of(number).text)) {
        run(number);
      }
    }
  }

  // False if there is a fault.
  bool report() {
    std::cerr << verdicts_[Verdict::Same] << " programs give what plain evaluation does, "
              << verdicts_[Verdict::Refused] << " are refused, and " << verdicts_[Verdict::Fault]
              << " have a fault\nthey call " << coverage_.total() - coverage_.missing().size()
              << " of " << coverage_.total() << " built-in methods\n";
    return verdicts_[Verdict::Fault] == 0;
  }

  // A program that is refused shows nothing, so few may be.
  bool is_thorough() {
    for (const std::string& name : coverage_.missing()) {
      std::cerr << "FAIL no program calls " << name << " on a date: add it to the grammar\n";
    }
    return coverage_.missing().empty() &&
           verdicts_[Verdict::Refused] * 50 <= verdicts_[Verdict::Same];
  }

 private:
  const Form& form_of(unsigned number) const { return forms_[number % forms_.size()]; }

  // Sets the project's dates and zone, and gives the program.
  std::string prepare(unsigned number) {
    std::mt19937 random(~number);

    const time::Day start =
        time::parse_date(window_starts[random() % window_starts.size()]).value();
    project_.settings.dates = {start, start + window_length - 1};

    zone_ = random() % 2 == 0 ? "UTC" : "America/New_York";
    project_.settings.zone = time::Zone::find(zone_).value();

    const Form& form = form_of(number);
    RandomProgram program(grammar_, number);
    program.fix("call", form.text);
    program.fix("start", "Date.parse('" + time::format_date(start) + "')");
    return "# zone: " + zone_ + "\n" + program.text(form.kind + "_program");
  }

  Verdict compare(unsigned number, const std::string& source) {
    nlohmann::json record{{"number", number}, {"zone", zone_}, {"source", source}};

    const auto fault = [&](const std::string& what) {
      std::cerr << "FAIL program " << number << ": " << what << "\n" << source << "\n";
      return Verdict::Fault;
    };

    Verdict verdict = Verdict::Same;
    const Compiled compiled = project_.compile(source);

    for (const Compiled::Finding& finding : compiled.findings) {
      if (!is_refusal(finding)) {
        return fault(finding.text);
      }
      record["refusal"] = finding.text;
      verdict = Verdict::Refused;
    }

    for (int index = 0; verdict == Verdict::Same && index < dates_compared; ++index) {
      const time::Day day = project_.settings.dates.first +
                            (number + index * window_length / dates_compared) % window_length;
      const std::string date = time::format_date(day);

      const Compiled plain = project_.compile(source, day);
      if (!plain.findings.empty()) {
        return fault("on " + date + " only plain evaluation finds: " + plain.findings[0].text);
      }

      const nlohmann::json expected = commands_on(plain.plan, day);
      const nlohmann::json actual = commands_on(compiled.plan, day);
      if (actual != expected) {
        return fault("on " + date + "\n  plainly: " + expected.dump() +
                     "\n  planned: " + actual.dump());
      }
      record["results"][date] = actual;
    }

    if (prints_json_) {
      std::cout << record << "\n";
    }
    return verdict;
  }

  Grammar grammar_;
  bool prints_json_;
  std::vector<Form> forms_;

  ScratchProject project_;
  std::string zone_;
  MethodCoverage coverage_;
  std::map<Verdict, unsigned> verdicts_;
};

bool run(const std::vector<std::string>& arguments) {
  const bool has_numbers = arguments.size() > 1;
  Trials trials(arguments.at(0), has_numbers);

  if (!has_numbers) {
    trials.run_each_call();
    return trials.report() && trials.is_thorough();
  }

  const unsigned first = std::stoul(arguments.at(1));
  const unsigned count = std::stoul(arguments.at(2));
  for (unsigned number = first; number < first + count; ++number) {
    trials.run(number);
  }
  return trials.report();
}

}  // namespace
}  // namespace pwc::frontend::pbc

int main(int count, char** arguments) {
  bool is_clean = false;
  pwc::frontend::pbc::run_on_large_stack([&] {
    is_clean = pwc::frontend::pbc::run({arguments + 1, arguments + count});
  });
  return is_clean ? 0 : 1;
}
