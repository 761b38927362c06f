#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "runtime/store/provisions.h"

namespace pwc::store {

inline constexpr std::string_view provision_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_provisions (
  project BIGINT NOT NULL,
  product {name} NOT NULL,
  time BIGINT NOT NULL,
  PRIMARY KEY (project, product)
) {keyed})";

template <class Database>
class SqlProvisions final : public Provisions {
 public:
  SqlProvisions(Database& database, std::function<void()> next_edition)
      : database_(database), next_edition_(std::move(next_edition)) {}

  void add(ProjectId project, std::string_view product, Time time) override {
    database_.run("REPLACE INTO pwc_provisions VALUES (?, ?, ?)", project, product, time);
    next_edition_();
  }

  void remove(ProjectId project, std::string_view product) override {
    database_.run("DELETE FROM pwc_provisions WHERE project = ? AND product = ?", project, product);
    next_edition_();
  }

  std::optional<Time> find(ProjectId project, std::string_view product) override {
    const auto time = database_.integer(
        "SELECT time FROM pwc_provisions WHERE project = ? AND product = ?", project, product);
    return time ? std::optional(Time(Duration(*time))) : std::nullopt;
  }

  void copy(ProjectId from, ProjectId to) override {
    database_.run(
        "REPLACE INTO pwc_provisions SELECT ?, product, time FROM pwc_provisions WHERE project = ?",
        to, from);
  }

  void clear(ProjectId project) override {
    database_.run("DELETE FROM pwc_provisions WHERE project = ?", project);
  }

 private:
  Database& database_;
  std::function<void()> next_edition_;
};

}  // namespace pwc::store
