// The scheduler sees the world through these services. No call here blocks: answers come back
// later, through `Scheduler::finished` and `Scheduler::saw`.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/el/calls.h"
#include "runtime/plan/plan.h"
#include "runtime/store/log_tail.h"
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

  // Only a coordinator action has facts.
  el::RunFacts facts;
};

// An outcome says how an attempt ended. None of its processes is left, unless it succeeded.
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

  // These are the last pieces of the attempt's logs. It is silent if they are known to be empty.
  std::vector<store::LogPiece> log_pieces;
  bool is_silent = false;
};

struct Notification {
  enum class Kind : std::uint8_t { Mail, Http, Slack };

  Kind kind = Kind::Mail;
  bool has_succeeded = false;

  // The targets are mail addresses, a URL, or the key under which the host knows a Slack address.
  std::vector<std::string> to;

  // Only Slack uses these two.
  std::string channel;
  std::string username;

  // The plan says which programs send the notification.
  std::shared_ptr<const plan::Plan> plan;
};

class Runner {
 public:
  virtual ~Runner() = default;

  virtual void start(Attempt attempt) = 0;

  // Reclaiming ends what is left of an attempt whose runtime has died.
  virtual void reclaim(const Record& record) = 0;

  // The attempt is stopped with all that it has started, unless its outcome is decided already.
  virtual void stop(RowId row) = 0;

  // The first call asks every attempt to stop, and a later one insists.
  virtual void stop_all() = 0;

  // A notification has no answer, since it cannot change a result.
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

  // A look is costly if it took a program. Such looks should become rarer while a run waits.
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

// An observer is told of each change that the scheduler has committed.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void changed(const Record& record, State previous) = 0;
  virtual void warned(const std::string& text) = 0;

  virtual void noted(const std::string& /*text*/) {}
};

}  // namespace pwc::scheduler
