#pragma once

#include <algorithm>
#include <string_view>
#include <tuple>

#include "runtime/store/outbox.h"
#include "runtime/store/sql_rows.h"
#include "runtime/store/sql_values.h"

namespace pwc::store {

// Each UNIQUE is there for its index, which both databases can declare only in this way.
inline constexpr std::string_view outbox_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_watches (
  project BIGINT NOT NULL PRIMARY KEY,
  turn BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  edition BIGINT NOT NULL,
  searched BIGINT NOT NULL,
  next_deadline BIGINT,
  first_date INT,
  next_release BIGINT,
  releases_on_leaving INT NOT NULL,
  last_forecast BIGINT
) {keyed};

CREATE TABLE IF NOT EXISTS pwc_events (
  project BIGINT NOT NULL,
  is_told INT NOT NULL,
  time BIGINT NOT NULL,
  hash BIGINT NOT NULL,
  kind INT NOT NULL,
  slot BIGINT NOT NULL,
  name {text} NOT NULL,
  id {text} NOT NULL,
  date INT NOT NULL,
  audience {text} NOT NULL,
  topic {text} NOT NULL,
  is_backfill INT NOT NULL,
  aspect {text} NOT NULL,
  text {text} NOT NULL,
  PRIMARY KEY (time, hash),
  UNIQUE (is_told, project, time, hash)
) {keyed};

CREATE TABLE IF NOT EXISTS pwc_alerts (
  alert {serial},
  project BIGINT NOT NULL,
  raised BIGINT NOT NULL,
  kind INT NOT NULL,
  audience {text} NOT NULL,
  id {text} NOT NULL,
  run {text} NOT NULL,
  summary {text} NOT NULL,
  text {text} NOT NULL,
  json {text} NOT NULL,
  told {blob} NOT NULL,
  topics BIGINT NOT NULL,
  UNIQUE (raised, alert)
) {numbered};

CREATE TABLE IF NOT EXISTS pwc_deliveries (
  alert BIGINT NOT NULL,
  channel INT NOT NULL,
  project BIGINT NOT NULL,
  is_delivered INT NOT NULL,
  time BIGINT NOT NULL,
  owner BIGINT NOT NULL,
  failures INT NOT NULL,
  problem {text} NOT NULL,
  PRIMARY KEY (alert, channel),
  UNIQUE (is_delivered, alert, channel)
) {keyed})";

template <class Database>
class SqlOutbox final : public Outbox {
 public:
  explicit SqlOutbox(Database& database) : database_(database) {}

  std::vector<WatchRecord> watches() override {
    std::vector<WatchRecord> watches;
    for (auto rows = database_.query("SELECT * FROM pwc_watches"); rows.next();) {
      RowReader columns(database_, rows);
      watches.push_back({ProjectId{columns.integer()}, columns.integer(), columns.integer(),
                         columns.integer(), time_of(columns.integer()), columns.time(),
                         columns.optional_integer(), columns.time(), columns.integer() != 0,
                         columns.time()});
    }
    return watches;
  }

  void put_watch(const WatchRecord& watch) override {
    database_.run("REPLACE INTO pwc_watches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", watch.project,
                  watch.turn, watch.revision, watch.edition, watch.searched, watch.next_deadline,
                  watch.first_date, watch.next_release, watch.releases_on_leaving,
                  watch.last_forecast);
  }

  void remove_watch(ProjectId project) override {
    database_.run("DELETE FROM pwc_events WHERE is_told = 0 AND project = ?", project);
    database_.run("DELETE FROM pwc_watches WHERE project = ?", project);
  }

  std::vector<std::int64_t> event_hashes(Time first, Time last) override {
    auto rows =
        database_.query("SELECT hash FROM pwc_events WHERE time BETWEEN ? AND ?", first, last);

    std::vector<std::int64_t> hashes;
    while (rows.next()) {
      hashes.push_back(rows.integer(0));
    }
    return hashes;
  }

  void put_events(ProjectId project, std::span<const EventRecord> events, bool is_told) override {
    const auto values_of_event = [&](const EventRecord& event) {
      return std::tie(project, is_told, event.time, event.hash, event.kind, event.key.slot,
                      event.key.name, event.id, event.date, event.audience, event.topic,
                      event.is_backfill, event.aspect, event.text);
    };
    database_.run_for_each(
        "REPLACE INTO pwc_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", events,
        values_of_event);
  }

  std::vector<EventRecord> held_events(ProjectId project) override {
    auto rows = database_.query(
        "SELECT time, hash, kind, slot, name, id, date, audience, topic, is_backfill, aspect, text"
        " FROM pwc_events WHERE is_told = 0 AND project = ? ORDER BY time",
        project);

    std::vector<EventRecord> events;
    while (rows.next()) {
      RowReader columns(database_, rows);
      events.push_back({.time = time_of(columns.integer()),
                        .hash = columns.integer(),
                        .kind = enum_of<EventKind>(columns.integer(), event_names),
                        .key = {columns.integer(), columns.bytes()},
                        .id = columns.bytes(),
                        .date = columns.integer(),
                        .audience = columns.bytes(),
                        .topic = columns.bytes(),
                        .is_backfill = columns.integer() != 0,
                        .aspect = columns.bytes(),
                        .text = columns.bytes()});
    }
    return events;
  }

  AlertId add_alert(const AlertRecord& alert) override {
    const std::string_view told(reinterpret_cast<const char*>(alert.told.data()),
                                alert.told.size() * sizeof(std::int64_t));

    database_.run("INSERT INTO pwc_alerts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  alert.project, alert.raised, alert.kind, alert.audience, alert.id, alert.run,
                  alert.summary, alert.text, alert.json, Blob{told}, alert.topics);
    return AlertId{database_.integer("SELECT max(alert) FROM pwc_alerts").value_or(0)};
  }

  std::optional<AlertRecord> find_alert(AlertId number) override {
    std::vector<AlertRecord> found =
        alerts_in(database_.query("SELECT * FROM pwc_alerts WHERE alert = ?", number));
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
  }

  std::vector<AlertRecord> alerts_since(Time time) override {
    return alerts_in(
        database_.query("SELECT * FROM pwc_alerts WHERE raised >= ? ORDER BY raised, alert", time));
  }

  std::vector<AlertRecord> alerts_before(AlertId number, std::int64_t count) override {
    std::vector<AlertRecord> alerts = alerts_in(database_.query(
        "SELECT * FROM pwc_alerts WHERE alert < ? ORDER BY alert DESC LIMIT ?", number, count));
    std::ranges::reverse(alerts);
    return alerts;
  }

  void put_delivery(const DeliveryRecord& delivery) override {
    database_.run("REPLACE INTO pwc_deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", delivery.alert,
                  delivery.channel, delivery.project, delivery.is_delivered, delivery.time,
                  delivery.owner, delivery.failures, delivery.problem);
  }

  void remove_delivery(const DeliveryRecord& delivery) override {
    database_.run("DELETE FROM pwc_deliveries WHERE alert = ? AND channel = ?", delivery.alert,
                  delivery.channel);
  }

  std::vector<DeliveryRecord> deliveries_of(AlertId number) override {
    return deliveries_in(
        database_.query("SELECT * FROM pwc_deliveries WHERE alert = ? ORDER BY channel", number));
  }

  std::vector<DeliveryRecord> undelivered() override {
    return deliveries_in(database_.query(
        "SELECT * FROM pwc_deliveries WHERE is_delivered = 0 ORDER BY alert, channel"));
  }

  std::int64_t count_undelivered() override {
    return database_
        .integer("SELECT count(DISTINCT alert) FROM pwc_deliveries WHERE is_delivered = 0")
        .value_or(0);
  }

  void merge(ProjectId from, ProjectId into) override {
    for (const char* sql : {"UPDATE pwc_events SET project = ? WHERE project = ?",
                            "UPDATE pwc_alerts SET project = ? WHERE project = ?",
                            "UPDATE pwc_deliveries SET project = ? WHERE project = ?"}) {
      database_.run(sql, into, from);
    }
    remove_watch(from);
  }

  void prune(ProjectId project, Time before) override {
    database_.run("DELETE FROM pwc_events WHERE is_told = 1 AND project = ? AND time < ?", project,
                  before);
    database_.run(
        "DELETE FROM pwc_alerts WHERE project = ? AND raised < ?"
        " AND alert NOT IN (SELECT alert FROM pwc_deliveries WHERE is_delivered = 0)",
        project, before);
    database_.run("DELETE FROM pwc_deliveries WHERE alert NOT IN (SELECT alert FROM pwc_alerts)");
  }

 private:
  static Time time_of(std::int64_t milliseconds) { return Time(Duration(milliseconds)); }

  template <class Enum>
  Enum enum_of(std::int64_t number, std::span<const std::string_view> names) const {
    if (number < 0 || number >= std::ssize(names)) {
      database_.fail("the store is damaged: an alert has no valid event or channel");
    }
    return static_cast<Enum>(number);
  }

  static std::vector<std::int64_t> hashes_in(const std::string& bytes) {
    std::vector<std::int64_t> hashes(bytes.size() / sizeof(std::int64_t));
    std::copy_n(bytes.data(), hashes.size() * sizeof(std::int64_t),
                reinterpret_cast<char*>(hashes.data()));
    return hashes;
  }

  template <class Rows>
  std::vector<AlertRecord> alerts_in(Rows&& rows) const {
    std::vector<AlertRecord> alerts;
    while (rows.next()) {
      RowReader columns(database_, rows);
      alerts.push_back({.number = AlertId{columns.integer()},
                        .project = ProjectId{columns.integer()},
                        .raised = time_of(columns.integer()),
                        .kind = enum_of<EventKind>(columns.integer(), event_names),
                        .audience = columns.bytes(),
                        .id = columns.bytes(),
                        .run = columns.bytes(),
                        .summary = columns.bytes(),
                        .text = columns.bytes(),
                        .json = columns.bytes(),
                        .told = hashes_in(columns.bytes()),
                        .topics = columns.integer()});
    }
    return alerts;
  }

  template <class Rows>
  std::vector<DeliveryRecord> deliveries_in(Rows&& rows) const {
    std::vector<DeliveryRecord> deliveries;
    while (rows.next()) {
      RowReader columns(database_, rows);
      deliveries.push_back({.alert = AlertId{columns.integer()},
                            .channel = enum_of<Channel>(columns.integer(), channel_names),
                            .project = ProjectId{columns.integer()},
                            .is_delivered = columns.integer() != 0,
                            .time = time_of(columns.integer()),
                            .owner = Owner{columns.integer()},
                            .failures = columns.count(),
                            .problem = columns.bytes()});
    }
    return deliveries;
  }

  Database& database_;
};

}  // namespace pwc::store
