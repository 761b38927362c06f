// Runs the programs in `ruby/`, which print their results.
//
//   ruby_programs PATH...              checks the programs, or the folders of them
//   ruby_programs --print FILE [DATE]  shows what one prints on a date
//
// A program with an `.out` file must print just that, which is what Ruby 3.1 prints. One that uses
// the date is evaluated for all dates, and must print on each sampled date what plain evaluation
// does. A line `# variants: N` says how many evaluations that may take, and `# zone: NAME` sets
// the project's zone.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>

#include "compiler/frontend/pbc/dsl/dsl.h"
#include "compiler/frontend/pbc/dsl/loading.h"
#include "compiler/frontend/pbc/large_stack.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/standard_library.h"
#include "compiler/secrets/ledger.h"

namespace pwc::frontend::pbc {
namespace {

namespace fs = std::filesystem;

// 2015-12-01 to 2021-03-31: short, for speed, and with two leap days.
constexpr plan::DateRange test_dates{16770, 18717};
constexpr plan::Day usual_day = 16860;

std::string read_file(const fs::path& path) {
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::optional<std::string> directive(const std::string& text, const std::string& name) {
  const std::string lead = "# " + name + ": ";
  const std::size_t start = text.find(lead);
  if (start == std::string::npos) {
    return std::nullopt;
  }
  return text.substr(start + lead.size(), text.find('\n', start) - start - lead.size());
}

project::Settings settings_for(const fs::path& path) {
  project::Settings settings{.root = path.parent_path(), .dates = test_dates};
  settings.zone = plan::Zone::find(directive(read_file(path), "zone").value_or("UTC")).value();
  return settings;
}

struct Evaluation {
  ir::Text output;
  plan::DaySet days;
  bool has_failed = false;
};

class TestProgram {
 public:
  explicit TestProgram(const fs::path& path)
      : settings_(settings_for(path)),
        inputs_{.search_folders = {settings_.root}},
        program_(plan::Plan{.zone = settings_.zone, .dates = test_dates}),
        ledger_(settings_.secrets, learnt_, program_.texts(), diagnostics_),
        session_{{settings_, inputs_, files_, program_, diagnostics_, ledger_},
                 standard_library(),
                 {program_.algebra(), program_.texts(), test_dates}},
        parsed_(parse(code_of(files_[files_.load(path)].text, files_.load(path)))) {}

  std::string print_plainly(plan::Day day) {
    return evaluate(plan::DaySet({day, day}), day).output.literal();
  }

  std::vector<Evaluation> evaluate_all_days() {
    std::vector<Evaluation> evaluations;
    for (plan::DaySet left(test_dates); !left.empty(); left -= evaluations.back().days) {
      evaluations.push_back(evaluate(left, program_.algebra().run_day()));
    }
    return evaluations;
  }

  std::string render(const ir::Text& text, plan::Day day) {
    return program_.texts().render(text, {.day = day});
  }

 private:
  Evaluation evaluate(const plan::DaySet& days, ir::Number day, bool unrolls_spans = false) {
    if (const auto* mistake = std::get_if<diagnostics::Diagnostic>(&parsed_)) {
      return {describe(*mistake), days, true};
    }

    Machine machine(session_, days);
    machine.unrolls_spans = unrolls_spans;
    try {
      evaluate_file(machine, *std::get<std::unique_ptr<ast::Tree>>(parsed_), {day});
    } catch (const SpansRefused&) {
      return evaluate(days, day, true);
    }

    Evaluation evaluation{.days = machine.witness().live()};
    for (const Machine::Printed& printed : machine.printed) {
      evaluation.output.append(printed.text);
    }
    for (const diagnostics::Diagnostic& finding : machine.findings) {
      evaluation.output.append(describe(finding));
      evaluation.has_failed = true;
    }
    return evaluation;
  }

  std::string describe(const diagnostics::Diagnostic& finding) const {
    const source::Span span = finding.span;
    const std::uint32_t line = span.has_place() ? files_[span.file].position(span.begin).line : 0;
    return "line " + std::to_string(line) + ": " + finding.message + "\n";
  }

  project::Settings settings_;
  project::Inputs inputs_;
  source::Files files_;
  ir::Program program_;
  diagnostics::Diagnostics diagnostics_;
  secrets::LearntProperties learnt_;
  secrets::Ledger ledger_;
  Session session_;
  Parsed parsed_;
};

// Empty when the two are the same.
std::string first_difference(const std::string& expected, const std::string& actual) {
  std::istringstream expected_lines(expected);
  std::istringstream actual_lines(actual);

  for (int number = 1; expected != actual && (expected_lines || actual_lines); ++number) {
    std::string wanted;
    std::string found;
    std::getline(expected_lines, wanted);
    std::getline(actual_lines, found);

    if (wanted != found) {
      std::ostringstream message;
      message << "line " << number << " of the output\n  expected: " << wanted
              << "\n  actual:   " << found;
      return message.str();
    }
  }
  return expected == actual ? "" : "the blank lines at the end of the output";
}

// The turns of two years and two leap days, and days at random.
plan::DaySet sampled_days() {
  plan::DaySet days;
  for (const char* date :
       {"2015-12-31", "2016-02-29", "2016-03-13", "2017-02-28", "2019-10-31", "2020-12-31"}) {
    const plan::Day day = plan::parse_date(date).value();
    days |= plan::DaySet({day - 1, day + 1});
  }

  std::mt19937 random(1);
  for (int count = 0; count < 30; ++count) {
    days.insert(test_dates.first + static_cast<plan::Day>(random() % test_dates.size()));
  }
  return days;
}

std::string check_by_date(TestProgram& program, const std::string& source) {
  const std::vector<Evaluation> evaluations = program.evaluate_all_days();

  const std::optional<std::string> most = directive(source, "variants");
  if (most && evaluations.size() > std::stoul(*most)) {
    return "it took " + std::to_string(evaluations.size()) + " evaluations";
  }

  for (const Evaluation& evaluation : evaluations) {
    plan::DaySet days = sampled_days();
    days &= evaluation.days;
    days.insert(evaluation.days.extent().last);

    for (const plan::Day day : days.days()) {
      const std::string actual = program.render(evaluation.output, day);
      if (evaluation.has_failed) {
        return "on " + plan::format_date(day) + " it fails:\n" + actual;
      }
      if (const std::string difference = first_difference(program.print_plainly(day), actual);
          !difference.empty()) {
        return "on " + plan::format_date(day) + ", " + difference;
      }
    }
  }
  return "";
}

// What is wrong, if anything is.
std::string check(const fs::path& path) {
  TestProgram program(path);
  const std::string source = read_file(path);
  const fs::path expected = fs::path(path).replace_extension(".out");

  std::string fault;
  if (fs::exists(expected)) {
    fault = first_difference(read_file(expected), program.print_plainly(usual_day));
  }

  if (path.stem().string().ends_with("_by_date")) {
    return fault.empty() ? check_by_date(program, source) : fault;
  }
  return fs::exists(expected) ? fault : "it has no .out file";
}

int check_all(const std::vector<std::string>& paths) {
  std::vector<fs::path> programs;
  for (const fs::path path : paths) {
    if (!fs::is_directory(path)) {
      programs.push_back(fs::absolute(path));
      continue;
    }

    for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(path))) {
      if (entry.path().extension() == ".pbc") {
        programs.push_back(entry.path());
      }
    }
  }
  std::ranges::sort(programs);

  int failures = 0;
  for (const fs::path& program : programs) {
    if (const std::string fault = check(program); !fault.empty()) {
      std::cout << "FAIL " << program.filename().string() << ": " << fault << "\n";
      ++failures;
    }
  }

  std::cout << programs.size() - failures << " passed, " << failures << " failed\n";
  return failures == 0 && !programs.empty() ? 0 : 1;
}

int run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2 || arguments[0] != "--print") {
    return check_all(arguments);
  }

  const plan::Day day = arguments.size() > 2 ? plan::parse_date(arguments[2]).value() : usual_day;
  std::cout << TestProgram(fs::absolute(arguments[1])).print_plainly(day);
  return 0;
}

}  // namespace
}  // namespace pwc::frontend::pbc

int main(int count, char** arguments) {
  int status = 0;
  pwc::frontend::pbc::run_on_large_stack([&] {
    status = pwc::frontend::pbc::run({arguments + 1, arguments + count});
  });
  return status;
}
