// Evaluates a Ruby program for what it prints. A line `# zone: NAME` sets the project's zone.

#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>

#include "compiler/frontend/pbc/dsl/dsl.h"
#include "compiler/frontend/pbc/dsl/loading.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/standard_library.h"
#include "compiler/frontend/unit_builder.h"
#include "compiler/frontend/workers.h"

namespace pwc::frontend::pbc {

// 2015-12-01 to 2021-03-31: short, for speed, and with two leap days.
constexpr time::DateRange test_dates{16770, 18717};

// Deep evaluations need the stack that a worker has.
inline void run_on_large_stack(const std::function<void()>& work) {
  const auto make = [&](std::size_t /*index*/, const std::stop_token& /*stop*/) {
    work();
    return true;
  };
  Workers().run(1, make, [](std::size_t /*index*/, bool is_done) { return is_done; });
}

inline std::string read_file(const std::filesystem::path& path) {
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline std::optional<std::string> directive(const std::string& text, const std::string& name) {
  const std::string lead = "# " + name + ": ";
  const std::size_t start = text.find(lead);
  if (start == std::string::npos) {
    return std::nullopt;
  }
  return text.substr(start + lead.size(), text.find('\n', start) - start - lead.size());
}

inline project::Settings settings_for(const std::filesystem::path& path) {
  project::Settings settings{.root = path.parent_path(), .dates = test_dates};
  settings.zone = time::Zone::find(directive(read_file(path), "zone").value_or("UTC")).value();
  return settings;
}

struct Evaluation {
  ir::Text output;
  time::DaySet days;
  bool has_failed = false;
};

class TestProgram {
 public:
  explicit TestProgram(const std::filesystem::path& path)
      : settings_(settings_for(path)),
        inputs_{.search_folders = {settings_.root}},
        session_{unit_.context(),
                 standard_library(),
                 {program_.algebra(), program_.texts(), test_dates}},
        parsed_(parse(code_of(files_[files_.load(path)].text, files_.load(path)))) {}

  std::string print_plainly(time::Day day) {
    return evaluate(time::DaySet({day, day}), day).output.expect_constant();
  }

  std::vector<Evaluation> evaluate_all_days() {
    std::vector<Evaluation> evaluations;
    for (time::DaySet left(test_dates); !left.empty(); left -= evaluations.back().days) {
      evaluations.push_back(evaluate(left));
    }
    return evaluations;
  }

  // For the first of `days`, and those others that take the same path.
  Evaluation evaluate(const time::DaySet& days) {
    return evaluate(days, program_.algebra().run_day());
  }

  Session& session() { return session_; }

  std::string render(const ir::Text& text, time::Day day) {
    return program_.texts().render(text, {.day = day});
  }

 private:
  Evaluation evaluate(const time::DaySet& days, ir::Number day, bool unrolls_spans = false) {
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
    const source::Location location = finding.location;
    const std::uint32_t line =
        location.has_place() ? files_[location.file].position(location.begin).line : 0;
    return "line " + std::to_string(line) + ": " + finding.message + "\n";
  }

  project::Settings settings_;
  project::Inputs inputs_;
  source::Files project_files_;
  secrets::Learnt learnt_;
  Environment environment_{settings_, inputs_, project_files_, learnt_};
  UnitBuilder unit_{environment_};
  source::Files& files_ = unit_.context().files;
  ir::Program& program_ = unit_.context().program;
  Session session_;
  Parsed parsed_;
};

}  // namespace pwc::frontend::pbc
