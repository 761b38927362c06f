#include "compiler/frontend/pbc/syntax/nesting.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace pwc::frontend::pbc::syntax {
namespace {

int indentation_of(std::string_view line) {
  constexpr int tab_width = 8;
  int width = 0;

  for (const char c : line) {
    if (c == ' ') {
      ++width;
    } else if (c == '\t') {
      width += tab_width - width % tab_width;
    } else {
      break;
    }
  }

  return width;
}

}  // namespace

bool Frame::holds_parameters() const {
  return construct == Construct::Parameters || construct == Construct::BlockParameters ||
         construct == Construct::BareParameters;
}

std::string_view Frame::closer() const {
  switch (construct) {
    case Construct::Group:
    case Construct::Arguments:
    case Construct::Parameters:
      return ")";
    case Construct::Index:
    case Construct::Array:
      return "]";
    case Construct::Interpolation:
    case Construct::BraceBlock:
    case Construct::Hash:
      return "}";
    case Construct::DoBlock:
    case Construct::Control:
    case Construct::Definition:
      return "end";
    case Construct::BlockParameters:
      return "|";
    default:
      return {};
  }
}

Nesting::Nesting(const Code& code) : code_(code), frames_(1) {}

void Nesting::push(Construct construct, Place opener, std::size_t token) {
  if (frames_.size() > max_nesting) {
    throw Mistake{limit_error(code_, opener,
                              fmt::format("the code is nested more than {} deep", max_nesting),
                              "move inner parts into variables or methods")};
  }

  frames_.push_back({.construct = construct, .opener = opener, .token = token});
}

Frame Nesting::pop() {
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  return frame;
}

Frame Nesting::close(Place closer) {
  if (top().closer() == text(closer)) {
    if (top().holds_statements() && !is_in(Construct::Interpolation)) {
      closed_.push_back({top().opener, closer});
    }
    return pop();
  }

  if (!closes_outer(text(closer))) {
    throw Mistake{stray(closer)};
  }

  diagnostics::Diagnostic error = unclosed();
  error.note(code_.origin(closer.begin, closer.end),
             fmt::format("this `{}` comes while it is still open", text(closer)));
  throw Mistake{std::move(error)};
}

void Nesting::fail_unclosed() const {
  throw Mistake{unclosed()};
}

std::string_view Nesting::text(Place place) const {
  return text_at(code_, place);
}

bool Nesting::closes_outer(std::string_view closer) const {
  return std::ranges::any_of(frames_, [&](const Frame& frame) { return frame.closer() == closer; });
}

diagnostics::Diagnostic Nesting::unclosed() const {
  const Frame& frame = top();

  if (frame.construct == Construct::Ternary) {
    return syntax_error(code_, frame.opener, "this `?` has no `:`",
                        "write `condition ? value : other`");
  }
  if (frame.construct == Construct::Lambda) {
    return syntax_error(code_, frame.opener, "this `->` has no body", "write `->(x) { ... }`");
  }

  diagnostics::Diagnostic error = syntax_error(
      code_, frame.opener, fmt::format("this `{}` is never closed", text(frame.opener)));
  error.label(fmt::format("needs a matching `{}`", frame.closer()));
  note_culprit(error);
  return error;
}

// Closers pair with the nearest opener, so the one left over is often not the one at fault.
void Nesting::note_culprit(diagnostics::Diagnostic& error) const {
  const Frame& frame = top();
  const std::string_view all = code_.text;

  for (const Pair& pair : closed_) {
    if (pair.opener.begin < frame.opener.begin || text(pair.closer) != frame.closer()) {
      continue;
    }

    const source::Location opener = code_.origin(pair.opener.begin, pair.opener.end);
    if (all.substr(0, pair.opener.end).ends_with("else if")) {
      error.note(opener, "`else if` needs an `end` of its own; `elsif` does not");
      return;
    }
    if (drift(pair) < 0) {
      error.note(opener,
                 fmt::format("going by the indentation, it is this `{}` that lacks its `{}`",
                             text(pair.opener), frame.closer()));
      return;
    }
  }

  const std::string_view rest = all.substr(frame.opener.begin);
  if (frame.closer() == "end" && rest.substr(0, rest.find('\n')).ends_with('{')) {
    error.help(fmt::format("`{}` takes no braces: its body ends with `end`", text(frame.opener)));
  }
}

diagnostics::Diagnostic Nesting::stray(Place closer) const {
  diagnostics::Diagnostic error =
      syntax_error(code_, closer, fmt::format("this `{}` has nothing to close", text(closer)));

  if (!top().closer().empty()) {
    error.message = fmt::format("expected `{}`, but found `{}`", top().closer(), text(closer));
    error.note(code_.origin(top().opener.begin, top().opener.end),
               fmt::format("this `{}` is still open", text(top().opener)));
    return error;
  }

  const auto culprit = std::ranges::find_if(closed_, [&](const Pair& pair) {
    return text(pair.closer) == text(closer) && drift(pair) > 0;
  });
  if (culprit != closed_.end()) {
    error.note(code_.origin(culprit->closer.begin, culprit->closer.end),
               fmt::format("going by the indentation, it is this `{}` that is one too many",
                           text(closer)));
  }

  return error;
}

int Nesting::drift(const Pair& pair) const {
  const std::string_view all = code_.text;

  const std::size_t before = all.substr(0, pair.closer.begin).find_last_not_of(" \t");
  if (before == std::string_view::npos || all[before] != '\n') {
    return 0;
  }

  // On the first line, `npos + 1` is its start.
  const std::size_t opener_line = all.rfind('\n', pair.opener.begin) + 1;
  return indentation_of(all.substr(before + 1)) - indentation_of(all.substr(opener_line));
}

}  // namespace pwc::frontend::pbc::syntax
