// A store keeps these records of projects and their jobs. docs/projects.md says what they mean.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/store/record.h"

namespace pwc::store {

enum class PlanId : std::int64_t {};
enum class ProjectId : std::int64_t {};

// Projects, jobs and ticking each have a beginning in a store.
struct Beginning {
  time::Day date = 0;

  // With a time, it begins not with a whole date, but with the runs that fall due then or later.
  std::optional<Time> time;

  bool operator==(const Beginning&) const = default;
};

struct TickPosition {
  Beginning since;

  // Every run before this date is registered.
  time::Day next = 0;

  // Format 1 did not record it.
  std::optional<Time> last_tick;

  bool operator==(const TickPosition&) const = default;
};

// The source is where a plan file was read.
struct PlanSource {
  std::string host;

  // The path is absolute.
  std::string path;

  bool operator==(const PlanSource&) const = default;
};

struct ProjectRecord {
  ProjectId id{};

  // The name is empty unless a plan has given one.
  std::string name;

  // The plan is the one that was deployed last. A project that was never deployed, as one from
  // format 1, has the plan that it began with, and no source.
  PlanId plan{};
  PlanSource source;

  // The hash is of the plan before that. The turns count how often in a row a deploy has gone back
  // to the former plan.
  std::int64_t former_plan_hash = 0;
  std::int64_t turns = 0;

  Beginning beginning;
  std::optional<TickPosition> tick;

  bool is_deployed() const { return !source.path.empty(); }

  bool operator==(const ProjectRecord&) const = default;
};

struct JobRecord {
  std::string name;
  ProjectId project{};

  // This plan defines the job now, or was the last to do so.
  PlanId plan{};

  // If that plan holds only a part of the project, the part is named here.
  std::string part;

  // A job has no beginning until a registration has covered it.
  std::optional<Beginning> beginning;

  // The project's ticks register the runs of a ticked job. If a later plan added it, they leave out
  // those that were due by the time it `joined`.
  bool is_ticked = false;
  std::optional<Time> joined;

  // The date is set once the job has left its project, and none of its runs is later.
  std::optional<time::Day> last_date;

  // No run of a paused job starts.
  bool is_paused = false;

  // A job that begins at a time has joined in the last millisecond before it.
  static constexpr Time joining_to_begin_at(Time time) { return time - Duration(1); }

  bool begins_at(Time time) const { return joined == joining_to_begin_at(time); }

  bool has_left() const { return last_date.has_value(); }

  bool operator==(const JobRecord&) const = default;
};

}  // namespace pwc::store
