// The world as the scheduler sees it. No call here blocks: answers come back later, through
// `Scheduler::finished` and `Scheduler::saw`.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/el/calls.h"
#include "runtime/plan/plan.h"
#include "runtime/store/record.h"

namespace pwc::scheduler {

using store::Duration;
using store::Progress;
using store::Record;
using store::RowId;
using store::State;
using store::Time;

class Clock {
 public:
  virtual ~Clock() = default;
  virtual Time now() = 0;
};

struct Attempt {
  Record record;
  std::shared_ptr<const plan::Plan> plan;
  plan::Run run;

  // For a coordinator action.
  el::RunFacts facts;
};

// How an attempt ended. None of its processes is left, unless it succeeded.
struct Outcome {
  enum class Kind : std::uint8_t {
    Succeeded,
    Failed,
    Stopped,    // it was asked to stop, or its runtime had died
    NotStarted  // the host is in no state to run jobs
  };

  Kind kind = Kind::Succeeded;
  std::string note;
  std::string command;
};

struct Notification {
  enum class Kind : std::uint8_t { Mail, Http, Slack };

  Kind kind = Kind::Mail;
  bool has_succeeded = false;

  // Mail addresses, a URL, or the key under which the host knows a Slack address.
  std::vector<std::string> to;

  // For Slack.
  std::string channel;
  std::string username;

  // Says which programs send it.
  std::shared_ptr<const plan::Plan> plan;
};

class Runner {
 public:
  virtual ~Runner() = default;

  virtual void start(Attempt attempt) = 0;

  // Ends what is left of an attempt whose runtime has died.
  virtual void reclaim(const Record& record) = 0;

  // Asks every attempt to stop, and insists when called again.
  virtual void stop_all() = 0;

  // Has no answer, since it cannot change a result.
  virtual void notify(const Notification& notification, const Record& record) = 0;
};

struct ProbeResult {
  enum class Kind : std::uint8_t {
    Present,
    Missing,
    Failed,     // looking failed, so nothing is known
    Impossible  // and it would fail again: there is no program to look with
  };

  Kind kind = Kind::Missing;
  std::string error;

  // Whether it took a program to look, so that looks should become rarer while a run waits.
  bool is_costly = false;
};

// This names one way of looking for data. Plans with the same mounts and clients have the same.
enum class ProbeId : std::uint32_t {};

class Probe {
 public:
  virtual ~Probe() = default;

  virtual ProbeId probe_for(const plan::Plan& plan) = 0;

  // Each path gets one answer.
  virtual void look(ProbeId probe_id, std::vector<std::string> paths) = 0;
};

// Is told of each change that the scheduler has committed.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void changed(const Record& record, State previous) = 0;
  virtual void warned(const std::string& text) = 0;
};

}  // namespace pwc::scheduler
