#include "compiler/frontend/pbc/builtins/text/searcher.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <map>
#include <utility>

#define ONIG_ESCAPE_REGEX_T_COLLISION
#include <oniguruma.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/builtins/text/regexp_source.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::strings {
namespace {

// Oniguruma does not say how much work a search took. So a search gets few retries at first and is
// run again with more, and each allowance that it uses up is charged.
constexpr std::int64_t first_retries = 128;
constexpr std::int64_t first_attempt_bytes = 64 << 20;
constexpr std::int64_t most_retries = 40'000'000;
constexpr std::int64_t retries_per_step = 8;

// Lookahead can cross a long subject at every position without one retry. Only the processor's time
// shows that, so it is charged for work that takes far longer than any sound search.
constexpr std::size_t timed_subject_bytes = 2048;
constexpr std::chrono::nanoseconds slow_attempt = std::chrono::microseconds(100);
constexpr std::chrono::nanoseconds time_per_step{125};
constexpr std::int64_t steps_to_read_the_clock = 4;

constexpr unsigned most_stack_entries = 4'000'000;
constexpr std::size_t most_source_bytes = 1 << 20;

// A class such as `\p{L}` compiles to kilobytes, and takes long where case is ignored.
constexpr std::size_t most_classes = 2000;

// A program weighs one, and one more for each class and for so many bytes of its source.
constexpr std::size_t most_cached_weight = 4096;
constexpr std::size_t source_bytes_per_weight = 256;

// This is the time of this thread alone, since others compile other files.
std::chrono::nanoseconds processor_time() {
  std::timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void spend_on_time(Machine& machine, std::chrono::nanoseconds started) {
  const std::chrono::nanoseconds taken = processor_time() - started;
  machine.spend(taken > slow_attempt ? taken / time_per_step : steps_to_read_the_clock);
}

std::size_t count_classes(std::string_view source) {
  std::size_t count = 0;

  for (std::size_t at = 0; at < source.size(); ++at) {
    if (source[at] == '[') {
      ++count;
    } else if (source[at] == '\\' && ++at < source.size()) {
      count += source[at] == 'p' || source[at] == 'P' ? 1 : 0;
    }
  }
  return count;
}

const OnigUChar* onig_bytes(std::string_view string) {
  return reinterpret_cast<const OnigUChar*>(string.data());
}

void initialize_oniguruma() {
  [[maybe_unused]] static const int once = [] {
    std::array<OnigEncoding, 1> encodings{ONIG_ENCODING_UTF8};
    return onig_initialize(encodings.data(), encodings.size());
  }();
}

int collect_name(const OnigUChar* name, const OnigUChar* end, int count, int* numbers,
                 OnigRegex /*regex*/, void* names) {
  static_cast<std::vector<NamedGroup>*>(names)->push_back(
      {std::string(name, end), std::vector(numbers, numbers + count)});
  return 0;
}

}  // namespace

struct Searcher::Program {
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  ~Program() {
    onig_free(regex);
    onig_region_free(region, 1);
    onig_free_match_param(limits);
  }

  std::size_t weight = 0;
  OnigRegex regex = nullptr;
  OnigRegion* region = onig_region_new();
  OnigMatchParam* limits = onig_new_match_param();
};

struct RegexpCache {
  std::map<std::pair<std::string, int>, std::shared_ptr<Searcher::Program>> programs;
  std::size_t weight = 0;
};

std::size_t group_number(Machine& machine, const std::vector<NamedGroup>& names,
                         const Groups& groups, std::string_view name) {
  const auto named = std::ranges::find(names, name, &NamedGroup::name);
  if (named == names.end()) {
    machine.raise("IndexError", "undefined group name reference: " + std::string(name));
  }

  const auto took_part = [&](int number) { return groups[number].has_value(); };
  const auto last = std::find_if(named->numbers.rbegin(), named->numbers.rend(), took_part);
  return last == named->numbers.rend() ? named->numbers.back() : *last;
}

std::size_t position_after(std::string_view subject, Extent match) {
  return match.is_empty() ? unicode::next(subject, match.end) : match.end;
}

Searcher::Searcher(Machine& machine, std::string_view source, int options) : machine_(machine) {
  machine.spend(std::ssize(source) / 8);
  if (options == literal) {
    needle_ = source;
    return;
  }

  std::shared_ptr<RegexpCache>& cache = machine.session().regexps;
  if (!cache) {
    cache = std::make_shared<RegexpCache>();
  }

  std::pair key(std::string(source), options);
  if (const auto cached = cache->programs.find(key); cached != cache->programs.end()) {
    program_ = cached->second;
    return;
  }

  if (cache->weight > most_cached_weight) {
    *cache = {};
  }

  program_ = compile(machine, source, options);
  cache->programs.emplace(std::move(key), program_);
  cache->weight += program_->weight;
}

std::shared_ptr<Searcher::Program> Searcher::compile(Machine& machine, std::string_view source,
                                                     int options) {
  if (source.size() > most_source_bytes) {
    machine.fail(diagnostics::rules::limit, "this regular expression is longer than 1 MiB");
  }
  machine.spend(std::ssize(source));
  initialize_oniguruma();

  const std::string translated = for_oniguruma(machine, source);
  const std::size_t classes = count_classes(translated);
  if (classes > most_classes) {
    machine.fail(diagnostics::rules::limit,
                 "this regular expression has more than 2000 classes of characters");
  }

  const OnigOptionType flags = ((options & ignore_case) != 0 ? ONIG_OPTION_IGNORECASE : 0) |
                               ((options & extended) != 0 ? ONIG_OPTION_EXTEND : 0) |
                               ((options & multiline) != 0 ? ONIG_OPTION_MULTILINE : 0);

  auto program = std::make_shared<Program>();
  program->weight = 1 + classes + source.size() / source_bytes_per_weight;

  const auto started = processor_time();
  OnigErrorInfo details{};
  const int status =
      onig_new(&program->regex, onig_bytes(translated), onig_bytes(translated) + translated.size(),
               flags, ONIG_ENCODING_UTF8, ONIG_SYNTAX_RUBY, &details);
  spend_on_time(machine, started);

  if (status != ONIG_NORMAL) {
    std::array<OnigUChar, ONIG_MAX_ERROR_MESSAGE_LEN> buffer{};
    const int size = onig_error_code_to_str(buffer.data(), status, &details);

    const std::string problem(buffer.begin(), buffer.begin() + size);
    machine.raise("RegexpError", (support::is_utf8(problem) ? problem : "invalid pattern") + ": " +
                                     as_regexp_literal(source, options));
  }

  onig_set_match_stack_limit_size_of_match_param(program->limits, most_stack_entries);
  onig_set_retry_limit_in_match_of_match_param(program->limits, 2 * most_retries);
  return program;
}

std::optional<Groups> Searcher::forward(std::string_view subject, std::size_t from) const {
  if (from > subject.size()) {
    return std::nullopt;
  }

  std::optional<Groups> groups = program_ ? run(subject, from, Direction::Forward)
                                          : literal_at(find_bytes(subject, needle_, from));

  const std::size_t reached = groups ? groups->front()->end : subject.size();
  machine_.spend(1 + static_cast<std::int64_t>((reached - from) / 16));
  return groups;
}

std::optional<Groups> Searcher::backward(std::string_view subject, std::size_t from) const {
  from = std::min(from, subject.size());
  machine_.spend(1 + static_cast<std::int64_t>(from / 16));

  return program_ ? run(subject, from, Direction::Backward)
                  : literal_at(find_last_bytes(machine_, subject, needle_, from));
}

std::optional<Groups> Searcher::anchored(std::string_view subject, std::size_t at) const {
  if (program_) {
    return run(subject, at, Direction::Anchored);
  }
  return literal_at(subject.substr(at).starts_with(needle_) ? at : std::string_view::npos);
}

std::vector<NamedGroup> Searcher::names() const {
  std::vector<NamedGroup> names;
  if (program_) {
    onig_foreach_name(program_->regex, collect_name, &names);
  }

  machine_.spend(std::ssize(names));
  std::ranges::sort(names, {}, &NamedGroup::numbers);
  return names;
}

std::optional<Groups> Searcher::literal_at(std::size_t position) const {
  if (position == std::string_view::npos) {
    return std::nullopt;
  }
  return Groups{Extent{position, position + needle_.size()}};
}

std::optional<Groups> Searcher::run(std::string_view subject, std::size_t from,
                                    Direction direction) const {
  // One retry can cross the whole subject, so a long one gets its allowance in smaller doses.
  const std::int64_t growth = subject.size() > timed_subject_bytes ? 2 : 4;
  std::int64_t retries = std::min(first_retries, first_attempt_bytes / (std::ssize(subject) + 1));

  int status = attempt(subject, from, direction, retries);

  while (status == ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER && retries * growth <= most_retries) {
    machine_.spend(retries / retries_per_step);
    retries *= growth;
    status = attempt(subject, from, direction, retries);
  }

  if (status == ONIG_MISMATCH) {
    return std::nullopt;
  }
  if (status < 0) {
    machine_.fail(diagnostics::rules::limit, "this regular expression backtracks too much",
                  "avoid a repetition within a repetition, such as `(a+)+`, or make the inner one "
                  "possessive: `(a++)+`");
  }

  const OnigRegion& region = *program_->region;
  machine_.spend(region.num_regs / 4);

  Groups groups(region.num_regs);
  for (int index = 0; index < region.num_regs; ++index) {
    if (region.beg[index] >= 0) {
      const auto end = static_cast<std::size_t>(region.end[index]);
      groups[index] = Extent{std::min<std::size_t>(region.beg[index], end), end};
    }
  }
  return groups;
}

int Searcher::attempt(std::string_view subject, std::size_t from, Direction direction,
                      std::int64_t retries) const {
  const OnigUChar* begin = onig_bytes(subject);
  const OnigUChar* end = begin + subject.size();
  onig_set_retry_limit_in_search_of_match_param(program_->limits, retries);

  const bool is_timed = subject.size() > timed_subject_bytes;
  const auto started = is_timed ? processor_time() : std::chrono::nanoseconds();

  const int status =
      direction == Direction::Anchored
          ? onig_match_with_param(program_->regex, begin, end, begin + from, program_->region,
                                  ONIG_OPTION_NONE, program_->limits)
          : onig_search_with_param(program_->regex, begin, end, begin + from,
                                   direction == Direction::Forward ? end : begin, program_->region,
                                   ONIG_OPTION_NONE, program_->limits);

  if (is_timed) {
    spend_on_time(machine_, started);
  }
  return status;
}

}  // namespace pwc::frontend::pbc::strings
