#include "runtime/console/load/sharing_policy.h"

#include <algorithm>

namespace pwc::console::load {

// Once the budget is spent, each question has an equal part of the share. So a costly one is
// answered more seldom, and neither it nor a popular one holds up the others.
bool SharingPolicy::is_enough(Demand demand, Kept kept, std::size_t polled_questions,
                              Seconds now) const {
  const Seconds time_to_earn = kept.cost / share_of_processor;

  switch (demand) {
    case Demand::Fresh:
      return false;
    case Demand::Recent:
      return scripts_.is_spent(now) && kept.age < std::min(time_to_earn, max_recent_age);
    case Demand::Poll:
      return polls_.is_spent(now) &&
             kept.age < time_to_earn * static_cast<double>(polled_questions);
  }
  return false;
}

void SharingPolicy::charge(Demand demand, Seconds cost, Seconds now) {
  if (demand != Demand::Fresh) {
    (demand == Demand::Poll ? polls_ : scripts_).spend(cost, now);
  }
}

bool SharingPolicy::Budget::is_spent(Seconds now) const {
  return full_at - now >= size / share_of_processor;
}

void SharingPolicy::Budget::spend(Seconds cost, Seconds now) {
  full_at = std::min(std::max(full_at, now) + cost / share_of_processor,
                     now + (size + overdraft) / share_of_processor);
}

}  // namespace pwc::console::load
