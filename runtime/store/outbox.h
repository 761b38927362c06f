// An event is kept here from when it is found, and an alert from when it is raised, so that each is
// told once whichever runtimes come and go.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/store/projects.h"

namespace pwc::store {

// Stores hold these values: add to the end. A trial is an alert that tells of no event.
enum class EventKind : std::uint8_t { Failed, TimedOut, Late, WillBeLate, Trial };

constexpr std::array<std::string_view, 5> event_names{"failed", "timedout", "late", "will-be-late",
                                                      "test"};

constexpr std::string_view name_of(EventKind kind) {
  return event_names[static_cast<std::size_t>(kind)];
}

// A watch says how far a project has been searched for events, and when to search again.
struct WatchRecord {
  ProjectId project{};

  // It grows with each write, so that a runtime can tell that another was quicker.
  std::int64_t turn = 0;

  // The last search saw the store at this revision and edition, and at this time.
  std::int64_t revision = 0;
  std::int64_t edition = 0;
  Time searched;

  // No unfinished run misses a deadline before this time, and none of an earlier date than this
  // has any ahead.
  std::optional<Time> next_deadline;
  std::optional<time::Day> first_date;

  // Events are held back until this time. The flag says that some go sooner if a runtime leaves.
  std::optional<Time> next_release;
  bool releases_on_leaving = false;

  std::optional<Time> last_forecast;

  bool operator==(const WatchRecord&) const = default;
};

struct EventRecord {
  // The time is when it happened, or the deadline. With that, the hash tells it from all others.
  Time time;
  std::int64_t hash = 0;

  EventKind kind = EventKind::Failed;
  RunKey key;
  std::string id;
  time::Day date = 0;

  // The audience is a list of an SLA's contacts, one a line. It is empty for the project's alerts.
  std::string audience;

  // Events of one topic have one cause, and share an alert.
  std::string topic;
  bool is_backfill = false;

  // The aspect says which of a run's deadlines was missed. The text is a sentence about the run.
  std::string aspect;
  std::string text;

  bool operator==(const EventRecord&) const = default;
};

enum class AlertId : std::int64_t {};

struct AlertRecord {
  AlertId number{};
  ProjectId project{};
  Time raised;
  EventKind kind = EventKind::Failed;
  std::string audience;

  // Receivers know the alert by the first. The second is the id of the run that it is about.
  std::string id;
  std::string run;

  // The summary is one line. The text is for people, and the JSON object for programs.
  std::string summary;
  std::string text;
  std::string json;

  // Later events are held back by these hashes of what it told, and by the number of its topics.
  std::vector<std::int64_t> told;
  std::int64_t topics = 1;

  bool operator==(const AlertRecord&) const = default;
};

// Stores hold these values: add to the end.
enum class Channel : std::uint8_t { Command, Mail, Webhook };

constexpr std::array<std::string_view, 3> channel_names{"command", "mail", "webhook"};

constexpr std::string_view name_of(Channel channel) {
  return channel_names[static_cast<std::size_t>(channel)];
}

// An alert has a delivery for each channel that it goes through.
struct DeliveryRecord {
  AlertId alert{};
  Channel channel = Channel::Command;
  ProjectId project{};
  bool is_delivered = false;

  // It was delivered at this time, or else is to be tried then.
  Time time;

  // The owner is sending it now.
  Owner owner = Owner::Nobody;

  // So many tries have failed, and the problem is the last one's.
  std::int32_t failures = 0;
  std::string problem;

  bool operator==(const DeliveryRecord&) const = default;
};

class Outbox {
 public:
  virtual ~Outbox() = default;

  virtual std::vector<WatchRecord> watches() = 0;
  virtual void put_watch(const WatchRecord& watch) = 0;

  // The events that the project holds back go with its watch.
  virtual void remove_watch(ProjectId project) = 0;

  // The hashes are those of the events of these times, be they held back or told. They are of all
  // projects, since a job may move from one to another.
  virtual std::vector<std::int64_t> event_hashes(Time first, Time last) = 0;

  // An event is held back until an alert tells of it. Held ones come in the order of their times.
  virtual void put_events(ProjectId project, std::span<const EventRecord> events, bool is_told) = 0;
  virtual std::vector<EventRecord> held_events(ProjectId project) = 0;

  // The alert's number is given out here.
  virtual AlertId add_alert(const AlertRecord& alert) = 0;
  virtual std::optional<AlertRecord> find_alert(AlertId number) = 0;

  // In these, the oldest comes first.
  virtual std::vector<AlertRecord> alerts_since(Time time) = 0;
  virtual std::vector<AlertRecord> alerts_before(AlertId number, std::int64_t count) = 0;

  std::vector<AlertRecord> latest_alerts(std::int64_t count) {
    return alerts_before(AlertId{INT64_MAX}, count);
  }

  // The first adds or replaces.
  virtual void put_delivery(const DeliveryRecord& delivery) = 0;
  virtual void remove_delivery(const DeliveryRecord& delivery) = 0;
  virtual std::vector<DeliveryRecord> deliveries_of(AlertId number) = 0;

  // Those of the oldest alert come first. This takes no longer for a long history.
  virtual std::vector<DeliveryRecord> undelivered() = 0;

  // So many alerts have yet to go through one of their channels.
  virtual std::int64_t count_undelivered() = 0;

  // One project gets all that another had, but for its watch.
  virtual void merge(ProjectId from, ProjectId into) = 0;

  // The project's delivered alerts and told events from before the time are removed.
  virtual void prune(ProjectId project, Time before) = 0;
};

}  // namespace pwc::store
