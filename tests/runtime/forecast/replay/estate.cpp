#include "tests/runtime/forecast/replay/estate.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

namespace pwc::forecast::testing {
namespace {

using scheduler::testing::Dated;

constexpr double run_noise = 0.25;
constexpr double feed_noise = 0.15;

// One day in ten is slow, one run in a hundred is a straggler, and one feed in forty is late.
constexpr double chance_of_slow_day = 0.1;
constexpr double chance_of_straggler = 0.01;
constexpr double chance_of_late_feed = 0.025;

store::Duration from_minutes(double minutes) {
  return std::chrono::seconds(std::llround(minutes * 60));
}

}  // namespace

Estate::Estate(const EstateSpec& spec, time::Day first_date, int days)
    : spec_(spec), first_date_(first_date), days_(days), engine_(spec.seed) {
  for (int day = 0; day < days; ++day) {
    slowness_.push_back(happens(chance_of_slow_day) ? uniform(1.3, 1.8) : 1);
  }

  std::vector<std::string> earlier;
  for (int service = 0; service < spec.services; ++service) {
    add_service(service, earlier);
  }
  for (int number = 0; number < (spec.services + 9) / 10; ++number) {
    add_hourly_job(fmt::format("hourly{}", number));
  }
}

plan::Plan Estate::plan() const {
  plan::Plan plan = project_.plan();
  plan.pools = {{"warehouse", std::max(spec_.services / 5, 1), {"sum_*"}}};
  return plan;
}

std::size_t Estate::slots() const {
  return static_cast<std::size_t>(spec_.services) / 2 + 1;
}

store::Duration Estate::duration_of(const store::Record& record) const {
  return durations_.at(record.id);
}

double Estate::uniform(double least, double most) {
  return least + (most - least) * std::ldexp(static_cast<double>(engine_() >> 11), -53);
}

double Estate::log_normal(double sigma) {
  const double radius = std::sqrt(-2 * std::log(1 - uniform(0, 1)));
  const double angle = uniform(0, 2 * std::numbers::pi);
  return spec_.has_noise ? std::exp(sigma * radius * std::cos(angle)) : 1;
}

void Estate::add_service(int service, std::vector<std::string>& earlier) {
  const auto name = [&](const char* kind, int number) {
    return fmt::format("{}_s{}n{}", kind, service, number);
  };

  const std::string feed = fmt::format("s3://feeds/s{}", service);
  add_feed(feed);
  add_job(name("load", 0), {{feed}});
  add_job(name("load", 1), {});
  add_job(name("load", 2), {});

  add_job(name("clean", 0), {{name("load", 0)}, {name("load", 1)}});
  add_job(name("clean", 1), {{name("load", 1)}, {name("load", 2)}});

  std::vector<Dated> joined{{name("clean", 1)}};
  if (!earlier.empty()) {
    const double place = uniform(0, static_cast<double>(earlier.size()));
    joined.push_back({earlier[static_cast<std::size_t>(place)]});
  }
  add_job(name("sum", 0), {{name("clean", 0)}, {name("sum", 0), -1}});
  add_job(name("sum", 1), joined);
  add_job(name("sum", 2), {{name("sum", 0)}, {name("sum", 1)}});

  add_job(name("report", 0), {{name("sum", 1)}});
  add_job(name("report", 1), {{name("sum", 2)}});

  earlier.insert(earlier.end(), {name("clean", 0), name("sum", 0), name("sum", 1)});
  reports_.insert(reports_.end(), {name("report", 0), name("report", 1)});
}

// A job usually takes between 2 and 40 minutes, and most take few.
void Estate::add_job(const std::string& name, std::vector<Dated> needs) {
  project_.add(scheduler::testing::BatchSpec{name, std::move(needs)});
  const double usual = std::exp(uniform(std::log(2), std::log(40)));

  for (int day = 0; day < days_; ++day) {
    double minutes = usual * slowness_[day] * log_normal(run_noise);
    minutes *= happens(chance_of_straggler) ? uniform(2, 5) : 1;
    durations_[name + "_" + time::format_date(first_date_ + day)] = from_minutes(minutes);
  }
}

// A feed usually comes between half an hour and three hours after its date is over.
void Estate::add_feed(const std::string& name) {
  const double usual = uniform(30, 180);

  for (int day = 0; day < days_; ++day) {
    double minutes = usual * log_normal(feed_noise);
    minutes += happens(chance_of_late_feed) ? -120 * std::log(1 - uniform(0, 1)) : 0;

    const store::Time due = store::to_time((first_date_ + day + 1) * time::seconds_per_day);
    arrivals_[name + "_" + time::format_date(first_date_ + day)] = due + from_minutes(minutes);
  }
}

// A date's daily runs are at work on the day after, beside that day's actions.
void Estate::add_hourly_job(const std::string& name) {
  const int actions = 24 * (days_ + 1);
  project_.add(
      scheduler::testing::CoordinatorSpec{.name = name,
                                          .start = time::format_date(first_date_ + 1) + "T00:00Z",
                                          .actions = actions,
                                          .inputs = {name}});

  const double usual = uniform(5, 20);
  for (int index = 0; index < actions; ++index) {
    const double slowness = slowness_[std::min(index / 24, days_ - 1)];
    durations_[fmt::format("{}@{}", name, index + 1)] =
        from_minutes(usual * slowness * log_normal(run_noise));

    const store::Time due =
        store::to_time((first_date_ + 1) * time::seconds_per_day + index * time::seconds_per_hour);
    arrivals_[fmt::format("/{}/{}/_SUCCESS", name, index)] =
        due + from_minutes(10 * log_normal(feed_noise));
  }
}

}  // namespace pwc::forecast::testing
