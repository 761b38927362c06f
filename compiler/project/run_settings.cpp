#include "compiler/project/run_settings.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/project/rules.h"
#include "runtime/support/mail_address.h"

namespace pwc::project {
namespace {

// A name may well have a dot before the `*`, as in `etl.daily.*`, but only at the end of a word.
bool has_regex_wildcard(std::string_view pattern) {
  for (std::size_t at = pattern.find(".*"); at != std::string_view::npos;
       at = pattern.find(".*", at + 1)) {
    if (at == 0 || absl::StrContains("_-@*", pattern[at - 1])) {
      return true;
    }
  }
  return false;
}

// The result is the first thing that would have a meaning in another kind of pattern, if any.
std::string_view foreign_syntax(std::string_view pattern) {
  for (const std::string_view mark : {"?", "[", "\\", "|", "^", ".+", "$"}) {
    if (pattern.find(mark) != std::string_view::npos) {
      return mark;
    }
  }
  return has_regex_wildcard(pattern) ? ".*" : "";
}

// The result is a placeholder such as `{date}`, `#{_date_}` or `${YEAR}`, if there is one.
std::string_view placeholder_in(std::string_view pattern) {
  std::size_t begin = pattern.find('{');
  const std::size_t end = pattern.find('}', begin);
  if (end == std::string_view::npos) {
    return "";
  }

  if (begin > 0 && absl::StrContains("#$", pattern[begin - 1])) {
    --begin;
  }
  return pattern.substr(begin, end + 1 - begin);
}

bool check_pattern(const std::string& pattern, source::Location place,
                   diagnostics::Diagnostics& out) {
  const auto report = [&](std::string message) -> diagnostics::Diagnostic& {
    return out.report(diagnostics::rules::bad_setting, place, std::move(message));
  };

  if (pattern.empty()) {
    report("a pattern cannot be empty").help("`*` matches everything");
  } else if (absl::StripAsciiWhitespace(pattern) != pattern ||
             std::ranges::any_of(pattern, absl::ascii_iscntrl)) {
    report("a pattern cannot start or end with a blank, nor hold a control character");
  } else if (const std::string_view hole = placeholder_in(pattern); !hole.empty()) {
    report(fmt::format("`{}` has no meaning in a pattern", hole))
        .note("`*` stands for any text, such as a date")
        .suggest(pattern, absl::StrReplaceAll(pattern, {{std::string(hole), "*"}}));
  } else if (const std::string_view mark = foreign_syntax(pattern); mark == ".*") {
    report("a pattern is no regular expression")
        .note("`*` alone stands for any text")
        .suggest(pattern, absl::StrReplaceAll(pattern, {{".*", "*"}}));
  } else if (!mark.empty()) {
    report(fmt::format("`{}` has no meaning in a pattern", mark))
        .help("only `*` has one: it stands for any text");
  } else {
    return true;
  }
  return false;
}

// Projects already have `[time_limits]` for jobs with such signs in their names, and those must go
// on compiling. A slip there still gets the warning that it matches no job.
void add_run_pattern(RunPattern pattern, const Setting& setting, Settings& settings) {
  if (pattern.key == "time_limits" ||
      check_pattern(pattern.text, pattern.place, setting.context().out)) {
    settings.run_patterns.push_back(std::move(pattern));
  }
}

std::vector<plan::PatternDuration> read_durations(const Setting& table, Settings& settings) {
  std::vector<plan::PatternDuration> durations;

  for (const Setting& member : table.table()) {
    add_run_pattern({member.key(), member.key_place(), table.name()}, member, settings);
    durations.push_back({member.key(), member.duration().value_or(0)});
  }
  return durations;
}

void read_pool_size(const Setting& setting, Settings& settings) {
  constexpr std::int64_t max_size = 1'000'000;

  settings.pools.back().size = setting.integer(1, max_size).value_or(1);
}

void read_pool_jobs(const Setting& setting, Settings& settings) {
  if (setting.is_empty_list()) {
    setting.report(
        fmt::format("`{}` has no pattern, so the pool would hold no run", setting.name()));
  }

  std::vector<std::string> patterns;
  for (const Setting& item : setting.list()) {
    if (const std::optional<std::string> pattern = item.string()) {
      add_run_pattern({*pattern, item.place(), setting.name()}, item, settings);
      patterns.push_back(*pattern);
    }
  }
  settings.pools.back().patterns = plan::Patterns(std::move(patterns));
}

// The name goes into stores, metrics and other schedulers.
bool is_pool_name(std::string_view name) {
  constexpr std::size_t max_size = 100;

  return !name.empty() && name.size() <= max_size && std::ranges::all_of(name, [](char byte) {
    return absl::ascii_isalnum(byte) || absl::StrContains("_-.", byte);
  });
}

void read_pool(const Setting& pool, Settings& settings) {
  constexpr std::array keys{Key{"size", read_pool_size}, Key{"jobs", read_pool_jobs}};

  if (!is_pool_name(pool.key())) {
    pool.report_key(fmt::format("`{}` cannot be the name of a pool", pool.key()))
        .help("use up to 100 ASCII letters, digits, `_`, `-` and `.`");
  }

  settings.pools.push_back({pool.key()});
  settings.pool_places.push_back(pool.key_place());

  // A key that is missing is most often the one that is misspelt.
  if (!read_keys(pool, keys, settings)) {
    return;
  }

  if (!pool.member("size")) {
    pool.report_key(fmt::format("the pool `{}` has no `size`", pool.key()))
        .help("say how many of its runs may run at once, as in `size = 2`");
  }
  if (!pool.member("jobs")) {
    pool.report_key(fmt::format("the pool `{}` has no `jobs`", pool.key()))
        .help(R"(say which runs it holds, as in `jobs = ["sh_load_*"]`)");
  }
}

void read_alert_command(const Setting& setting, Settings& settings) {
  const std::vector<std::string> words = setting.command();
  const std::vector<Setting> items = setting.one_or_many();

  if (!words.empty() && words.front().empty()) {
    setting.report(fmt::format("the program of `{}` cannot be empty", setting.name()));
  }
  for (std::size_t index = 0; index < words.size(); ++index) {
    settings.alerts.command.push_back({words[index], items[index].place()});
  }
}

void read_alert_mail(const Setting& setting, Settings& settings) {
  for (const Setting& item : setting.one_or_many()) {
    const std::optional<std::string> address = item.string();

    if (address && support::is_mail_address(*address)) {
      settings.alerts.mail.push_back({*address, item.place()});
    } else if (address) {
      item.report(fmt::format("`{}` is not a mail address", *address))
          .help(R"(list each by itself, as in ["oncall@example.org", "data@example.org"])");
    }
  }
}

bool is_web_address(std::string_view url) {
  const std::size_t server = url.find("://") + 3;

  return (url.starts_with("http://") || url.starts_with("https://")) && server < url.size() &&
         !absl::StrContains("/?#:", url[server]) && std::ranges::none_of(url, [](char byte) {
           return byte == ' ' || absl::ascii_iscntrl(byte);
         });
}

// No message quotes the URL, which may hold a token.
void read_alert_webhook(const Setting& setting, Settings& settings) {
  const std::optional<std::string> url = setting.string();

  if (url && is_web_address(*url)) {
    settings.alerts.webhook = WrittenText{*url, setting.place()};
  } else if (url) {
    setting.report(
        fmt::format("`{}` must be a URL that starts with http:// or https://, has a "
                    "host, and has no blank",
                    setting.name()));
  }
}

}  // namespace

void read_time_limits(const Setting& setting, Settings& settings) {
  settings.time_limits = read_durations(setting, settings);
}

void read_deadlines(const Setting& setting, Settings& settings) {
  settings.deadlines = read_durations(setting, settings);
}

void read_wait_limits(const Setting& setting, Settings& settings) {
  settings.wait_limits = read_durations(setting, settings);
}

void read_pools(const Setting& setting, Settings& settings) {
  const std::vector<Setting> pools = setting.table();

  if (!pools.empty() && std::ranges::none_of(pools, &Setting::is_table)) {
    setting.report_key("each pool is a table of its own")
        .help("write its `size` and `jobs` under a line such as `[pools.warehouse]`");
    return;
  }
  for (const Setting& pool : pools) {
    read_pool(pool, settings);
  }
}

void read_alerts(const Setting& setting, Settings& settings) {
  constexpr std::array keys{Key{"command", read_alert_command}, Key{"mail", read_alert_mail},
                            Key{"webhook", read_alert_webhook}};
  read_keys(setting, keys, settings);
}

void read_awaited_products(const Setting& setting, Settings& settings) {
  for (const Setting& item : setting.list()) {
    const std::optional<std::string> pattern = item.string();
    if (!pattern || !check_pattern(*pattern, item.place(), setting.context().out)) {
      continue;
    }

    const auto external =
        std::ranges::find_if(settings.external_products, [&](const std::string& other) {
          return plan::matches_pattern(other, *pattern) || plan::matches_pattern(*pattern, other);
        });
    if (external != settings.external_products.end()) {
      item.report("a product cannot be both awaited and external")
          .note(fmt::format("`external_products` has `{}`", *external))
          .help("nobody waits for an external product, so list it under only one of them");
    }
    settings.awaited_products.push_back(*pattern);
    settings.awaited_places.push_back(item.place());
  }
}

}  // namespace pwc::project
