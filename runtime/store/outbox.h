// An alert is kept here from when it is raised until it has been delivered.

#pragma once

namespace pwc::store {

class Outbox {
 public:
  virtual ~Outbox() = default;
};

}  // namespace pwc::store
