// Open pages poll for ever, on a host that may be running jobs. The policy says when an answer that
// is kept has to do, so that polls take only a small share of one processor, however many there
// are.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace pwc::console::load {

using Seconds = std::chrono::duration<double>;

enum class Demand : std::uint8_t {
  // The client has asked for nothing that is kept, as a page does when it opens.
  Fresh,

  // The client has said nothing, as a script does.
  Recent,

  // The client has an answer, and asks whether it has changed.
  Poll
};

// Times are on a steady clock, and costs are processor time.
class SharingPolicy {
 public:
  static constexpr double share_of_processor = 0.06;

  // A request that is no poll never gets an older answer.
  static constexpr Seconds max_recent_age{2};

  struct Kept {
    Seconds age;
    Seconds cost;
  };

  // So many different questions are being polled.
  bool is_enough(Demand demand, Kept kept, std::size_t polled_questions, Seconds now) const;

  // An answer has been computed.
  void charge(Demand demand, Seconds cost, Seconds now);

 private:
  // A budget fills at the share's rate, up to its size. Debt beyond the overdraft is forgiven, so
  // that answers are fresh again soon after a crowd has left.
  struct Budget {
    Seconds size;
    Seconds overdraft;
    Seconds full_at{};

    bool is_spent(Seconds now) const;
    void spend(Seconds cost, Seconds now);
  };

  Budget polls_{.size = Seconds(1), .overdraft = Seconds(6)};
  Budget scripts_{.size = Seconds(3), .overdraft = Seconds(1)};
};

}  // namespace pwc::console::load
