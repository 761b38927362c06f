#include "compiler/frontend/pbc/parse_ahead.h"

#include <utility>

#include <absl/cleanup/cleanup.h>

#include "compiler/frontend/pbc/dsl/loading.h"

namespace pwc::frontend::pbc {
namespace {

// In bytes of code. Trees are many times larger than their code, so few are kept waiting.
constexpr std::size_t longest_lead = std::size_t{128} << 10;

}  // namespace

ParseAhead::ParseAhead(std::vector<Source> sources)
    : parser_(parser_stack_size, [this, sources = std::move(sources)] { parse_all(sources); }) {}

ParseAhead::~ParseAhead() {
  close();
}

Parsed ParseAhead::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !ready_.empty() || is_closed_; });
  if (ready_.empty()) {
    parser_.finish();
  }

  Result result = std::move(ready_.at(0));
  ready_.pop_front();
  ready_size_ -= result.code_size;

  // The parser is woken for a good stretch of work, not for each file.
  if (ready_size_ <= longest_lead / 2) {
    changed_.notify_one();
  }
  return std::move(result.parsed);
}

void ParseAhead::parse_all(const std::vector<Source>& sources) {
  const absl::Cleanup close_at_end = [&] { close(); };

  for (const auto& [text, file] : sources) {
    if (!hand_over({parse(code_of(*text, file)), text->size()})) {
      return;
    }
  }
}

// Waits until more is wanted. False if nothing more is.
bool ParseAhead::hand_over(Result result) {
  std::unique_lock lock(mutex_);
  ready_size_ += result.code_size;
  ready_.push_back(std::move(result));
  changed_.notify_one();

  changed_.wait(lock, [&] { return ready_size_ < longest_lead || is_closed_; });
  return !is_closed_;
}

void ParseAhead::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  changed_.notify_one();
}

}  // namespace pwc::frontend::pbc
