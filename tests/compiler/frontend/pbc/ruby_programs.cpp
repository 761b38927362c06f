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
#include <iostream>
#include <random>
#include <sstream>

#include "tests/compiler/frontend/pbc/test_program.h"

namespace pwc::frontend::pbc {
namespace {

namespace fs = std::filesystem;

constexpr time::Day usual_day = 16860;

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
time::DaySet sampled_days() {
  time::DaySet days;
  for (const char* date :
       {"2015-12-31", "2016-02-29", "2016-03-13", "2017-02-28", "2019-10-31", "2020-12-31"}) {
    const time::Day day = time::parse_date(date).value();
    days |= time::DaySet({day - 1, day + 1});
  }

  std::mt19937 random(1);
  for (int count = 0; count < 30; ++count) {
    days.insert(test_dates.first + static_cast<time::Day>(random() % test_dates.size()));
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
    time::DaySet days = sampled_days();
    days &= evaluation.days;
    days.insert(evaluation.days.extent().last);

    for (const time::Day day : days.days()) {
      const std::string actual = program.render(evaluation.output, day);
      if (evaluation.has_failed) {
        return "on " + time::format_date(day) + " it fails:\n" + actual;
      }
      if (const std::string difference = first_difference(program.print_plainly(day), actual);
          !difference.empty()) {
        return "on " + time::format_date(day) + ", " + difference;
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

  const time::Day day = arguments.size() > 2 ? time::parse_date(arguments[2]).value() : usual_day;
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
