#include "compiler/frontend/pbc/syntax/nesting.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace pwc::frontend::pbc::syntax {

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
    return pop();
  }

  if (!closes_outer(text(closer))) {
    throw stray(closer);
  }

  Mistake mistake = unclosed(closer);
  mistake.diagnostic.note(code_.origin(closer.begin, closer.end),
                          fmt::format("this `{}` comes while it is still open", text(closer)));
  throw Mistake(std::move(mistake));
}

void Nesting::fail_unclosed(Place end) const {
  throw unclosed(end);
}

std::string_view Nesting::text(Place place) const {
  return text_at(code_, place);
}

bool Nesting::closes_outer(std::string_view closer) const {
  return std::ranges::any_of(frames_, [&](const Frame& frame) { return frame.closer() == closer; });
}

Mistake Nesting::unclosed(Place closer) const {
  const Frame& frame = top();

  if (frame.construct == Construct::Ternary) {
    return {syntax_error(code_, frame.opener, "this `?` has no `:`",
                         "write `condition ? value : other`")};
  }
  if (frame.construct == Construct::Lambda) {
    return {syntax_error(code_, frame.opener, "this `->` has no body", "write `->(x) { ... }`")};
  }
  return {never_closed(code_, frame.opener, frame.closer()), closer};
}

Mistake Nesting::stray(Place closer) const {
  return {misfit(code_, closer, top().opener, top().closer()), closer};
}

}  // namespace pwc::frontend::pbc::syntax
