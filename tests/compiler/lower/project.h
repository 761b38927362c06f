// This builds small programs of PBC jobs without a front end.

#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "compiler/ir/program.h"

namespace pwc::lower {

// The project's dates are January and February 2027. The first is a Friday.
inline constexpr time::Day first_day = 20'819;
inline constexpr time::DateRange project_dates{first_day, first_day + 58};

inline const time::DaySet every_day(project_dates);
inline const time::DaySet mondays =
    time::DaySet::where(project_dates, [](time::Day day) { return time::weekday(day) == 1; });

struct JobSpec {
  plan::List needs;
  plan::List products;
  plan::Daily schedule{every_day};
  plan::Batch work;
};

class ProjectTest : public testing::Test {
 protected:
  explicit ProjectTest(plan::Plan settings = {.dates = project_dates})
      : program(std::move(settings)) {}

  plan::JobId add(const JobSpec& spec) {
    const std::string name = "job" + std::to_string(plan().jobs.size());
    const plan::JobId job = program.add_job({.name = texts.intern(name),
                                             .id = dated(name + "_").text,
                                             .schedule = program.add_schedule(spec.schedule),
                                             .needs = spec.needs,
                                             .products = spec.products,
                                             .work = spec.work},
                                            {});
    program.close();
    return job;
  }

  plan::Entry undated(const std::string& name) { return {texts.store(ir::Text(name))}; }

  // The name ends with the run's date, moved by so many days.
  plan::Entry dated(const std::string& name, std::int64_t days = 0) {
    return {texts.store(ir::Text(name) + texts.date(algebra.add(algebra.run_day(), days)))};
  }

  // The name ends with the year and the month of the run's date.
  plan::Entry monthly(const std::string& name) {
    const ir::Number day = algebra.run_day();
    return {texts.store(ir::Text(name) + texts.digits(algebra.year(day), 4) +
                        texts.digits(algebra.month(day), 2))};
  }

  const plan::Plan& plan() const { return program.plan(); }

  ir::Program program;
  ir::Algebra& algebra = program.algebra();
  ir::Texts& texts = program.texts();
};

}  // namespace pwc::lower
