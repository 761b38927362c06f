#include "runtime/operations/log_reader.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include <absl/strings/ascii.h>

#include "runtime/operations/lookup.h"
#include "runtime/support/plain_output.h"
#include "runtime/support/utf8.h"
#include "runtime/workflow/journal.h"

namespace pwc::operations {
namespace {

constexpr std::size_t search_block_size = 256 << 10;
constexpr std::size_t max_searched_line_size = 2 << 10;

// A match may go on past the cut in a long line, with codes between its characters.
constexpr std::size_t search_overlap = 4 * max_sought_bytes;

// The first line is cut if it is long, and then between two characters or codes.
std::size_t first_line_size(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, max_searched_line_size);

  if (const std::size_t end = head.find('\n'); end != std::string_view::npos) {
    return end + 1;
  }
  return head.size() == bytes.size() ? head.size() : support::finished_size(head);
}

std::string text_around(std::string_view text, std::size_t match) {
  constexpr std::size_t max_before = 80;
  constexpr std::size_t max_size = max_before + max_sought_bytes;

  // A progress bar makes several lines of one.
  const std::size_t line_start = text.substr(0, match).rfind('\n') + 1;
  const std::size_t line_end = std::min(text.find('\n', match), text.size());

  std::size_t start = std::max(line_start, match - std::min(match, max_before));
  while (start < match && support::continues_character(text[start])) {
    ++start;
  }
  return (start > line_start ? "..." : "") +
         support::shortened(text.substr(start, line_end - start), max_size);
}

class LogSearcher {
 public:
  LogSearcher(std::string text, std::size_t max_matches)
      : sought_(std::move(text)), max_matches_(max_matches) {
    absl::AsciiStrToLower(&sought_);
  }

  bool is_full() const { return matches.size() >= max_matches_; }

  // The result is how many bytes were searched, which is none only if the file has shrunk.
  std::size_t search_block(const process::Log& log, LogPlace place) {
    const std::string bytes =
        log.read(place.offset, search_block_size + max_searched_line_size + search_overlap);
    const bool may_match = find_in(support::plain_output(bytes)) != std::string::npos;

    std::size_t done = 0;
    while (done < std::min(bytes.size(), search_block_size) && !is_full()) {
      const std::string_view rest = std::string_view(bytes).substr(done);
      const std::size_t size = first_line_size(rest);

      if (may_match) {
        search_line(rest, size, {place.log, place.offset + static_cast<std::int64_t>(done)});
      }
      done += size;
    }
    return done;
  }

  std::vector<LogMatch> matches;

 private:
  std::size_t find_in(std::string text) const {
    absl::AsciiStrToLower(&text);
    return text.find(sought_);
  }

  void search_line(std::string_view rest, std::size_t size, LogPlace place) {
    const bool is_cut = rest[size - 1] != '\n';
    const std::string text =
        support::plain_output(rest.substr(0, size + (is_cut ? search_overlap : 0)));

    const std::size_t match = find_in(text);
    if (match != std::string::npos && match < support::plain_output(rest.substr(0, size)).size()) {
      matches.push_back({place, text_around(text, match)});
    }
  }

  std::string sought_;
  std::size_t max_matches_;
};

}  // namespace

std::string AttemptOutput::step_of(const process::Log& log) const {
  const auto known = step_paths.find(log.step());
  return known == step_paths.end() ? log.step() : known->second;
}

AttemptOutput attempt_output(const Context& context, const RunName& name,
                             std::optional<int> attempt) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  AttemptOutput output{find_run(*store, name)};
  const store::Progress& progress = output.run.progress;

  const int number = attempt.value_or(progress.attempt);
  if (number < 1 || number > progress.attempt) {
    return output;
  }

  output.log = find_attempt_log(*store, output.run, number, process::JobFiles(context.store));
  output.is_over = number < progress.attempt || progress.state != store::State::Running;

  for (const store::StepRecord& step : store->steps(output.run.row)) {
    if (!workflow::is_workflow_start(step)) {
      output.step_paths.emplace(process::step_label(step.path), step.path);
    }
  }
  return output;
}

const process::Log* main_log(std::span<const process::Log> logs) {
  if (const auto failed = std::ranges::find_if(logs, &process::Log::has_failed);
      failed != logs.end()) {
    return &*failed;
  }
  return logs.empty() ? nullptr : &logs.back();
}

LogText read_from(const process::Log& log, std::int64_t offset, std::int64_t max_bytes,
                  bool is_over) {
  const std::int64_t start = std::clamp(offset, log.start, log.size);
  std::string bytes = log.read(start, max_bytes);

  if (!is_over || start + std::ssize(bytes) < log.size) {
    bytes.resize(support::finished_size(bytes));
  }
  return {start, start + std::ssize(bytes), support::plain_output(bytes)};
}

LogText read_before(const process::Log& log, std::int64_t offset, std::int64_t max_bytes,
                    bool is_over) {
  const std::int64_t end = std::clamp(offset, log.start, log.size);
  std::int64_t start = std::max(log.start, end - max_bytes);

  if (start > log.start) {
    start += static_cast<std::int64_t>(support::clean_start(log.read(start, end - start)));
  }
  return read_from(log, start, end - start, is_over);
}

LogSearch search_logs(std::span<const process::Log> logs, const std::string& text, LogPlace from,
                      std::size_t max_matches) {
  constexpr std::size_t max_searched_bytes = 16 << 20;

  LogSearcher searcher(text, max_matches);
  std::size_t searched = 0;

  for (LogPlace place = from; place.log < logs.size(); place = {place.log + 1, 0}) {
    const process::Log& log = logs[place.log];

    for (place.offset = std::max(place.offset, log.start); place.offset < log.size;) {
      if (searcher.is_full() || searched >= max_searched_bytes) {
        return {std::move(searcher.matches), place};
      }

      const std::size_t size = searcher.search_block(log, place);
      if (size == 0) {
        break;
      }
      searched += size;
      place.offset += static_cast<std::int64_t>(size);
    }
  }
  return {std::move(searcher.matches)};
}

}  // namespace pwc::operations
